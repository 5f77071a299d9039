// Finds the distinct values of each column of a table of bytes.
#pragma once

#include <span>

#include "fsee/base/types.hpp"

namespace fsee {

// A mask for each column, with bit v set if the value v occurs; 0 if any value is past 31. The
// bytes are laid column after column if `by_column`, else row after row.
std::vector<std::uint32_t> value_sets(std::span<const std::uint8_t> bytes, size_t columns,
                                      bool by_column);

}  // namespace fsee
