// Which next states end an episode. That is nearly always a matter of thresholds, so it is a tree.
#pragma once

#include <map>

#include "fsee/continuous/real_log.hpp"
#include "fsee/count/link.hpp"

namespace fsee {

class Endings {
 public:
  struct Leaf {
    double chance = 0;
    double reward = 0;  // of a step that ends there
  };

  // Grows by entropy. A split on a `steered` feature needs less evidence than one on another.
  Endings(const RealLog& log, const Subset& steered);

  // Only the features that have links are read.
  Leaf at(std::span<const double> next_state) const;
  std::vector<Link> links() const;

 private:
  struct Node {
    Leaf leaf;
    int feature = -1;  // of a split
    double threshold = 0;
    size_t below = 0, above = 0;
  };

  size_t grow(const RealLog& log, const Subset& steered, std::vector<Row> rows, int depth);

  std::vector<Node> nodes_;
  std::map<int, std::pair<double, double>> evidence_;  // by feature: the nats saved, and the splits
};

}  // namespace fsee
