#include "fsee/offline/predict_steps.hpp"

#include "fsee/search/network_mdp.hpp"

namespace fsee {

std::vector<double> predict_steps(const Log& log, const Network& network,
                                  std::span<const Code> states, std::span<const Code> actions) {
  const size_t width = log.features();
  require(states.size() == actions.size() * width, "each state needs one action");
  require_outcome({actions, log.actions()}, actions.size());
  const Subset features = network.necessary();
  LearnedMdp learned = learn_mdp(log, network, features);
  const FactoredMdp& mdp = learned.mdp();
  std::vector<double> rows;
  for (size_t t = 0; t < actions.size(); ++t) {
    const auto state = states.subspan(t * width, width);
    require_state(state, log.arities());
    const auto row_of = [&](int id, size_t size) {
      const Factor& factor = mdp.factor(id);
      return std::span(factor.values)
          .subspan(cell_of(factor.scope, log.arities(), state) * size, size);
    };
    double reward = 0;
    for (const int id : mdp.rewards(actions[t])) reward += row_of(id, 1)[0];
    rows.push_back(reward);
    const int ending = mdp.termination(actions[t]);
    rows.push_back(ending == FactoredMdp::kNone ? 0 : row_of(ending, 1)[0]);
    for (const int feature : features) {
      const auto chances = row_of(mdp.dynamics(feature, actions[t]), log.arities()[feature]);
      rows.insert(rows.end(), chances.begin(), chances.end());
    }
  }
  return rows;
}

}  // namespace fsee
