#include "fsee/offline/log_policy.hpp"

#include "fsee/base/parallel.hpp"
#include "fsee/offline/constants.hpp"
#include "fsee/search/network_mdp.hpp"

namespace fsee {
namespace {

// All the log's features, or none if it holds only the constant that stands in for none.
Subset kept_features(const Log& log, const Network& network) {
  const bool none = network.dynamics.empty() && log.arities() == std::vector{1};
  return first_features(none ? 0 : log.features());
}

double model_trust(const Log& log, const Network& network) {
  const bool well_fitted =
      network.reward_is_sum && network.reward_sum.exact && !log.ever_terminated();
  return well_fitted ? offline::kWellFittedModelTrust : 1;
}

}  // namespace

LogPolicy::LogPolicy(const Log& log, const Network& network, double discount, std::uint64_t seed,
                     std::optional<ValueFunction> saved)
    : model_(learn_mdp(log, network, kept_features(log, network))),
      penalty_(model_, discount),
      planner_(make_planner(model_, discount, model_trust(log, network))),
      seed_(seed) {
  model_.mdp();  // fitted now, so that later calls only read it
  if (saved) require_fits(*saved, *planner_);
  planned_ = saved ? std::move(*saved)
                   : planner_->plan(&penalty_, {}, {offline::kBackups, offline::kBackups});
}

template <class Visit>
void LogPolicy::for_states(std::span<const Code> states, size_t count, Visit visit) const {
  require(states.size() == count * width(), "a state needs one code for each kept feature");
  std::vector<Code> state(model_.log().features());
  for (size_t i = 0; i < count; ++i) {
    checkpoint();
    std::ranges::copy(states.subspan(i * width(), width()), state.begin());
    require_state(state, model_.log().arities());
    visit(state);
  }
}

std::vector<Code> LogPolicy::act(std::span<const Code> states, size_t count) const {
  std::vector<Code> chosen;
  std::map<std::vector<Code>, Code> known;
  for_states(states, count, [&](const std::vector<Code>& state) {
    const auto [place, fresh] = known.try_emplace(state);
    if (fresh) {
      const auto values = planner_->action_values(state, &penalty_, planned_, seed_);
      place->second = static_cast<Code>(std::ranges::max_element(values) - values.begin());
    }
    chosen.push_back(place->second);
  });
  return chosen;
}

std::vector<double> LogPolicy::uncertainty(std::span<const Code> states, size_t count) const {
  std::vector<double> rows;
  for_states(states, count, [&](const std::vector<Code>& state) {
    std::ranges::copy(planner_->uncertainty(state, penalty_), std::back_inserter(rows));
  });
  return rows;
}

}  // namespace fsee
