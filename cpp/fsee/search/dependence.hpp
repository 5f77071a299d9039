// Finds the parents of one outcome of a step by stepwise regression, and drops redundant ones.
#pragma once

#include "fsee/search/stepwise.hpp"

namespace fsee {

// The variables of a search among steps, and the roles of some.
struct Predictors {
  Variables& variables;
  Subset confounders;  // adjust for drift, and never count as parents
  Subset traces;       // fading sums of past actions
  double alpha;        // the significance level for a parent
  double tolerance;    // the least noise that tests assume, as a share of a naive forecast's error
  int threads;
};

// One outcome's regression. An "echo" is a parent that does no better than its prediction from the
// rest of the state. Like a second sensor, it only makes up for a missing nonlinearity.
class Dependence {
 public:
  // `fixed` inputs always stay in the regression, and do not count as parents. `spread` is a naive
  // forecast's mean squared error, as a share of the response's variance.
  Dependence(Predictors predictors, Response response, Subset fixed = {}, double spread = 1);
  Dependence(const Dependence&) = delete;  // the model refers to `response_`
  Dependence& operator=(const Dependence&) = delete;

  void search(const Subset& candidates, InteractionProposer* proposer, Sum start = {});
  // Drops the parents that are redundant given `state` or each other, and refits on the rest.
  // Returns whether any was dropped.
  bool drop_echoes(const Subset& state, int width);
  // Drops `parent` as an echo if the variable `rival`, which follows from `state`, fits better.
  bool drop_if_outdone(int parent, int rival, const Subset& state);
  // From now on, only these inputs may be parents.
  void confine_to(Subset inputs) { allowed_ = std::move(inputs); }
  // Drops the parents that explain less than `kFaintShare` of the residual deviance.
  void drop_faint();

  // The share of the null deviance that the regression explains.
  double explained() const;
  Subset parents() const;
  const Sum& sum() const { return found_.model.sum(); }
  const Regression& model() const { return found_.model; }
  bool of_number() const { return !response_.logistic; }
  std::vector<Link> links() const;
  const Subset& echoes() const { return echoes_; }

 private:
  void continue_from(Sum start, const Subset& candidates, InteractionProposer* proposer);
  // The inputs that are known if `state` is, less the echoes.
  Subset known(const Subset& state) const;
  void drop_echo(int parent, const Subset& state);
  std::optional<Sum> with_forecast_of(int parent, const Subset& others, bool is_lag);

  Predictors predictors_;
  Response response_;
  Subset fixed_;
  FoundSum found_;
  double plain_error_;
  Subset echoes_, clear_;
  std::optional<Subset> allowed_;
};

}  // namespace fsee
