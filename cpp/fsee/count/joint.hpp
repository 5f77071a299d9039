// What the log saw in each whole state of some features.
#pragma once

#include <unordered_map>

#include "fsee/data/log.hpp"

namespace fsee {

// A factored model generalises, but it misses what the search has not found yet, and features that
// move together within a step. These plain counts correct it where they are plentiful.
class JointCounts {
 public:
  JointCounts(const Log& log, Subset features);

  // Counts the log's new steps, and returns whether one was among the first of its kind.
  bool catch_up();

  size_t states() const { return left_.size(); }
  Row visits(int action, size_t state) const { return visits_[action * states() + state]; }

  // The standard deviation of the reward among steps with one state and action.
  double reward_noise() const;

  // Moves one action's values towards their counted estimates; `prior` is the model's weight, in
  // visits.
  void blend(int action, std::span<const double> values, double discount, double prior,
             std::span<double> q) const;

  // Zeroes states seen only as the end of an episode. Independent features can reach them in a
  // model, and nothing is ever learned there, so optimism would chase them for good.
  void close_dead_ends(std::span<double> q) const;

 private:
  struct Move {
    Row from, to;
    double count;
  };

  const Log& log_;
  Subset features_;
  std::vector<Row> visits_;
  std::vector<double> rewards_;
  std::vector<std::vector<Move>> moves_;  // by action
  std::unordered_map<std::uint64_t, size_t> places_;
  std::vector<bool> left_, ended_in_;
  std::vector<Row> ends_;
  double squared_error_ = 0, repeats_ = 0;
  size_t counted_ = 0;
};

}  // namespace fsee
