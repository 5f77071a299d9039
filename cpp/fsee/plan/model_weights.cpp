#include "fsee/plan/model_weights.hpp"

#include "fsee/count/entropy.hpp"
#include "fsee/plan/constants.hpp"

namespace fsee {
namespace {

// ln of a (a + 1) ... (a + n - 1)
double log_rising(double a, double n) { return log_gamma(a + n) - log_gamma(a); }

double log_likelihood(const StateGraph::Pair& pair, double concentration) {
  double total = -log_rising(concentration, pair.visits);
  for (const auto& [to, count] : pair.seen) {
    const auto edge = std::ranges::find(pair.predicted, to, &StateGraph::Edge::to);
    const double chance = edge == pair.predicted.end() ? 0 : edge->weight;
    total += log_rising(concentration * std::max(chance, kLeastSuccessorChance / 2), count);
  }
  return total;
}

}  // namespace

ModelWeights model_weights(const StateGraph& graph) {
  const double noise = graph.summary().reward_variance;
  std::array<double, kGraphModelWeights.size()> likelihoods{};
  double error = 0;
  double visits = 0;
  for (size_t node = 0; node < graph.nodes().size(); ++node) {
    for (const StateGraph::Pair& pair : graph.pairs(node)) {
      if (pair.visits == 0) continue;
      error += pair.visits * std::pow(pair.mean_reward - pair.predicted_reward, 2) - noise;
      visits += pair.visits;
      for (size_t i = 0; pair.visits > 1 && i < likelihoods.size(); ++i)
        likelihoods[i] += log_likelihood(pair, kGraphModelWeights[i]);
    }
  }
  // Takes the lowest weight within one nat of the best likelihood: all tie if no result varies.
  const double enough = std::ranges::max(likelihoods) - 1;
  const auto chosen = std::ranges::find_if(likelihoods, [&](double l) { return l >= enough; });
  const double lowest = kGraphModelWeights.front();
  const double highest = kGraphModelWeights.back();
  return {kGraphModelWeights[chosen - likelihoods.begin()],
          error > 0 ? std::clamp(noise * visits / error, lowest, highest)
                    : (noise > 0 ? highest : lowest)};
}

}  // namespace fsee
