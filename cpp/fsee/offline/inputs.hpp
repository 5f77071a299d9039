// A log's columns and their lags, as variables and responses of sums of terms. Rows are steps.
#pragma once

#include "fsee/data/observations.hpp"
#include "fsee/terms/response.hpp"
#include "fsee/terms/variable.hpp"

namespace fsee {

// Values as codes, in ascending order. A missing value has the code after the last.
struct Coded {
  std::vector<Code> codes;
  std::vector<double> levels;  // empty if there are more than were allowed

  Coded(std::span<const double> values, size_t most_levels);
  Outcome outcome() const { return {codes, static_cast<int>(levels.size()) + 1}; }
};

class Inputs {
 public:
  // Features go back `feature_lags` steps, and the action `action_lags`.
  Inputs(const Observations& seen, int feature_lags, int action_lags, const Subset& clocks,
         int threads);

  // By input, with a spare one at the end.
  Variables& variables() { return variables_; }
  // The inputs that vary, up to a lag. They hold no part of the action being chosen.
  Subset candidates(int max_lag) const;
  // The parts of that action which vary.
  const Subset& action() const { return action_; }
  // Variables that may explain an outcome, but are no parents: the clocks, the mean reward in each
  // step's cohort, and any that are added.
  const Subset& confounders() const { return confounders_; }
  void add_confounder(std::span<const double> values);
  void keep_confounders(size_t count) { confounders_.resize(count); }

 private:
  const Observations& seen_;
  Variables variables_;
  std::vector<std::vector<Code>> codes_;  // which the variables view
  Subset varying_, action_, confounders_;
};

// Classes if `outcome` has labels or few values, and otherwise a number. `rows`
// at which it is missing are left out. Nothing if it does not vary on the rest.
std::optional<Response> response_for(const Observed& outcome, std::vector<Row> rows);

}  // namespace fsee
