// A result of a step, as a sum of terms in the state and the action.
#pragma once

#include "fsee/continuous/real_log.hpp"
#include "fsee/search/stepwise.hpp"

namespace fsee {

// Some of a log's steps, and after them any further states to predict for. The variables are the
// features and then the action.
class StepSums {
 public:
  // More rows: the values of some features, and an action for each row.
  struct Extra {
    std::map<int, std::vector<double>> values;
    std::vector<Code> actions;
  };

  // A result on the sampled steps, and the range to which its predictions are held.
  struct Result {
    Response response;
    double low = 0, high = 0;
  };

  // Samples at most `most` steps. Only `features` can be read.
  StepSums(const RealLog& log, const Subset& features, size_t most, const Extra& extra = {});
  StepSums(const StepSums&) = delete;  // a variable views the actions
  StepSums& operator=(const StepSums&) = delete;

  int action() const { return log_.features(); }
  // The features that vary.
  const Subset& candidates() const { return candidates_; }

  // Without the jumps: rare steps, as at a wall, that lie far from a line in each of `given`.
  Result change(int feature, const Subset& given) const;
  // Of the steps that go on, or of all if none does.
  Result reward() const;

  // A line in each of `features`.
  Regression lines(const Result& result, const Subset& features) const;
  // The action and `given` are in the sum, in the shapes and pairs that fit. Any of `others` may
  // join.
  Regression fit(const Result& result, const Subset& given, const Subset& others);
  // For each of the extra rows.
  std::vector<double> predict(const Result& result, const Regression& model) const;

 private:
  Sum line_terms(const Subset& features) const;

  const RealLog& log_;
  std::vector<Row> steps_;
  std::vector<Code> actions_;
  Variables variables_;
  Subset candidates_;
};

}  // namespace fsee
