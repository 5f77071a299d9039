// The transitions that an agent has seen, or that a user has recorded.
#pragma once

#include "fsee/data/masks.hpp"
#include "fsee/data/table.hpp"

namespace fsee {

// Each row of `table()` is a state, then the action taken in it, then a flag for each action if
// there are few. A search can thus single out one action as it would a feature.
//
// A multi-component action is instead held as extra state features: one for each component, then a
// flag that any is nonzero. The next values of these features are 0, and `actions()` is 1.
class Log {
 public:
  // A third value of `terminated`: the episode went on, but its next state was not recorded.
  static constexpr Code kNextUnknown = 2;

  Log(std::vector<int> arities, int actions);
  // `parts` gives the number of values of each part of an action.
  static Log with_parts(std::vector<int> arities, const std::vector<int>& parts);

  // Appends steps from flat row-major arrays, or throws and adds none. The first call fixes the
  // number of reward factors. A state has `observed()` codes, and an action one per component.
  void append(std::span<const Code> states, std::span<const Code> actions,
              std::span<const double> rewards, std::span<const Code> next_states,
              std::span<const Code> terminated);
  void reserve(size_t steps);

  size_t steps() const { return table_.rows(); }
  int features() const { return static_cast<int>(arities_.size()); }
  // The number of state features, without the extra ones that hold a multi-part action.
  int observed() const { return observed_; }
  bool has_parts() const { return observed_ < features(); }
  int actions() const { return table_.arity(action_column()); }
  int action_column() const { return features(); }
  const std::vector<int>& arities() const { return arities_; }
  const Table& table() const { return table_; }
  const Masks& masks() const { return masks_; }
  Masks& masks() { return masks_; }

  Code action(size_t step) const { return table_.column(action_column())[step]; }
  // Writes the action and its indicator columns into `row`, which is laid out as in `table()`.
  void write_action(int action, std::span<Code> row) const;
  void read_state(size_t step, std::span<Code> state) const;
  void read_next_state(size_t step, std::span<Code> state) const;
  Outcome next(int feature) const { return {next_[feature], arities_[feature]}; }
  Outcome terminated() const { return {terminated_, 2}; }
  // How each step ended: 0 if the episode went on, 1 if it terminated, or `kNextUnknown`.
  std::span<const Code> endings() const { return endings_; }
  bool continues(size_t step) const { return endings_[step] == 0; }
  bool ever_terminated() const { return ever_terminated_; }
  int reward_factors() const { return static_cast<int>(rewards_.size()); }
  std::span<const double> rewards(int factor) const { return rewards_[factor]; }
  std::span<const double> total_rewards() const { return totals_; }

  // The steps that took each action. `continuing_only` leaves out those that terminated or lack a
  // next state, as is needed for learning the dynamics.
  std::vector<std::vector<Row>> steps_by_action(bool continuing_only) const;

 private:
  std::vector<int> arities_;
  int observed_;
  Table table_;
  Masks masks_;
  std::vector<std::vector<Code>> next_;
  std::vector<std::vector<double>> rewards_;
  std::vector<double> totals_;
  std::vector<Code> terminated_;
  std::vector<Code> endings_;
  bool ever_terminated_ = false;
};

}  // namespace fsee
