#include "fsee/model/sampler.hpp"

#include "fsee/base/indexing.hpp"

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
    const double uniform = uniforms[f];
    Code* next = &next_[features_[f] * lanes_];
    for_blocks(table.scope, lanes, [&]<size_t N>(size_t first, const std::array<Row, N>& cells) {
      std::array<double, N> cumulative{};
      std::array<Code, N> drawn{};
      for (size_t v = 0; v + 1 < arity; ++v) {
        for (size_t i = 0; i < N; ++i) {
          cumulative[i] += table.values[cells[i] * arity + v];
          drawn[i] += static_cast<Code>(cumulative[i] <= uniform);
        }
      }
      std::ranges::copy(drawn, next + first);
    });
  }
}

SampledStep sample_step(const FactoredMdp& mdp, std::span<const Code> state, int action,
                        std::span<const double> uniforms) {
  require_state(state, mdp.arities());
  require(action >= 0 && action < mdp.actions(), "there is no such action");
  require(uniforms.size() == state.size(), "each feature needs one draw");
  const Subset features = first_features(state.size());
  for (const int feature : features) {
    require(mdp.dynamics(feature, action) != FactoredMdp::kNone,
            "a feature has no dynamics for this action");
  }
  constexpr Sampler::Lanes kOnly{0, 1};
  Sampler sampler(mdp, features);
  sampler.start(state, 1);
  SampledStep step{.reward_factors = std::vector<double>(mdp.all_rewards().size())};
  for (const int id : mdp.rewards(action)) {
    const auto place = std::ranges::lower_bound(mdp.all_rewards(), id) - mdp.all_rewards().begin();
    sampler.read(id, kOnly, [&](size_t, double reward) { step.reward_factors[place] += reward; });
  }
  if (const int id = mdp.termination(action); id != FactoredMdp::kNone) {
    sampler.read(id, kOnly, [&](size_t, double chance) { step.termination_chance = chance; });
  }
  sampler.draw(action, kOnly, uniforms);
  sampler.advance();
  for (const int feature : features) step.next_state.push_back(sampler.value(feature, 0));
  return step;
}

}  // namespace fsee
