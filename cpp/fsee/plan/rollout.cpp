#include "fsee/plan/rollout.hpp"

#include <cmath>
#include <utility>

#include "fsee/base/parallel.hpp"
#include "fsee/base/random.hpp"
#include "fsee/model/sampler.hpp"
#include "fsee/plan/constants.hpp"

namespace fsee {
namespace {

// One rollout for each of several first actions, run side by side (in lanes) with the same later
// actions. Termination is not sampled: its chance discounts what follows.
class Rollout {
 public:
  Rollout(const FactoredMdp& mdp, const Subset& features, double discount)
      : mdp_(mdp), sampler_(mdp, features), discount_(discount), uniforms_(features.size()) {}

  void add_returns(std::span<const Code> state, std::span<const int> actions, Random random,
                   std::span<double> returns) {
    const size_t lanes = actions.size();
    sampler_.start(state, lanes);
    weights_.assign(lanes, 1);
    earned_.assign(lanes, 0);
    ending_.resize(lanes);
    fill_uniforms(random);
    for (size_t lane = 0; lane < lanes; ++lane) {
      earn(actions[lane], {lane, lane + 1});
      sampler_.draw(actions[lane], {lane, lane + 1}, uniforms_);
    }
    for (int depth = 1; depth < kRolloutDepth; ++depth) {
      sampler_.advance();
      fill_uniforms(random);
      const auto action = static_cast<int>(random.below(mdp_.actions()));
      earn(action, {0, lanes});
      if (depth + 1 < kRolloutDepth) sampler_.draw(action, {0, lanes}, uniforms_);
    }
    for (size_t lane = 0; lane < lanes; ++lane) returns[actions[lane]] += earned_[lane];
  }

 private:
  void fill_uniforms(Random& random) {
    for (double& uniform : uniforms_) uniform = random.uniform();
  }

  void earn(int action, Sampler::Lanes lanes) {
    for (const int id : mdp_.rewards(action)) {
      sampler_.read(id, lanes,
                    [&](size_t i, double reward) { earned_[i] += weights_[i] * reward; });
    }
    for (const int id : mdp_.terminations(action))
      sampler_.read(id, lanes, [&](size_t i, double chance) { ending_[i] += chance; });
    for (size_t i = lanes.first; i < lanes.last; ++i)
      weights_[i] *= discount_ * (1 - std::clamp(std::exchange(ending_[i], 0), 0.0, 1.0));
  }

  const FactoredMdp& mdp_;
  Sampler sampler_;
  double discount_;
  std::vector<double> uniforms_;
  std::vector<double> weights_, earned_;  // by rollout: the discount so far, and the return
  std::vector<double> ending_;  // by rollout: this step's chance of ending; 0 between steps
};

class RolloutPlanner final : public Planner {
 public:
  RolloutPlanner(LearnedMdp& model, double discount) : model_(model), discount_(discount) {}

  Kind kind() const override { return Kind::kRollouts; }
  double operations() const override { return 0; }
  ValueFunction plan(const Bonus*, const ValueFunction&, Backups) const override { return {}; }

  std::vector<double> action_values(std::span<const Code> state, const Bonus* bonus,
                                    const ValueFunction&, std::uint64_t seed) const override {
    std::vector<double> added(model_.log().actions());
    if (bonus != nullptr) bonus->add_myopic(bonus->uncertainty(state), added);
    return rollout_values(model_.mdp(), model_.features(), state, added, discount_, seed);
  }

 private:
  LearnedMdp& model_;
  double discount_;
};

}  // namespace

std::vector<double> rollout_values(const FactoredMdp& mdp, const Subset& features,
                                   std::span<const Code> state, std::span<const double> bonus,
                                   double discount, std::uint64_t seed) {
  std::vector<int> actions = first_features(mdp.actions());
  std::vector<double> returns(actions.size());
  Rollout rollout(mdp, features, discount);
  std::uint64_t done = 0;
  const auto value = [&](int a) { return returns[a] / static_cast<double>(done) + bonus[a]; };
  for (size_t round = kFirstRoundRollouts; round <= kLastRoundRollouts; round *= 2) {
    for (size_t i = 0; i < round; ++i) {
      checkpoint();
      rollout.add_returns(state, actions, Random(seed, done++), returns);
    }
    Random(seed, ~done).shuffle(std::span(actions));  // ties must not favour the first actions
    std::ranges::stable_sort(actions, std::greater(), value);
    actions.resize(std::min(actions.size(), std::max(kMinActionsKept, actions.size() / 2)));
  }
  std::vector<double> values(returns.size(), -INFINITY);
  for (const int action : actions) values[action] = value(action);
  return values;
}

std::unique_ptr<Planner> rollout_planner(LearnedMdp& model, double discount) {
  return std::make_unique<RolloutPlanner>(model, discount);
}

}  // namespace fsee
