// Estimates how far to trust a model over the counts of state-action pairs, by empirical Bayes.
#pragma once

#include <array>

namespace fsee {

// A state-action pair with n visits mixes its counts with the model in the ratio n : weight.
struct ModelWeights {
  double transitions, reward;
};

// Estimates a model's weight, in pseudo-visits. For transitions it is the maximum-likelihood
// concentration of a Dirichlet prior centred on the model's prediction. For rewards it is their
// variance within state-action pairs over the variance of the model's error between pairs.
class ModelWeigher {
 public:
  // `reward_variance` is pooled within state-action pairs.
  explicit ModelWeigher(double reward_variance) : reward_variance_(reward_variance) {}

  // Adds a visited state-action pair. `reward_error` is its mean reward minus the model's.
  void add_pair(double visits, double reward_error);
  // Adds one outcome (a next state, or termination) that followed `count` of a state-action pair's
  // `visits`, and to which the model gives the probability `chance`.
  void add_result(double visits, double count, double chance);
  ModelWeights weights() const;

 private:
  static constexpr std::array kCandidates{0.01, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 1000.0};

  double reward_variance_;
  double excess_error_ = 0, visits_ = 0, pairs_ = 0;
  std::array<double, kCandidates.size()> log_likelihoods_{};
};

}  // namespace fsee
