// A log's columns and their lags, as predictors and responses for regressions. Rows are steps.
#pragma once

#include "fsee/data/observations.hpp"
#include "fsee/search/dependence.hpp"
#include "fsee/terms/response.hpp"
#include "fsee/terms/term.hpp"
#include "fsee/terms/variable.hpp"

namespace fsee {

// Values as codes, in ascending order. A missing value has the code after the last.
struct Coded {
  std::vector<Code> codes;
  std::vector<double> levels;  // the distinct values; empty if over `most_levels`

  Coded(std::span<const double> values, size_t most_levels);
  Outcome outcome() const { return {codes, static_cast<int>(levels.size()) + 1}; }
};

// A sum of the last 12, 24 or 50 actions, with linearly fading weights. It shows an effect that
// builds up, and is too faint at any one lag.
struct Trace {
  int input;                   // the deepest lag in the sum, which stands for the trace in a state
  std::vector<double> values;  // by step
};
std::vector<Trace> action_traces(const Observations& seen);

class Inputs {
 public:
  // Predictors: features up to `feature_lags` steps back, and actions up to `action_lags`. If
  // `action_lags` > 0, fading sums of past actions are predictors too.
  Inputs(const Observations& seen, int feature_lags, int action_lags, const Subset& clocks,
         int threads);

  // A variable for each input, then for each trace (fading sum of actions) and each confounder.
  Variables& variables() { return variables_; }
  // `sum` with only its factors that are logged inputs, and not fading sums or drift covariates.
  Sum in_inputs(Sum sum) const;
  // The non-constant inputs with lags up to `max_lag`, apart from the current action.
  Subset candidates(int max_lag) const;
  // The non-constant parts of the current action.
  const Subset& action() const { return action_; }
  // Maps the variable of each trace (fading sum of actions) to the deepest lagged input in it.
  const std::map<int, int>& traces() const { return traces_; }
  // The variables, with their roles. The confounders are the time axes, and the mean reward of
  // other steps at the same time.
  Predictors predictors();
  // A scratch variable: the likeliest value of an earlier `action`, by a tree on the inputs
  // `given`. Nothing if the action has many values, or the same likeliest value everywhere.
  std::optional<int> habit_of(int action, const Subset& given);

 private:
  // The variable of an input with few values. It points into `storage`, which takes the codes.
  Variable coded_variable(int input, Coded coded, std::vector<Code>& storage) const;

  const Observations& seen_;
  int threads_;
  Variables variables_;
  std::vector<std::vector<Code>> codes_;  // storage that `variables_` points into
  std::vector<Code> habit_codes_;
  Subset varying_, action_, confounders_;
  std::map<int, int> traces_;
};

// A response for `outcome`: classes if it has labels or few values, and otherwise a number. `rows`
// at which it is missing are left out. Nothing if it is constant on the remaining rows.
std::optional<Response> response_for(const Observed& outcome, std::vector<Row> rows);

}  // namespace fsee
