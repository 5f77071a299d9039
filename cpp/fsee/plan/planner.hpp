// The interface to planning on a learned MDP: by value iteration on all joint values
// (exact_planner.hpp) or on the reachable ones (graph_planner.hpp), by fitted values
// (fitted_planner.hpp) or by rollouts (rollout.hpp).
#pragma once

#include "fsee/plan/bonus.hpp"

namespace fsee {

// What a planner works out ahead of acting. It is plain data, so that it can be saved, and so that
// a new planner on the same features can start from it. Rollouts leave it empty.
struct ValueFunction {
  std::vector<double> values;        // each state's value, or each basis function's weight
  std::vector<double> plain_values;  // `values` with no bonus for uncertain transitions
  std::vector<double> q;             // by action, then state; no bonus for the first step
  double unknown_value = 0;
  std::vector<std::uint64_t> keys;  // a hash of each state or basis function; empty if exact
};

// The most Bellman backups that one `plan` call may spend without, and with, the uncertainty bonus.
struct Backups {
  size_t plain, with_bonus;
};

// Computes action values from a learned model. A null `bonus` plans on the model as it is.
class Planner {
 public:
  enum class Kind : std::uint8_t { kExact, kGraph, kFitted, kGrid, kSmooth, kRollouts };

  virtual ~Planner() = default;

  virtual Kind kind() const = 0;
  // The number of arithmetic operations in one Bellman backup.
  virtual double operations() const = 0;
  // The length of this planner's `ValueFunction::q`.
  virtual size_t pairs() const { return 0; }

  // Counts the log's new steps. Returns the fewest visits among their state-action pairs, if kept.
  virtual Row catch_up() { return kNoVisit; }

  // Computes a value function, warm-started from `before`, which may be empty.
  virtual ValueFunction plan(const Bonus* bonus, const ValueFunction& before,
                             Backups backups) const = 0;

  // The value of each action in a valid state. `planned` was made with the same bonus, but perhaps
  // some steps ago; the bonus for this step is up to date.
  virtual std::vector<double> action_values(std::span<const Code> state, const Bonus* bonus,
                                            const ValueFunction& planned,
                                            std::uint64_t seed) const = 0;

  // The uncertainty of each action in a valid state, from 0 with enough data to 1 with none.
  virtual std::vector<double> uncertainty(std::span<const Code> state, const Bonus& bonus) const {
    return bonus.uncertainty(state);
  }
};

// For offline policies: the exact planner if the model's joint states are few enough, and otherwise
// rollouts. The model must outlive the planner. See `exact_planner` for the last two arguments.
std::unique_ptr<Planner> make_planner(LearnedMdp& model, double discount, double model_trust = 1,
                                      Mask tried = {});

// Throws unless a saved value function could have come from `planner`.
void require_fits(const ValueFunction& saved, const Planner& planner);

}  // namespace fsee
