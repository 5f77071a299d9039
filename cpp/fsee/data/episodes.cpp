#include "fsee/data/episodes.hpp"

#include <algorithm>
#include <string>

#include "fsee/data/log.hpp"

namespace fsee {
namespace {

RowList in_order(const StepRows& rows) {
  const auto key = [&](std::int64_t r) {
    return std::pair(rows.episodes[r], rows.times.empty() ? r : rows.times[r]);
  };
  RowList order = numbers_below<std::int64_t>(rows.episodes.size());
  std::ranges::stable_sort(order, {}, key);
  if (const auto tie = std::ranges::adjacent_find(order, {}, key); tie != order.end()) {
    throw std::invalid_argument("Rows " + std::to_string(tie[0]) + " and " +
                                std::to_string(tie[1]) +
                                " (counting from 0) have the same time and episode. If they are of "
                                "different units, such as stores, give the unit as the episode.");
  }
  return order;
}

}  // namespace

LinkedRows link_rows(const StepRows& rows, std::optional<bool> autoreset) {
  const size_t count = rows.episodes.size();
  require(rows.acted.size() == count && rows.terminated.size() == count &&
              rows.truncated.size() == count && rows.rewards.size() == count &&
              (rows.times.empty() || rows.times.size() == count),
          "the columns of the log differ in length");
  const RowList order = in_order(rows);  // the lambdas below take a place in `order`
  const auto ends = [&](size_t i) {
    return rows.acted[order[i]] && (rows.terminated[order[i]] || rows.truncated[order[i]]);
  };
  const auto has_next = [&](size_t i) {
    return i + 1 < count && rows.episodes[order[i]] == rows.episodes[order[i + 1]];
  };
  const auto after_end = [&](size_t i) {
    return i > 0 && ends(i - 1) && has_next(i - 1) && rows.acted[order[i]];
  };

  bool all_idle = true;
  bool any_goes_on = false;
  for (size_t i = 0; i < count; ++i) {
    if (!after_end(i)) continue;
    all_idle &= !ends(i) && rows.rewards[order[i]] == 0;
    any_goes_on |= has_next(i);
  }
  require(all_idle || autoreset != true,
          "These are not autoreset rows: some row after an episode's end has a reward or ends an "
          "episode itself.");
  LinkedRows linked{.may_be_resets = !autoreset.has_value() && all_idle && any_goes_on};
  const bool resets = all_idle && autoreset.value_or(!any_goes_on);
  const auto is_step = [&](size_t i) { return rows.acted[order[i]] && !(resets && after_end(i)); };

  for (size_t i = 0; i < count; ++i) {
    if (!is_step(i)) continue;
    const bool final_follows = has_next(i) && !is_step(i + 1);
    const bool next_known = final_follows || (has_next(i) && !ends(i));
    // Some logs put the terminated flag on the row of the final observation.
    const bool terminated = rows.terminated[order[i]] ||
                            (final_follows && rows.terminated[order[i + 1]] && !after_end(i + 1));
    linked.steps.push_back(order[i]);
    linked.following.push_back(order[next_known ? i + 1 : i]);
    linked.endings.push_back(terminated ? 1 : (next_known ? 0 : Log::kNextUnknown));
  }
  return linked;
}

}  // namespace fsee
