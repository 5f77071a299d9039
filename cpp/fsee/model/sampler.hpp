// The one sampler of a factored MDP, for rollouts and for simulated environments.
#pragma once

#include "fsee/model/factored_mdp.hpp"

namespace fsee {

// Moves several copies of a state, called lanes, on the same random numbers. Lanes that take the
// same action are handled together, so that each table is found once for all of them.
class Sampler {
 public:
  struct Lanes {
    size_t first, last;  // `last` is one past the end
  };

  // Only `features` move. They must be closed under parents. Both must outlive this.
  Sampler(const FactoredMdp& mdp, const Subset& features) : mdp_(mdp), features_(features) {}

  void start(std::span<const Code> state, size_t lanes);

  // Calls use(lane, value) with the value of a reward or termination factor in each lane's state.
  template <class Use>
  void read(int factor, Lanes lanes, Use use) {
    const double* values = locate(factor, lanes);
    for (size_t lane = lanes.first; lane < lanes.last; ++lane) use(lane, values[cells_[lane]]);
  }

  // Draws the lanes' next states by inverse CDF, from one uniform number for each of `features`.
  void draw(int action, Lanes lanes, std::span<const double> uniforms);
  // Moves to the next states, once every lane has been drawn.
  void advance() { std::swap(now_, next_); }

  Code value(int feature, size_t lane) const { return now_[feature * lanes_ + lane]; }

 private:
  // Sets the lanes' `cells_` in the factor, and returns its values.
  const double* locate(int factor, Lanes lanes);

  const FactoredMdp& mdp_;
  const Subset& features_;
  size_t lanes_ = 0;
  std::vector<Code> now_, next_;  // by feature, then lane
  std::vector<Row> cells_;
};

struct SampledStep {
  std::vector<Code> next_state;
  std::vector<double> reward_factors;  // one for each of `all_rewards`; 0 where not in force
  double termination_chance = 0;
};

// One step of every feature, from one uniform number for each. Checks its input.
SampledStep sample_step(const FactoredMdp& mdp, std::span<const Code> state, int action,
                        std::span<const double> uniforms);

}  // namespace fsee
