#include "fsee/offline/logged_states.hpp"

#include "fsee/base/indexing.hpp"
#include "fsee/fitted_q/step_worth.hpp"
#include "fsee/plan/constants.hpp"
#include "fsee/terms/response.hpp"

namespace fsee {

LoggedStates::LoggedStates(const Log& log, const Network& network, const Trajectories& steps,
                           const Menu& menu)
    : steps_(steps), menu_(menu), arities_(log.arities()) {
  arities_.resize(state_width(log, network));
  std::map<std::vector<Code>, Row> known;
  std::vector<Code> state;
  for (size_t i = 0; i < steps.points(); ++i) {
    state.resize(log.features());
    i < steps.steps() ? log.read_state(steps.source[i], state)
                      : log.read_next_state(steps.source[i], state);
    state.resize(arities_.size());
    const auto [place, fresh] = known.try_emplace(state, states_.size());
    if (fresh) states_.push_back(state);
    numbers_.push_back(place->second);
  }
}

Mask LoggedStates::tried_pairs() const {
  const Subset features = first_features(arities_.size());
  const double cells = cell_count(features, arities_);
  if (std::ranges::count(menu_.actions, Menu::kBarred) == 0 ||
      cells * static_cast<double>(menu_.choices) > kMaxExactPairs)
    return {};
  std::vector<std::vector<Row>> offered(states_.size(), std::vector<Row>(menu_.choices));
  std::vector<Row> visits(states_.size());
  for (size_t i = 0; i < numbers_.size(); ++i) {
    ++visits[numbers_[i]];
    for (size_t action = 0; action < menu_.choices; ++action)
      offered[numbers_[i]][action] += menu_.offers(i, action) ? 1 : 0;
  }
  const auto count = static_cast<size_t>(cells);
  Mask tried(count * menu_.choices, 1);
  for (size_t s = 0; s < states_.size(); ++s) {
    // An action counts as tried if half the visits allow it or, failing any, the most do.
    const Row enough = std::min((visits[s] + 1) / 2, std::ranges::max(offered[s]));
    for (size_t action = 0; action < menu_.choices; ++action)
      tried[action * count + cell_of(features, arities_, states_[s])] =
          offered[s][action] >= enough ? 1 : 0;
  }
  return tried;
}

StagedActions LoggedStates::actions_of(const LogPolicy& policy) const {
  StagedActions actions(policy.stages().size(), std::vector<Code>(numbers_.size()));
  std::vector<std::vector<double>> values(states_.size());
  for (size_t stage = 0; stage < actions.size(); ++stage) {
    for (size_t s = 0; s < states_.size(); ++s) values[s] = policy.values(states_[s], stage, true);
    for (size_t i = 0; i < numbers_.size(); ++i)
      actions[stage][i] = best_offered(values[numbers_[i]], menu_, i);
  }
  return actions;
}

bool LoggedStates::need_step(const LogPolicy& staged, const LogPolicy& steady) const {
  const std::vector<Code> blind = actions_of(steady)[0];
  StepWorth worth;
  for (const Row i : rows_up_to(steps_.steps(), fitted::kProbedSteps)) {
    const std::vector<Code>& state = states_[numbers_[i]];
    const size_t stage = staged.stage_at(steps_.time[i]);
    const Code knowing = best_offered(staged.values(state, stage, true), menu_, i);
    const std::vector<double> values = staged.values(state, stage, false);
    worth.add(values[knowing], values[blind[i]], values[steps_.actions[i]], 0);
  }
  return worth.is_needed(staged.reward_deviation());
}

}  // namespace fsee
