// The model of a logging policy: what it usually did, and what else it tried where.
//
// A regression (the "rule") gives the usual action. A tree on every column and the rule's output
// holds the rates of departures from the rule. Fences bound where each action was taken at all.
#pragma once

#include "fsee/logger/amounts.hpp"
#include "fsee/logger/choice_tree.hpp"
#include "fsee/logger/fences.hpp"

namespace fsee {

// Extra inputs of the logging policy's tree: the predicted action, and the top two logits' gap.
inline constexpr int kUsualInput = -1, kLeadInput = -2;

// A model of the logging policy. Its tree's classes are a continuous action's bins and atoms or,
// for discrete actions, a departure to each action and, last, taking the regression's likeliest.
struct Logger {
  size_t actions = 1;
  FeatureMap features;
  std::vector<double> weights;  // by action and feature; if continuous, by feature
  Amounts amounts;
  ChoiceTree tree;
  std::vector<double> shares;  // class frequencies, by node and class; 0 if untried
  std::vector<Code> ranges;    // by node, the lowest and highest non-atom continuous action
  std::vector<Fence> fences;

  size_t choices() const { return amounts.empty() ? actions : amounts.choices(); }
  size_t classes() const { return choices() + static_cast<size_t>(amounts.empty()); }
  std::span<const double> shares_at(size_t node) const {
    return std::span(shares).subspan(node * classes(), classes());
  }

  void validate() const;
  // `parents` are what the regression and tree read. `inputs` adds what the fences (bounds) read.
  Subset parents() const;
  Subset inputs() const;
  // The regression's logits or predicted continuous action, as sums of products of its splines.
  Linear rule() const;
  Logger with_fences(const std::vector<Fence>& more) const;
  // A pruned copy that agrees on which actions were tried where, and reads only the inputs needed.
  // It keeps the likeliest action too if some region bars every action, and so falls back on it.
  Logger guard() const;
};

struct LoggerFit {
  // Fits the logging policy: a regression on `parents`, a tree on `candidates`, bounds on `fenced`.
  LoggerFit(const Observations& seen, const Subset& parents, const Subset& candidates,
            const Subset& fenced, bool of_amounts);

  Logger logger;
  bool is_fixed = false;  // whether the logging policy was nearly deterministic
  bool has_habit = true;  // whether the logging policy was far enough from uniform to imitate
};

}  // namespace fsee
