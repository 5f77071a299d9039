#include "fsee/data/agent_log.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "fsee/data/log.hpp"

namespace fsee {
namespace {

bool all_bounded(std::span<const double> values) {
  return std::ranges::all_of(values, [](double value) { return std::abs(value) < 1e100; });
}

void drop_first(auto& items, size_t count) {
  items.erase(items.begin(),
              items.begin() + static_cast<std::ptrdiff_t>(std::min(count, items.size())));
}

}  // namespace

void NumberColumn::forget(size_t count) { drop_first(small_, count), drop_first(wide_, count); }

void NumberColumn::push_back(double value) {
  if (wide_.empty() && value >= 0 && value <= kMaxArity && static_cast<Code>(value) == value) {
    small_.push_back(static_cast<Code>(value));
    return;
  }
  if (wide_.empty()) wide_ = all(), small_ = std::vector<Code>();
  wide_.push_back(value);
}

AgentLog::AgentLog(size_t features, const std::vector<int>& parts)
    : masks_(parts), now_(features), next_(features) {
  require(features > 0 && !parts.empty(), "a state needs a feature, and an action a part");
}

void AgentLog::require_state(std::span<const double> state) const {
  require(state.size() == now_.size() && all_bounded(state),
          "a state needs a finite number for each feature");
}

void AgentLog::require_earlier(Earlier earlier) const {
  require(std::ranges::max(earlier) <= actions(), "there is no such earlier action");
}

void AgentLog::set_earlier(size_t step, Earlier earlier) {
  require_earlier(earlier);
  earlier_.resize(std::max(earlier_.size(), step + 1));
  earlier_[step] = earlier;
}

AgentLog::Earlier AgentLog::earlier_after(size_t step) const {
  Earlier earlier = earlier_[step];
  std::shift_right(earlier.begin(), earlier.end(), 1);
  earlier[0] = has_parts() ? 1 : actions_[step] + 1;
  return earlier;
}

void AgentLog::forget(size_t count) {
  Masks masks(masks_.parts());
  for (size_t t = count; t < steps(); ++t) {
    if (!masks_.at(t).empty()) masks.set(t - count, masks_.at(t));
  }
  masks_ = std::move(masks);
  for (size_t f = 0; f < now_.size(); ++f) now_[f].forget(count), next_[f].forget(count);
  drop_first(rewards_, count * reward_factors());
  drop_first(actions_, count * masks_.parts().size());
  drop_first(earlier_, count), drop_first(totals_, count), drop_first(endings_, count);
}

AgentLog AgentLog::with_lags(int lags) const {
  AgentLog wider = *this;
  for (int lag = 0; lag < lags; ++lag) {
    NumberColumn& now = wider.now_.emplace_back();
    NumberColumn& next = wider.next_.emplace_back();
    for (size_t t = 0; t < steps(); ++t)
      now.push_back(earlier(t)[lag]), next.push_back(earlier_after(t)[lag]);
  }
  return wider;
}

AgentLog AgentLog::with_differences(const std::vector<Subset>& pairs) const {
  AgentLog wider = *this;
  for (auto* columns : {&wider.now_, &wider.next_}) {
    for (const Subset& pair : pairs) {
      NumberColumn difference;
      for (size_t t = 0; t < steps(); ++t)
        difference.push_back((*columns)[pair[1]][t] - (*columns)[pair[0]][t]);
      columns->push_back(std::move(difference));
    }
  }
  return wider;
}

void AgentLog::append(std::span<const double> states, std::span<const Code> actions,
                      std::span<const double> rewards, std::span<const double> next_states,
                      std::span<const Code> endings) {
  const size_t added = endings.size();
  const size_t width = now_.size();
  const std::vector<int>& parts = masks_.parts();
  if (added == 0) return;
  const size_t factors = steps() > 0 ? reward_factors() : rewards.size() / added;
  require(states.size() == added * width && next_states.size() == added * width &&
              actions.size() == added * parts.size() && factors > 0 &&
              rewards.size() == added * factors,
          "the parts of the transitions differ in length");
  require(all_bounded(states) && all_bounded(next_states) && all_bounded(rewards),
          "states and rewards must be finite numbers, below 1e100 in size");
  for (size_t i = 0; i < actions.size(); ++i)
    require(actions[i] < parts[i % parts.size()], "there is no such action");
  require(std::ranges::max(endings) <= Log::kNextUnknown, "terminated must be true or false");
  for (size_t t = 0; t < added; ++t) {
    for (size_t f = 0; f < width; ++f) {
      now_[f].push_back(states[t * width + f]);
      next_[f].push_back(next_states[t * width + f]);
    }
    totals_.push_back(sum_of(rewards.subspan(t * factors, factors)));
  }
  actions_.insert(actions_.end(), actions.begin(), actions.end());
  endings_.insert(endings_.end(), endings.begin(), endings.end());
  rewards_.insert(rewards_.end(), rewards.begin(), rewards.end());
  for (size_t t = earlier_.size(); t < steps(); ++t) {
    bool follows = t > 0 && endings_[t - 1] == 0;
    for (size_t f = 0; follows && f < width; ++f) follows = now_[f][t] == next_[f][t - 1];
    earlier_.push_back(follows ? earlier_after(t - 1) : Earlier{});
  }
}

}  // namespace fsee
