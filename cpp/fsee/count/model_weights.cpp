#include "fsee/count/model_weights.hpp"

#include <algorithm>
#include <cmath>

#include "fsee/count/entropy.hpp"

namespace fsee {
namespace {

// ln of a (a + 1) ... (a + n - 1)
double log_rising(double a, double n) {
  return n == 1 ? std::log(a) : log_gamma(a + n) - log_gamma(a);
}

}  // namespace

// A state-action pair with one visit is equally likely under every weight, so adds no likelihood.
void ModelWeigher::add_pair(double visits, double reward_error) {
  excess_error_ += visits * reward_error * reward_error - reward_variance_;
  visits_ += visits;
  ++pairs_;
  for (size_t i = 0; visits > 1 && i < kCandidates.size(); ++i)
    log_likelihoods_[i] -= log_rising(kCandidates[i], visits);
}

void ModelWeigher::add_result(double visits, double count, double chance) {
  constexpr double kTiny = 1e-300;  // keeps the logarithm finite
  for (size_t i = 0; visits > 1 && i < kCandidates.size(); ++i)
    log_likelihoods_[i] += log_rising(kCandidates[i] * std::max(chance, kTiny), count);
}

ModelWeights ModelWeigher::weights() const {
  // Takes the lowest weight within a nat of the best, as all tie on an exact deterministic model.
  const double enough = std::ranges::max(log_likelihoods_) - 1;
  const auto* chosen =
      std::ranges::find_if(log_likelihoods_, [&](double l) { return l >= enough; });
  // Adds two standard errors to the model's squared reward error, which a short log can hide.
  const double error = std::max(excess_error_, 0.0) + 2 * reward_variance_ * std::sqrt(2 * pairs_);
  const double of_reward = error > 0 ? reward_variance_ * visits_ / error : 0;
  return {kCandidates[chosen - log_likelihoods_.begin()],
          std::clamp(of_reward, kCandidates.front(), kCandidates.back())};
}

}  // namespace fsee
