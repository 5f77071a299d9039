#include "fsee/data/log.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>

#include "fsee/base/indexing.hpp"

namespace fsee {
namespace {

// Each action gets an indicator column if there are at most this many. It lets a search single out
// the action cheaply, but is one more column to search. Two actions need only the action column.
constexpr int kMaxActionFlags = 64;

std::vector<int> table_arities(std::vector<int> arities, int actions) {
  arities.push_back(actions);
  if (actions > 2 && actions <= kMaxActionFlags) arities.insert(arities.end(), actions, 2);
  return arities;
}

}  // namespace

Log::Log(std::vector<int> arities, int actions)
    : arities_(std::move(arities)),
      observed_(features()),
      table_(table_arities(arities_, actions)),
      masks_({actions}),
      next_(arities_.size()) {
  require(!arities_.empty(), "a state needs at least one feature");
}

Log Log::with_parts(std::vector<int> arities, const std::vector<int>& parts) {
  require(!arities.empty() && !parts.empty(), "a state needs a feature, and an action a part");
  const auto observed = static_cast<int>(arities.size());
  arities.insert(arities.end(), parts.begin(), parts.end());
  arities.push_back(2);
  Log log(std::move(arities), 1);
  log.observed_ = observed;
  log.masks_ = Masks(parts);
  return log;
}

void Log::reserve(size_t steps) {
  table_.reserve(steps);
  for (auto& column : next_) column.reserve(steps);
}

void Log::append(std::span<const Code> states, std::span<const Code> actions,
                 std::span<const double> rewards, std::span<const Code> next_states,
                 std::span<const Code> terminated) {
  const size_t parts = masks_.parts().size();
  const size_t added = actions.size() / parts;
  const size_t width = observed_;
  if (actions.empty()) return;
  require(actions.size() == added * parts && states.size() == added * width &&
              next_states.size() == added * width && terminated.size() == added &&
              !rewards.empty() && rewards.size() % added == 0,
          "the parts of the transitions differ in length");
  const size_t factors = rewards.size() / added;
  if (steps() > 0 && factors != rewards_.size()) {
    throw std::invalid_argument("the reward has " + std::to_string(factors) +
                                " factors, but earlier rewards had " +
                                std::to_string(rewards_.size()));
  }
  for (const double reward : rewards) {
    require(std::abs(reward) < 1e100, "the reward must be a finite number, below 1e100 in size");
  }
  std::vector<Code> rows(added * table_.features());
  for (size_t t = 0; t < added; ++t) {
    require(terminated[t] <= kNextUnknown, "terminated must be true or false");
    require_state(next_states.subspan(t * width, width), std::span(arities_).first(width));
    const auto row = std::span(rows).subspan(t * table_.features(), table_.features());
    std::copy_n(&states[t * width], width, row.begin());
    const auto action = actions.subspan(t * parts, parts);
    if (has_parts()) {
      std::ranges::copy(action, &row[width]);
      row[width + parts] = static_cast<Code>(std::ranges::max(action) > 0);
    } else {
      write_action(action[0], row);
    }
  }
  table_.append(rows);

  constexpr size_t kTileRows = 128;  // rows transposed at a time, to stay in the cache
  for (size_t first = 0; first < added; first += kTileRows) {
    for (size_t f = 0; f < width; ++f) {
      for (size_t t = first; t < std::min(added, first + kTileRows); ++t)
        next_[f].push_back(next_states[t * width + f]);
    }
  }
  for (size_t f = width; f < next_.size(); ++f) next_[f].resize(steps());
  rewards_.resize(factors);
  for (size_t t = 0; t < added; ++t) {
    for (size_t k = 0; k < factors; ++k) rewards_[k].push_back(rewards[t * factors + k]);
    totals_.push_back(std::accumulate(&rewards[t * factors], &rewards[t * factors] + factors, 0.0));
    endings_.push_back(terminated[t]);
    terminated_.push_back(static_cast<Code>(terminated[t] == 1));
    ever_terminated_ |= terminated[t] == 1;
  }
}

void Log::write_action(int action, std::span<Code> row) const {
  row[action_column()] = static_cast<Code>(action);
  const auto flags = row.subspan(action_column() + 1);
  for (int a = 0; a < std::ssize(flags); ++a) flags[a] = static_cast<Code>(a == action);
}

void Log::read_state(size_t step, std::span<Code> state) const {
  for (int f = 0; f < features(); ++f) state[f] = table_.column(f)[step];
}

void Log::read_next_state(size_t step, std::span<Code> state) const {
  for (int f = 0; f < features(); ++f) state[f] = next_[f][step];
}

std::vector<std::vector<Row>> Log::steps_by_action(bool continuing_only) const {
  std::vector<std::vector<Row>> by_action(actions());
  for (Row t = 0; t < steps(); ++t) {
    if (!continuing_only || continues(t)) by_action[action(t)].push_back(t);
  }
  return by_action;
}

}  // namespace fsee
