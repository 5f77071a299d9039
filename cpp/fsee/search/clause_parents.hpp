// Where the two papers meet: clauses propose features, and the superset test decides.
#pragma once

#include "fsee/base/parallel.hpp"
#include "fsee/count/link.hpp"

namespace fsee {

inline constexpr int kMostProposedFeatures = 2000;

// Trains a CS-IA Tsetlin machine on half the rows to predict the table's last column. On the other
// half, a feature must matter where the rest of one of its clauses holds, and go on mattering when
// any one other feature is added to that context. Then the halves swap. The rows must be in random
// order. A clause conditions on values, not on whole tables, so it needs far fewer rows.
std::vector<Link> propose_and_verify(const Table& table, double alpha, std::uint64_t seed,
                                     int threads, const Watch* watch = nullptr);

}  // namespace fsee
