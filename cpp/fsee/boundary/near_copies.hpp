// Dropped columns that hold nearly what a kept one does. With few rows, either may be the one kept.
#pragma once

#include <map>

#include "fsee/terms/variable.hpp"

namespace fsee {

// For the kept columns that have any, closest first.
std::map<int, Subset> near_copies(const Table& table, const Variables& variables,
                                  const Subset& kept, const Subset& dropped);

}  // namespace fsee
