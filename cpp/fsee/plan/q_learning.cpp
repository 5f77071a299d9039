#include "fsee/plan/q_learning.hpp"

#include <algorithm>

#include "fsee/base/parallel.hpp"

namespace fsee {

void QTable::catch_up() {
  constexpr size_t kStepsACheck = 4096;
  std::vector<Code> state(log_.features());
  for (size_t done = 1; learned_ < log_.steps(); ++learned_, ++done) {
    if (done % kStepsACheck == 0) checkpoint();
    log_.read_next_state(learned_, state);
    const double future = log_.continues(learned_) ? std::ranges::max(action_values(state)) : 0;
    log_.read_state(learned_, state);
    auto& row = rows_.try_emplace({state.begin(), state.end()}, log_.actions()).first->second;
    double& value = row[log_.action(learned_)];
    value += learning_rate_ * (log_.total_rewards()[learned_] + discount_ * future - value);
  }
}

std::vector<double> QTable::action_values(std::span<const Code> state) const {
  const auto row = rows_.find({state.begin(), state.end()});
  return row == rows_.end() ? std::vector<double>(log_.actions()) : row->second;
}

}  // namespace fsee
