// Small logs and hand-written networks, for the tests of models, bonuses and agents.
#pragma once

#include <algorithm>

#include "fsee/base/indexing.hpp"
#include "fsee/base/random.hpp"
#include "fsee/network/network.hpp"

namespace fsee {

using State = std::vector<Code>;

inline void append_step(Log& log, const State& state, int action, double reward, const State& next,
                        Code ended = 0) {
  const auto code = static_cast<Code>(action);
  log.append(state, {&code, 1}, {&reward, 1}, next, {&ended, 1});
}

// Appends the steps of `from` that `log` lacks, up to `steps`.
inline void extend(Log& log, const Log& from, size_t steps) {
  State state(from.features());
  State next(from.features());
  for (size_t t = log.steps(); t < steps; ++t) {
    from.read_state(t, state);
    from.read_next_state(t, next);
    append_step(log, state, from.action(t), from.total_rewards()[t], next, from.endings()[t]);
  }
}

inline std::vector<Link> links_to(const Subset& features, double log_p = -50) {
  std::vector<Link> links;
  for (const int feature : features) links.push_back({.feature = feature, .log_p = log_p});
  return links;
}

// A table of its own for each action.
inline Conditional by_action(int actions, const Subset& parents) {
  Conditional conditional;
  for (int a = 0; a < actions; ++a) conditional.groups.push_back({{a}, links_to(parents)});
  return conditional;
}

inline int best_action(const std::vector<double>& values) {
  return static_cast<int>(std::ranges::max_element(values) - values.begin());
}

}  // namespace fsee
