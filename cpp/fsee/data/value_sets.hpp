// The distinct values of each column of a table of bytes, in one pass.
#pragma once

#include <span>

#include "fsee/base/types.hpp"

namespace fsee {

// For each column, bit v is set if it holds the value v; 0 if it holds any value past 31. The
// bytes are laid column after column, or row after row.
std::vector<std::uint32_t> value_sets(std::span<const std::uint8_t> bytes, size_t columns,
                                      bool by_column);

}  // namespace fsee
