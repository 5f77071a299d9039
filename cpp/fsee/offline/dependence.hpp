// What one outcome of a step depends on: a sum of terms in the inputs, without redundant parents.
#pragma once

#include "fsee/offline/inputs.hpp"
#include "fsee/search/stepwise.hpp"

namespace fsee {

// An echo is a parent that does no better than its own forecast from the rest of the state. It is
// significant only because it supplies a shape that the terms lack, as a second sensor can.
class Dependence {
 public:
  // `fixed` inputs stay in the sum, and are no parents. `spread` is the error of the best guess
  // that needs no model, as a share of the response's variance.
  Dependence(Inputs& inputs, Response response, Subset fixed, double spread, int threads);
  Dependence(const Dependence&) = delete;  // the model refers to `response_`
  Dependence& operator=(const Dependence&) = delete;

  void search(const Subset& candidates, InteractionProposer* proposer, Sum start = {});
  // Drops the parents that are redundant given `state` or each other, and refits on the rest.
  // Returns whether any was dropped.
  bool drop_echoes(const Subset& state, int width);
  // From now on, only these inputs may be parents.
  void confine_to(Subset inputs) { allowed_ = std::move(inputs); }
  // Drops the parents that explain less than `share` of the residual deviance.
  void drop_faint(double share);

  // The share of the null deviance that the sum explains.
  double explained() const;
  Subset parents() const;
  const Sum& sum() const { return found_.model.sum(); }
  const Regression& model() const { return found_.model; }
  bool of_number() const { return !response_.logistic; }
  std::vector<Link> links() const;
  const Subset& echoes() const { return echoes_; }

 private:
  void continue_from(Sum start, const Subset& candidates, InteractionProposer* proposer);
  std::optional<Sum> with_forecast_of(int parent, const Subset& others, bool is_lag);

  Variables& variables_;
  Response response_;
  Subset fixed_, confounders_;
  const std::map<int, int>& traces_;
  int threads_;
  FoundSum found_;
  double plain_error_;
  Subset echoes_, clear_;
  std::optional<Subset> allowed_;
};

}  // namespace fsee
