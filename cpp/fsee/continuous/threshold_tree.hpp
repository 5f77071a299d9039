// A decision tree that predicts an event from real values. The end of an episode, and whether an
// action is allowed, are nearly always a matter of thresholds.
#pragma once

#include <array>
#include <map>
#include <span>

#include "fsee/count/link.hpp"

namespace fsee {

class ThresholdTree {
 public:
  struct Examples {
    std::vector<std::vector<double>> columns;  // each feature's values, by row
    std::span<const Code> events;              // 1 in the rows where the event happened
    std::span<const double> rewards;
  };

  struct Leaf {
    double chance = 0;
    double reward = 0;  // the mean reward of the rows where the event happened
  };

  // Grows the tree by information gain on `rows`, which must not be empty. A split on a `steered`
  // (controllable) feature needs less evidence than other splits.
  ThresholdTree(const Examples& examples, std::vector<Row> rows, const Subset& steered);

  // The leaf that `state` falls in. Reads only the features in either kind of `links`.
  Leaf at(std::span<const double> state) const;
  // The features that tell whether the event happens or, with `of_reward`, what it then pays.
  std::vector<Link> links(bool of_reward = false) const;

 private:
  struct Node {
    Leaf leaf;
    int feature = -1;  // the feature to split on, or -1 in a leaf
    double threshold = 0;
    size_t below = 0, above = 0;
  };

  size_t grow(const Examples& examples, const Subset& steered, std::vector<Row> rows, int depth);

  std::vector<Node> nodes_;
  // For the event and then its reward, by feature: the nats saved, and the number of splits.
  std::array<std::map<int, std::pair<double, double>>, 2> evidence_;
};

}  // namespace fsee
