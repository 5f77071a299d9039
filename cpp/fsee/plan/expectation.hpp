// Computes the expected next value of every state and action, with no transition matrix.
#pragma once

#include <functional>
#include <map>

#include "fsee/base/indexing.hpp"
#include "fsee/model/factored_mdp.hpp"

namespace fsee {

// Variable elimination: sums out the next state one feature at a time. Actions share each
// elimination step until their tables differ, so the steps form a tree with one leaf for each group
// of actions with the same dynamics. The array between steps is indexed by the current features
// brought in so far, then by the next features not yet summed out.
class Expectation {
 public:
  // Plans the elimination, and allocates nothing large. `features` must include all their parents.
  Expectation(const FactoredMdp& model, const Subset& features);

  double bytes() const;
  // The arithmetic in one `apply`, if no table is sparse.
  double operations() const { return operations_; }

  // Calls use(actions, expected) for each group of actions with the same dynamics. `expected` has,
  // for every state, the expectation of `values + shift` at the next state.
  using Use = std::function<void(std::span<const int>, std::span<const double>)>;
  void apply(std::span<const double> values, double shift, const Use& use);

 private:
  struct Step {
    std::vector<int> actions;
    Subset current;  // the current-state features that index the output, in axis order
    double run = 1;  // the number of joint values of the next-state features not yet summed out
    int feature = 0, factor = 0, parent = 0, buffer = 0;
    std::vector<int> children;
    Projection to_row, to_input, from_state;
    std::shared_ptr<const SparseTable>
        flat;  // a last step's joint table, if that replaces them all
  };

  std::vector<Step> branch(const std::vector<int>& level, int feature) const;
  double size(const Step& step) const;
  void assign_buffers(int step, std::vector<int>& free);
  bool is_better_flat() const;
  std::shared_ptr<const SparseTable> flattened(const Step& last) const;
  void prepare();
  void descend(const Step& step, const Use& use);

  const FactoredMdp& model_;
  Subset features_, order_;
  std::vector<Step> steps_;
  std::vector<double> buffer_sizes_;
  double operations_ = 0;
  std::vector<std::vector<double>> buffers_;
  std::vector<double> expected_;
  std::map<int, std::shared_ptr<const SparseTable>> sparse_;  // by factor, if it is mostly zeros
};

}  // namespace fsee
