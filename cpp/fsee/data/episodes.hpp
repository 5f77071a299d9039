// Which rows of a log are steps, and which row follows each, so that no step crosses a reset.
#pragma once

#include <optional>
#include <span>

#include "fsee/base/types.hpp"

namespace fsee {

using RowList = std::vector<std::int64_t>;

// A log with one row a step. A row without an action holds its episode's final observation.
struct StepRows {
  std::span<const std::int64_t> episodes;
  std::span<const std::int64_t> times;  // empty if each episode's rows are in order
  std::span<const bool> acted, terminated, truncated;
  std::span<const double> rewards;
};

struct LinkedRows {
  RowList steps;
  RowList following;           // the row of each step's next state, or its own row if unknown
  std::vector<Code> endings;   // by step: 0 goes on, 1 terminated, or `Log::kNextUnknown`
  bool may_be_resets = false;  // rows after episode ends look like autoresets, but were kept
};

// With `autoreset`, the row after an episode's end holds only the final observation. If unset, it
// is assumed when every such row has no reward, ends nothing and has no row after it.
LinkedRows link_rows(const StepRows& rows, std::optional<bool> autoreset);

}  // namespace fsee
