#include "fsee/plan/rollout.hpp"

#include <cmath>

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"
#include "fsee/base/random.hpp"

namespace fsee {
namespace {

constexpr int kDepth = 10;
constexpr size_t kFirstRound = 4;  // futures; each later round has twice as many
constexpr size_t kLastRound = 32;

// Runs several first actions through one future, side by side. They share every later action, so
// each table is looked up once a step for all of them.
class Future {
 public:
  Future(const FactoredMdp& model, const Subset& features) : model_(model), features_(features) {}

  void add_returns(std::span<const Code> state, std::span<const int> actions, double discount,
                   Random random, std::span<double> returns) {
    lanes_ = actions.size();
    now_.resize(state.size() * lanes_);
    next_.resize(now_.size());
    for (const int feature : features_)
      std::fill_n(&now_[feature * lanes_], lanes_, state[feature]);
    weights_.assign(lanes_, 1);
    earned_.assign(lanes_, 0);
    draws_.resize(features_.size());
    for (int depth = 0; depth < kDepth; ++depth) {
      for (double& draw : draws_) draw = random.uniform();
      if (depth == 0) {
        for (size_t lane = 0; lane < lanes_; ++lane) step(actions[lane], lane, lane + 1, discount);
      } else {
        step(static_cast<int>(random.below(model_.actions())), 0, lanes_, discount);
      }
      std::swap(now_, next_);
    }
    for (size_t lane = 0; lane < lanes_; ++lane) returns[actions[lane]] += earned_[lane];
  }

 private:
  const double* locate(int id, size_t first, size_t last) {
    const Factor& factor = model_.factor(id);
    cells_.assign(lanes_, 0);
    for (const int feature : factor.scope) {
      const auto arity = static_cast<Row>(model_.arities()[feature]);
      const Code* values = &now_[feature * lanes_];
      for (size_t lane = first; lane < last; ++lane)
        cells_[lane] = cells_[lane] * arity + values[lane];
    }
    return factor.values.data();
  }

  void step(int action, size_t first, size_t last, double discount) {
    for (const int id : model_.rewards(action)) {
      const double* rewards = locate(id, first, last);
      for (size_t lane = first; lane < last; ++lane) {
        earned_[lane] += weights_[lane] * rewards[cells_[lane]];
      }
    }
    const int ending = model_.termination(action);
    const double* chances = ending == FactoredMdp::kNone ? nullptr : locate(ending, first, last);
    for (size_t lane = first; lane < last; ++lane) {
      weights_[lane] *= discount * (chances == nullptr ? 1 : 1 - chances[cells_[lane]]);
    }
    for (size_t i = 0; i < features_.size(); ++i) {
      const size_t arity = model_.arities()[features_[i]];
      const double* table = locate(model_.dynamics(features_[i], action), first, last);
      for (size_t lane = first; lane < last; ++lane) {
        const double* row = table + cells_[lane] * arity;
        double below = 0;
        Code value = 0;
        for (size_t v = 0; v + 1 < arity; ++v)
          value += static_cast<Code>((below += row[v]) <= draws_[i]);
        next_[features_[i] * lanes_ + lane] = value;
      }
    }
  }

  const FactoredMdp& model_;
  const Subset& features_;
  size_t lanes_ = 0;
  std::vector<Code> now_, next_;  // by feature, then lane
  std::vector<Row> cells_;
  std::vector<double> weights_, earned_, draws_;
};

}  // namespace

std::vector<double> rollout_values(const FactoredMdp& model, const Subset& features,
                                   std::span<const Code> state, std::span<const double> bonus,
                                   double discount, std::uint64_t seed) {
  std::vector<int> actions = first_features(model.actions());
  std::vector<double> returns(actions.size());
  Future future(model, features);
  std::uint64_t futures = 0;
  const auto value = [&](int a) { return returns[a] / static_cast<double>(futures) + bonus[a]; };
  for (size_t round = kFirstRound; round <= kLastRound; round *= 2) {
    for (size_t i = 0; i < round; ++i) {
      checkpoint();
      future.add_returns(state, actions, discount, Random(seed, futures++), returns);
    }
    Random(seed, ~futures).shuffle(std::span(actions));  // ties must not favour the first actions
    std::ranges::stable_sort(actions, std::greater(), value);
    actions.resize(std::min(actions.size(), std::max<size_t>(4, actions.size() / 2)));
  }
  std::vector<double> values(returns.size(), -INFINITY);
  for (const int action : actions) values[action] = value(action);
  return values;
}

}  // namespace fsee
