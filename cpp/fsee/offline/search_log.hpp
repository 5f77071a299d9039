// The necessary state from a fixed log.
#pragma once

#include "fsee/network/network.hpp"

namespace fsee {

// AutoFSEE's search. Where a feature has too many parents for a table, Tsetlin
// clauses propose them and the superset test verifies them.
Network search_log(const Log& log, double work, int max_order, std::uint64_t seed, int threads);

}  // namespace fsee
