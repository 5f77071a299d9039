// A tabular Q function, for logs in which states recur.
#pragma once

#include <optional>

#include "fsee/fitted_q/feature_map.hpp"
#include "fsee/fitted_q/smoother.hpp"

namespace fsee {

// Numbers the states, which are the inputs' joint values, and the logged (state, action) pairs.
class JointStates {
 public:
  // Numbers the states, or returns nothing if too many steps are the only visit to their state.
  static std::optional<JointStates> of(const InputValues& values, const Trajectories& steps);

  size_t states() const { return first_pair_.size() - 1; }
  size_t pairs() const { return actions_.size(); }
  // The index of a state's first (state, action) pair. Its pairs end at the next state's first.
  Row first_pair(size_t state) const { return first_pair_[state]; }
  // The index of the (state, action) pair or, if never logged, `pairs()` plus the state's index.
  size_t place(size_t point, Code action) const;

 private:
  void index_places(size_t choices);

  std::vector<Row> states_, first_pair_;
  std::vector<Code> actions_;  // by pair, and ascending within a state
  std::vector<Row> places_;    // a cache of `place` by state and action; empty if too large
  size_t choices_ = 0;
};

// A Q table. Each (state, action) value is shrunk to its state's mean, and that to the grand mean.
class TabularRidge final : public Smoother {
 public:
  // Keeps a reference to `joint`. Coefficients are the values of the pairs, and then of the states.
  TabularRidge(const JointStates& joint, std::span<const Code> actions,
               std::span<const double> weights);

  std::vector<double> sums(std::span<const Code> actions,
                           std::span<const double> amounts) const override;
  std::vector<double> solve(std::vector<double> sums) const override;
  std::vector<double> predict(std::span<const double> coefficients,
                              std::span<const Code> actions) const override;
  double unsupported(std::span<const Code> actions, std::span<const double> amounts) const override;

 private:
  const JointStates& joint_;
  std::vector<double> counts_;
};

}  // namespace fsee
