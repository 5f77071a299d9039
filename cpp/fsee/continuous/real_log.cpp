#include "fsee/continuous/real_log.hpp"

#include <algorithm>
#include <cmath>

#include "fsee/continuous/constants.hpp"

namespace fsee {
namespace {

bool all_bounded(std::span<const double> values) {
  return std::ranges::all_of(values, [](double value) { return std::abs(value) < 1e100; });
}

}  // namespace

RealLog::RealLog(size_t features, int actions)
    : action_count_(actions), masks_({actions}), now_(features), next_(features) {
  require(features > 0, "a state needs at least one feature");
  require(actions >= 1 && actions <= continuous::kMaxActions, "there are too many actions");
}

void RealLog::require_state(std::span<const double> state) const {
  require(state.size() == now_.size() && all_bounded(state),
          "a state needs a finite number for each feature");
}

void RealLog::append(std::span<const double> states, std::span<const Code> actions,
                     std::span<const double> rewards, std::span<const double> next_states,
                     std::span<const Code> terminated) {
  const size_t added = actions.size();
  const size_t width = now_.size();
  if (added == 0) return;
  const size_t factors = steps() > 0 ? reward_factors() : rewards.size() / added;
  require(states.size() == added * width && next_states.size() == added * width &&
              terminated.size() == added && factors > 0 && rewards.size() == added * factors,
          "the parts of the transitions differ in length");
  require(all_bounded(states) && all_bounded(next_states) && all_bounded(rewards),
          "states and rewards must be finite numbers, below 1e100 in size");
  require(std::ranges::max(actions) < action_count_, "there is no such action");
  require(std::ranges::max(terminated) <= 1, "terminated must be true or false");
  for (size_t t = 0; t < added; ++t) {
    for (size_t f = 0; f < width; ++f) {
      now_[f].push_back(states[t * width + f]);
      next_[f].push_back(next_states[t * width + f]);
    }
    const auto of_step = rewards.subspan(t * factors, factors);
    totals_.push_back(sum_of(of_step));
  }
  actions_.insert(actions_.end(), actions.begin(), actions.end());
  terminated_.insert(terminated_.end(), terminated.begin(), terminated.end());
  rewards_.insert(rewards_.end(), rewards.begin(), rewards.end());
}

}  // namespace fsee
