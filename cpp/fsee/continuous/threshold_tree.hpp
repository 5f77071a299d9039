// Predicts an event from real values. The end of an episode, and whether an action is allowed, are
// nearly always a matter of thresholds.
#pragma once

#include <map>
#include <span>

#include "fsee/count/link.hpp"

namespace fsee {

class ThresholdTree {
 public:
  struct Examples {
    std::vector<std::span<const double>> columns;  // by feature
    std::span<const Code> events;                  // 1 where it happened
    std::span<const double> rewards;
  };

  struct Leaf {
    double chance = 0;
    double reward = 0;  // the mean where the event happened
  };

  // Grows by entropy on some rows, of which there is at least one. A split on a `steered` feature
  // needs less evidence than one on another.
  ThresholdTree(const Examples& examples, std::vector<Row> rows, const Subset& steered);

  // Only the features that have links are read.
  Leaf at(std::span<const double> state) const;
  std::vector<Link> links() const;

 private:
  struct Node {
    Leaf leaf;
    int feature = -1;  // of a split
    double threshold = 0;
    size_t below = 0, above = 0;
  };

  size_t grow(const Examples& examples, const Subset& steered, std::vector<Row> rows, int depth);

  std::vector<Node> nodes_;
  std::map<int, std::pair<double, double>> evidence_;  // by feature: nats saved, and splits
};

}  // namespace fsee
