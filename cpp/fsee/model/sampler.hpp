// Samples next states of a factored MDP, for rollouts and for simulated environments.
#pragma once

#include <array>

#include "fsee/model/factored_mdp.hpp"

namespace fsee {

// Draws a value from each of N rows of a table of chances, by inverse CDF on one uniform number.
template <size_t N>
std::array<Code, N> draw_values(const double* table, const std::array<Row, N>& rows, size_t arity,
                                double uniform) {
  std::array<double, N> cumulative{};
  std::array<Code, N> drawn{};
  for (size_t v = 0; v + 1 < arity; ++v) {
    for (size_t i = 0; i < N; ++i) {
      cumulative[i] += table[rows[i] * arity + v];
      drawn[i] += static_cast<Code>(cumulative[i] <= uniform);
    }
  }
  return drawn;
}

// Moves several copies of a state, called lanes, on the same random numbers. Lanes that take the
// same action are handled together, so that each table is found once for all of them.
class Sampler {
 public:
  struct Lanes {
    size_t first, last;  // `last` is one past the end
  };

  // Samples only `features`, which must include all their parents. Keeps both references.
  Sampler(const FactoredMdp& mdp, const Subset& features) : mdp_(mdp), features_(features) {}

  void start(std::span<const Code> state, size_t lanes);

  // Calls use(lane, value) with a reward or termination factor's value in each state copy (lane).
  template <class Use>
  void read(int factor, Lanes lanes, Use use) const {
    const Factor& table = mdp_.factor(factor);
    for_blocks(table.scope, lanes, [&](size_t first, const auto& cells) {
      for (size_t i = 0; i < cells.size(); ++i) use(first + i, table.values[cells[i]]);
    });
  }

  // Draws the next state of each state copy in `lanes`, from one uniform number for each feature.
  void draw(int action, Lanes lanes, std::span<const double> uniforms);
  // Makes the drawn states current. Call it after `draw` has covered every state copy.
  void advance() { std::swap(now_, next_); }

 private:
  // The cell of a table over `scope` for each of the N state copies (lanes) from `first` on.
  template <size_t N>
  std::array<Row, N> cells_from(size_t first, const Subset& scope) const {
    std::array<Row, N> cells{};
    for (const int feature : scope) {
      const auto arity = static_cast<Row>(mdp_.arities()[feature]);
      const Code* values = &now_[feature * lanes_ + first];
      for (size_t i = 0; i < N; ++i) cells[i] = cells[i] * arity + values[i];
    }
    return cells;
  }

  // Calls visit(first lane, cells of a table over `scope`) for blocks of state copies (lanes). The
  // copies are few, so fixed-length loops, which unroll, are much quicker than one loop over all.
  template <class Visit>
  void for_blocks(const Subset& scope, Lanes lanes, Visit visit) const {
    constexpr size_t kBlock = 4;
    size_t lane = lanes.first;
    for (; lane + kBlock <= lanes.last; lane += kBlock)
      visit(lane, cells_from<kBlock>(lane, scope));
    for (; lane < lanes.last; ++lane) visit(lane, cells_from<1>(lane, scope));
  }

  const FactoredMdp& mdp_;
  const Subset& features_;
  size_t lanes_ = 0;
  std::vector<Code> now_, next_;  // current and next states, by feature and then lane
};

struct SampledStep {
  std::vector<Code> next_state;
  std::vector<double> reward_factors;  // one for each of `all_rewards`; 0 if the action lacks it
  double termination_chance = 0;
};

// Samples one step of the MDP, from one uniform number for each feature. Checks its input.
SampledStep sample_step(const FactoredMdp& mdp, std::span<const Code> state, int action,
                        std::span<const double> uniforms);

}  // namespace fsee
