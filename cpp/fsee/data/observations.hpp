// The features and actions at each point of some trajectories, readable at any lag.
#pragma once

#include <map>

#include "fsee/base/indexing.hpp"
#include "fsee/data/trajectories.hpp"

namespace fsee {

struct Observed {
  std::vector<double> values;  // NaN is missing
  bool labels = false;         // whether the values are codes with no order
};

// The columns are the log's features and then the parts of its action. An input is a column some
// steps back, and has the number lag * width() + column.
class Observations {
 public:
  // Each of `action_parts` has a value for each action.
  Observations(Trajectories trajectories, int features, std::vector<Observed> action_parts);

  // `column` has a value for each point. Features that are not added cannot be read.
  void add(int feature, Observed column);
  void set_rewards(std::vector<double> rewards) { trajectories_.rewards = std::move(rewards); }

  const Trajectories& trajectories() const { return trajectories_; }
  const std::vector<Observed>& action_parts() const { return action_parts_; }
  int features() const { return features_; }
  int width() const { return features_ + static_cast<int>(action_parts_.size()); }

  int column_of(int input) const { return input % width(); }
  int lag_of(int input) const { return input / width(); }
  bool is_action(int input) const { return column_of(input) >= features_; }
  bool has_labels(int input) const { return column(column_of(input)).labels; }
  // The `inputs` that are features of the present step.
  Subset present(const Subset& inputs) const { return common(inputs, first_features(features_)); }
  // The features that can be read.
  Subset added() const;
  // The parts of the action that is being chosen.
  Subset action() const;

  // By point. It is missing before an episode's start, and for an action where none was taken.
  Observed read(int input) const;
  // By step: a feature's value at the point that it led to, if that is known.
  Observed read_next(int feature) const;
  // Whether a feature keeps its value through every step.
  bool is_static(int feature) const;

 private:
  const Observed& column(int number) const;

  Trajectories trajectories_;
  int features_;
  std::vector<Observed> action_parts_;
  std::map<int, Observed> columns_;
};

// Up to `most` of the codes that occur, the commonest first.
Subset commonest_codes(std::span<const Code> codes, size_t most);
// The distinct values that are present, ascending, or nothing if there are more than `most`.
std::vector<double> few_values(std::span<const double> values, size_t most);

}  // namespace fsee
