#include "fsee/offline/residuals.hpp"

#include "fsee/search/network_mdp.hpp"

namespace fsee {

std::vector<double> residuals(const Log& log, const Network& network, const Log& steps) {
  require(steps.arities() == log.arities() && steps.actions() == log.actions(),
          "the steps have other features or actions than the log");
  const Subset features = network.necessary();
  LearnedMdp learned = learn_mdp(log, network, features);
  const FactoredMdp& mdp = learned.mdp();
  std::vector<Code> state(log.features());
  const auto row_of = [&](int id, size_t size) {
    const Factor& factor = mdp.factor(id);
    return std::span(factor.values)
        .subspan(cell_of(factor.scope, log.arities(), state) * size, size);
  };
  std::vector<double> rows;
  for (size_t t = 0; t < steps.steps(); ++t) {
    steps.read_state(t, state);
    double reward = 0;
    for (const int id : mdp.rewards(steps.action(t))) reward += row_of(id, 1)[0];
    rows.push_back(steps.total_rewards()[t] - reward);
    for (const int feature : features) {
      const auto chances = row_of(mdp.dynamics(feature, steps.action(t)), log.arities()[feature]);
      for (size_t value = 0; value < chances.size(); ++value) {
        const double came = steps.next(feature).codes[t] == value ? 1 : 0;
        rows.push_back(steps.continues(t) ? came - chances[value] : 0);
      }
    }
  }
  return rows;
}

}  // namespace fsee
