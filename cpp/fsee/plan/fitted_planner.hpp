// Fitted value iteration on products of indicators, for models with too many states to list.
#pragma once

#include "fsee/plan/lookahead.hpp"
#include "fsee/plan/planner.hpp"

namespace fsee {

// Each round simulates walks from logged states, epsilon-greedy with a random epsilon for each
// walk. On the states visited it then repeats the projected backup of the weights w,
//
//   w += (F'F + ridge)^-1 F' (reward + discount * E[F next] w - F w),
//
// where F holds each state's basis functions, and actions are greedy at the round's start. Solving
// for the fixed point instead can diverge. The result is the mean w of the later rounds. Greedy
// policies can swing between good and bad ones from round to round, so with no bonus the running
// means are compared in simulation.
class FittedPlanner final : public Planner {
 public:
  // The model must outlive this.
  FittedPlanner(LearnedMdp& model, double discount);

  Kind kind() const override { return Kind::kFitted; }
  double operations() const override;
  ValueFunction plan(const Bonus* bonus, const ValueFunction& before,
                     Backups backups) const override;
  std::vector<double> action_values(std::span<const Code> state, const Bonus* bonus,
                                    const ValueFunction& planned,
                                    std::uint64_t seed) const override;

  // The best multi-part action, by a search over its parts, for actions too many to list.
  std::vector<Code> best_action(std::span<const Code> state, const Bonus* bonus,
                                const ValueFunction& planned, const Mask& allowed) const;

 private:
  struct Samples;

  Samples walk(const Bonus* bonus, std::span<const double> weights, Random& random) const;
  // The greedy policy's returns in the model, from logged states, with the same luck at each call.
  std::vector<double> simulated_returns(std::span<const double> weights) const;
  // The last of the `candidates` for the weights, unless another's returns are clearly higher.
  std::vector<double> best_in_simulation(const std::vector<std::vector<double>>& candidates) const;
  void back_up(const Samples& samples, std::vector<double>& weights) const;
  // Starts `step` at `state`, sets `allowed` to the predicted mask, and takes the greedy action.
  void choose_best(Lookahead& step, std::span<const Code> state, std::span<const double> weights,
                   Mask& allowed) const;
  void choose_any(Lookahead& step, const Mask& allowed, Random& random) const;

  LearnedMdp& model_;
  double discount_;
  std::vector<Monomial> basis_;
  double operations_a_state_;
  size_t states_a_round_;
};

}  // namespace fsee
