#include "fsee/model/sampler.hpp"

namespace fsee {

void Sampler::start(std::span<const Code> state, size_t lanes) {
  lanes_ = lanes;
  now_.resize(state.size() * lanes);
  next_.resize(now_.size());
  for (const int feature : features_) std::fill_n(&now_[feature * lanes], lanes, state[feature]);
}

void Sampler::draw(int action, Lanes lanes, std::span<const double> uniforms) {
  for (size_t f = 0; f < features_.size(); ++f) {
    const size_t arity = mdp_.arities()[features_[f]];
    const Factor& table = mdp_.factor(mdp_.dynamics(features_[f], action));
    Code* next = &next_[features_[f] * lanes_];
    for_blocks(table.scope, lanes, [&](size_t first, const auto& cells) {
      std::ranges::copy(draw_values(table.values.data(), cells, arity, uniforms[f]), next + first);
    });
  }
}

SampledStep sample_step(const FactoredMdp& mdp, std::span<const Code> state, int action,
                        std::span<const double> uniforms) {
  require_state(state, mdp.arities());
  require(action >= 0 && action < mdp.actions(), "there is no such action");
  require(uniforms.size() == state.size(), "each feature needs one draw");
  SampledStep step{.reward_factors = std::vector<double>(mdp.all_rewards().size()),
                   .termination_chance = mdp.termination_chance(state, action)};
  for (int feature = 0; feature < std::ssize(state); ++feature) {
    const int id = mdp.dynamics(feature, action);
    require(id != FactoredMdp::kNone, "a feature has no dynamics for this action");
    const auto chances = mdp.row(id, state, mdp.arities()[feature]);
    step.next_state.push_back(
        draw_values<1>(chances.data(), {0}, chances.size(), uniforms[feature])[0]);
  }
  for (const int id : mdp.rewards(action)) {
    const auto place = std::ranges::lower_bound(mdp.all_rewards(), id) - mdp.all_rewards().begin();
    step.reward_factors[place] += mdp.row(id, state)[0];
  }
  return step;
}

}  // namespace fsee
