// The features and actions at each point (state seen) of some trajectories, readable at any lag.
#pragma once

#include <map>

#include "fsee/base/indexing.hpp"
#include "fsee/data/trajectories.hpp"

namespace fsee {

struct Observed {
  std::vector<double> values;  // NaN is missing
  bool labels = false;         // whether the values are codes with no order
};

// The columns are the log's features, then the components of its action. An input is a column at
// some lag, and has the number lag * width() + column.
class Observations {
 public:
  // `action_parts` holds, for each component of an action, its value under each action number.
  Observations(Trajectories trajectories, int features, std::vector<Observed> action_parts);

  // Stores a feature's value at each state seen. Features that are not added cannot be read.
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
  // The `inputs` that are state features at lag 0.
  Subset present(const Subset& inputs) const { return common(inputs, first_features(features_)); }
  // The features whose values `add` has stored.
  Subset added() const;
  // The input numbers of the current (lag 0) action's components.
  Subset action() const;

  // An input's value at each state seen. NaN if it predates the episode, or is an absent action.
  Observed read(int input) const;
  // `values`, by state seen, as they were `lag` steps earlier; NaN before the episode's start.
  std::vector<double> lagged(std::vector<double> values, int lag) const;
  // A feature's value in each step's next state, or NaN if that state is unknown.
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
// The distinct values other than NaN, ascending, or nothing if there are more than `most`.
std::vector<double> few_values(std::span<const double> values, size_t most);

}  // namespace fsee
