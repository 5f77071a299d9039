// LearnAndSelect's targets: every joint value of every subset of one size, with every action.
#pragma once

#include <optional>

#include "fsee/data/log.hpp"

namespace fsee {

struct Target {
  Subset features;
  std::vector<Code> values;
  int action;
  size_t number;  // in its `Coverage`
};

class Coverage {
 public:
  // A target is open until the log has visited it `m` times, or it is given up.
  Coverage(const Log& log, const Subset& features, size_t size, Row m, double memory_budget);

  // Counts the log's new steps, and returns whether any visited an open target.
  bool catch_up();
  std::optional<Target> first_open();
  void give_up(const Target& target);
  // Closes the targets that mention other features.
  void shrink_to(const Subset& features);

 private:
  const Log& log_;
  std::vector<Subset> subsets_;
  std::vector<size_t> first_target_{0};
  std::vector<Row> wanted_;  // visits still to be made
  size_t counted_ = 0;
  size_t closed_ = 0;  // all targets before this one are closed
};

}  // namespace fsee
