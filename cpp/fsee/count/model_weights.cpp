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

// A pair with one visit is as likely under any weight, so it is left out of the likelihoods.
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
  // Takes the lowest weight within one nat of the best likelihood: all tie if no result varies.
  const double enough = std::ranges::max(log_likelihoods_) - 1;
  const auto* chosen =
      std::ranges::find_if(log_likelihoods_, [&](double l) { return l >= enough; });
  // The model's error is taken two standard errors high, since a short log cannot rule one out.
  const double error = std::max(excess_error_, 0.0) + 2 * reward_variance_ * std::sqrt(2 * pairs_);
  const double of_reward = error > 0 ? reward_variance_ * visits_ / error : 0;
  return {kCandidates[chosen - log_likelihoods_.begin()],
          std::clamp(of_reward, kCandidates.front(), kCandidates.back())};
}

}  // namespace fsee
