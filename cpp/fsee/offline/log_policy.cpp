#include "fsee/offline/log_policy.hpp"

#include "fsee/base/parallel.hpp"
#include "fsee/network/network_mdp.hpp"
#include "fsee/offline/constants.hpp"
#include "fsee/plan/constants.hpp"
#include "fsee/plan/exact_planner.hpp"

namespace fsee {
namespace {

double model_trust(const Log& log, const Network& network) {
  const bool well_fitted =
      network.reward_is_sum && network.reward_sum.exact && !log.ever_terminated();
  return well_fitted ? offline::kWellFittedModelTrust : 1;
}

}  // namespace

size_t state_width(const Log& log, const Network& network) {
  return network.dynamics.empty() && log.arities() == std::vector{1} ? 0 : log.features();
}

bool plans_exactly(const Log& log, const Network& network) {
  LearnedMdp model = learn_mdp(log, network, first_features(state_width(log, network)));
  return exact_operations(model) <= kMaxExactOperations;
}

Code best_offered(std::span<const double> values, const Menu& menu, size_t point) {
  Code best = Menu::kBarred;
  for (size_t action = 0; action < values.size(); ++action) {
    if (menu.offers(point, action) && (best == Menu::kBarred || values[action] > values[best]))
      best = static_cast<Code>(action);
  }
  return best;
}

LogPolicy::LogPolicy(const Log& log, const Network& network, const PlanSettings& settings,
                     std::vector<ValueFunction> stages)
    : model_(learn_mdp(log, network, first_features(state_width(log, network)))),
      penalty_(model_, settings.discount),
      planner_(make_planner(model_, settings.discount, model_trust(log, network), settings.tried)),
      stages_(std::move(stages)),
      horizon_(exact() ? settings.horizon : 0),
      seed_(settings.seed) {
  model_.mdp();  // fitted now, so that later calls only read it
  for (const ValueFunction& saved : stages_) require_fits(saved, *planner_);
  require(stages_.size() <= std::max<size_t>(horizon_, 1), "the plan has too many stages");
  if (!stages_.empty()) return;
  if (horizon_ == 0) {
    stages_ = {planner_->plan(&penalty_, {}, {offline::kBackups, offline::kBackups})};
    return;
  }
  const double affordable = std::min(offline::kStagedOperations / planner_->operations(),
                                     static_cast<double>(offline::kMostStages));
  const size_t backups = std::min(horizon_, static_cast<size_t>(affordable));
  stages_ = plan_stages(model_, model_trust(log, network), settings.tried, penalty_, backups,
                        offline::kMostStagedPairs / planner_->pairs());
}

std::vector<Code> LogPolicy::checked(std::span<const Code> state) const {
  checkpoint();
  std::vector<Code> whole(model_.log().features());
  std::ranges::copy(state, whole.begin());
  require_state(whole, model_.log().arities());
  return whole;
}

std::vector<double> LogPolicy::values(std::span<const Code> state, size_t stage,
                                      bool cautious) const {
  return planner_->action_values(checked(state), cautious ? &penalty_ : nullptr, stages_[stage],
                                 seed_);
}

std::vector<Code> LogPolicy::act(std::span<const Code> states, std::span<const Row> times,
                                 const Menu& menu) const {
  require(states.size() == times.size() * width() && menu.points() == times.size() &&
              menu.choices == static_cast<size_t>(actions()),
          "a state needs one code for each kept feature, and a menu");
  std::vector<Code> chosen;
  std::map<std::pair<size_t, std::vector<Code>>, std::vector<double>> known;
  for (size_t i = 0; i < times.size(); ++i) {
    const auto state = states.subspan(i * width(), width());
    const auto [place, fresh] =
        known.try_emplace({stage_at(times[i]), {state.begin(), state.end()}});
    if (fresh) place->second = values(state, stage_at(times[i]), true);
    chosen.push_back(best_offered(place->second, menu, i));
  }
  return chosen;
}

std::vector<double> LogPolicy::uncertainty(std::span<const Code> states, size_t count) const {
  require(states.size() == count * width(), "a state needs one code for each kept feature");
  std::vector<double> rows;
  for (size_t i = 0; i < count; ++i) {
    std::ranges::copy(
        planner_->uncertainty(checked(states.subspan(i * width(), width())), penalty_),
        std::back_inserter(rows));
  }
  return rows;
}

}  // namespace fsee
