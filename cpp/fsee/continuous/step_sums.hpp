// Regresses an outcome of a step on a sum of terms in the real state and the action.
#pragma once

#include "fsee/data/agent_log.hpp"
#include "fsee/search/dependence.hpp"

namespace fsee {

// Regression data for a log's outcomes. The rows are a sample of its steps, and then any extra
// states to predict for. The variables are the features and then the action.
class StepSums {
 public:
  // Rows to predict for and not to fit: the values of some features, and an action for each row.
  struct Extra {
    std::map<int, std::vector<double>> values;
    std::vector<Code> actions;
  };

  // An outcome on the sampled steps, and the range to which its predictions are clamped.
  struct Result {
    Response response;
    double low = 0, high = 0;
    std::vector<double> values;  // by row
  };

  // Samples at most `most` of the log's steps. Only `features` can be regressors.
  StepSums(const AgentLog& log, const Subset& features, size_t most, const Extra& extra = {});
  StepSums(const StepSums&) = delete;  // `variables_` points into `actions_`
  StepSums& operator=(const StepSums&) = delete;

  int action() const { return log_.features(); }
  const std::vector<Row>& steps() const { return steps_; }  // those sampled, by row

  // A feature's change per step, omitting outliers (as at a wall) from a linear fit on `given`.
  Result change(int feature, const Subset& given) const;
  // A feature's next value.
  Result next(int feature) const;
  // The outcome `values`, by step; if `terminal` is given, only on the terminal steps or only on
  // the others. All 0 if there are none.
  Result on_steps(std::span<const double> values, std::optional<bool> terminal = {}) const;

  // A fit that is linear in each of `features`.
  Regression lines(const Result& result, const Subset& features) const;
  // A stepwise fit of curves and products. It keeps the action and `given`, and may add `others`,
  // alone or in a product with those.
  Regression fit(const Result& result, const Subset& given, const Subset& others);
  // The outcome's parents besides the action and `given`, by the search that a log's state has. It
  // starts from `likely`, and drops a parent that only echoes `state` and the other parents.
  std::vector<Link> parents(const Result& result, const Subset& given, const Subset& likely,
                            const Subset& state);
  // The model's error in each row of the sample; NaN in a row that `result` leaves out.
  std::vector<double> errors(const Result& result, const Regression& model) const;
  // The model's errors at `count` even quantiles.
  std::vector<double> noise(const Result& result, const Regression& model, size_t count) const;
  // The prediction for each row of the constructor's `extra`.
  std::vector<double> predict(const Result& result, const Regression& model) const;
  // The same, by a fit on `parents`.
  std::vector<double> predict(const Result& result, const std::vector<Link>& parents) {
    return predict(result, fit(result, features_of(parents), {}));
  }

 private:
  Sum line_terms(const Subset& features) const;

  const AgentLog& log_;
  std::vector<Row> steps_;
  // The rows with a true next state. An episode's last step may only repeat its state instead.
  std::vector<Row> moving_;
  std::vector<Code> actions_;
  Variables variables_;
  Subset candidates_;  // the features, and the action, that vary in the sample
};

}  // namespace fsee
