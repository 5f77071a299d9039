// Estimates how far to trust a model over the counts of state-action pairs, by empirical Bayes.
#pragma once

#include <array>

namespace fsee {

// A state-action pair with n visits mixes its counts with the model in the ratio n : weight.
struct ModelWeights {
  double transitions, reward;
};

// The transitions' weight is the concentration of the Dirichlet prior, around the model's
// prediction, under which the counts are likeliest. The reward's is its variance within
// state-action pairs over the variance of the model's error between them.
class ModelWeigher {
 public:
  // `reward_variance` is pooled within state-action pairs.
  explicit ModelWeigher(double reward_variance) : reward_variance_(reward_variance) {}

  // Adds a visited pair. `reward_error` is its mean reward less the model's.
  void add_pair(double visits, double reward_error);
  // Adds a next state, or the ending, that followed `count` of a pair's `visits`, and that has this
  // `chance` in the model.
  void add_result(double visits, double count, double chance);
  ModelWeights weights() const;

 private:
  static constexpr std::array kCandidates{0.01, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 1000.0};

  double reward_variance_;
  double excess_error_ = 0, visits_ = 0, pairs_ = 0;
  std::array<double, kCandidates.size()> log_likelihoods_{};
};

}  // namespace fsee
