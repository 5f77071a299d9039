// A factored MDP: small tables over the current state, shared between actions that behave alike.
#pragma once

#include "fsee/base/indexing.hpp"
#include "fsee/model/sparse_table.hpp"

namespace fsee {

// `values` has one row for each joint value of `scope`, which may be in any order.
struct Factor {
  Subset scope;
  std::vector<double> values;
};

// Checks that the table has `width` finite numbers in each row.
void require_factor(const Factor& factor, std::span<const int> arities, int width);

// A table that will not change, so that it is checked and made sparse once, and models share it.
struct FixedFactor {
  // Each row has `width` numbers: a feature's chances, or one reward or chance of termination.
  FixedFactor(Factor table, std::span<const int> arities, int width);

  Factor factor;
  bool has_short_row;  // one that sums to less than 1
  std::shared_ptr<const SparseTable> sparse;
};

// Features' next values are independent given the state and action. If a row of probabilities sums
// to less than one, the missing mass leads to an absorbing state worth `unknown_value`.
class FactoredMdp {
 public:
  static constexpr int kNone = -1;

  FactoredMdp(std::vector<int> arities, int actions);

  // These setters each add one factor (table). Factor ids count from 0 in the order of the calls.
  void set_dynamics(int feature, std::span<const int> actions, Factor factor);
  // `fixed` must have been made with this model's arities, and the feature's as its width.
  void set_dynamics(int feature, std::span<const int> actions,
                    std::shared_ptr<const FixedFactor> fixed);
  void add_reward(std::span<const int> actions, Factor factor);
  void add_termination(std::span<const int> actions, Factor factor);

  // The factors, for refitting in place. Table sizes and the row sums of dynamics must not change.
  // A fixed factor's entry is empty.
  std::span<Factor> factors() { return factors_; }

  // The `width` numbers that factor `id` holds for `state`.
  std::span<const double> row(int id, std::span<const Code> state, size_t width = 1) const {
    return std::span(factor(id).values)
        .subspan(cell_of(factor(id).scope, arities_, state) * width, width);
  }
  double reward(std::span<const Code> state, int action) const {
    return total(rewards(action), state);
  }
  // The probability that the episode ends: the action's termination factors, summed and clamped.
  double termination_chance(std::span<const Code> state, int action) const {
    return std::clamp(total(terminations(action), state), 0.0, 1.0);
  }

  // The features that can affect `roots`, the reward or termination, and the roots themselves.
  Subset ancestors(const Subset& roots = {}) const;

  const std::vector<int>& arities() const { return arities_; }
  int actions() const { return static_cast<int>(rewards_.size()); }
  const Factor& factor(int id) const { return fixed_[id] ? fixed_[id]->factor : factors_[id]; }
  // The dynamics `id` of a feature with `arity` values, without their zeros. Null if those are few.
  std::shared_ptr<const SparseTable> sparse(int id, size_t arity) const {
    return fixed_[id] ? fixed_[id]->sparse : sparse_table(factors_[id].values, arity);
  }
  int dynamics(int feature, int action) const { return dynamics_[feature][action]; }
  const std::vector<int>& rewards(int action) const { return rewards_[action]; }
  const std::vector<int>& terminations(int action) const { return terminations_[action]; }
  // The ids of all the reward's factors, under any action, ascending.
  const std::vector<int>& all_rewards() const { return all_rewards_; }
  const std::vector<int>& all_terminations() const { return all_terminations_; }
  bool ends() const { return !all_terminations_.empty(); }
  // Whether probability can leave the state space: by termination, or a row that sums to under 1.
  bool leaks() const;

  double unknown_value = 0;

 private:
  int add(std::span<const int> actions, Factor factor, int width);
  int add_slot(std::span<const int> actions);
  double total(const std::vector<int>& ids, std::span<const Code> state) const {
    return sum_of(ids, [&](int id) { return row(id, state)[0]; });
  }

  std::vector<int> arities_;
  std::vector<Factor> factors_;
  std::vector<std::shared_ptr<const FixedFactor>> fixed_;  // null where the model has its own
  std::vector<std::vector<int>> dynamics_, rewards_, terminations_;
  std::vector<int> all_rewards_, all_terminations_;
  bool has_unknown_ = false;
};

}  // namespace fsee
