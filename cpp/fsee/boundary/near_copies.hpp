// Finds dropped columns that nearly copy a kept one. With few rows, either might have been kept.
#pragma once

#include <map>

#include "fsee/terms/variable.hpp"

namespace fsee {

// Maps each kept column that has near-copies among `dropped` to those columns, closest first.
std::map<int, Subset> near_copies(const Table& table, const Variables& variables,
                                  const Subset& kept, const Subset& dropped);

}  // namespace fsee
