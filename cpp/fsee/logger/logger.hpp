// The model of a logging policy: what it usually did, and what else it tried where.
//
// A smooth rule gives the usual action or amount. A tree on every column and the rule's output
// holds the shares of departures from the rule. Fences bound where each action was taken at all.
#pragma once

#include "fsee/logger/amounts.hpp"
#include "fsee/logger/choice_tree.hpp"
#include "fsee/logger/fences.hpp"

namespace fsee {

// Extra inputs of the tree: the usual action or amount, and the top logit's lead over the second.
inline constexpr int kUsualInput = -1, kLeadInput = -2;

// For amounts, the tree's classes are the choices. For labels, there is a class for a departure to
// each action, and a last one for following the rule.
struct Logger {
  size_t actions = 1;
  FeatureMap features;
  std::vector<double> weights;  // by action and feature, or by feature for amounts
  Amounts amounts;
  ChoiceTree tree;
  std::vector<double> shares;  // of steps, by node and class; 0 for an untried class
  std::vector<Code> ranges;    // by node, the lowest and highest amount tried apart from atoms
  std::vector<Fence> fences;

  size_t choices() const { return amounts.empty() ? actions : amounts.choices(); }
  size_t classes() const { return choices() + static_cast<size_t>(amounts.empty()); }
  std::span<const double> shares_at(size_t node) const {
    return std::span(shares).subspan(node * classes(), classes());
  }

  void validate() const;
  // `parents` are the inputs of the rule and the tree. `inputs` adds those of the fences.
  Subset parents() const;
  Subset inputs() const;
  // The rule's logits or usual amount, as sums of products of its splines.
  Linear rule() const;
  // A pruned copy that agrees on which actions were tried where, and reads only the inputs needed.
  // If a fence bars every action, it keeps the usual action too.
  Logger guard() const;
};

struct LoggerFit {
  // `parents` are the rule's inputs, `candidates` the tree's, and `fenced` the fences'.
  LoggerFit(const Observations& seen, const Subset& parents, const Subset& candidates,
            const Subset& fenced, bool of_amounts);

  // A copy that keeps a planner to what was usual in the tails of these `inputs`.
  LoggerFit with_fenced_tails(const Observations& seen, const Subset& inputs) const;

  Logger logger;
  bool is_fixed = false;  // whether the logging policy was nearly deterministic
  bool has_habit = true;  // whether it favoured any action, so that there is something to follow
};

}  // namespace fsee
