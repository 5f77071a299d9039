// FS-EE's superset test: a true parent set predicts as well as any of its supersets.
#pragma once

#include "fsee/search/refute.hpp"

namespace fsee {

struct SupersetSettings {
  double alpha = 0.01;  // the chance of refuting a true parent set, over all its supersets
  // If positive, the paper's literal rule replaces the G test: a superset refutes when one of its
  // cells has this many rows and predicts more than `epsilon` away from the parent set.
  Row literal_rows = 0;
  double epsilon = 0.1;
  int threads = 1;
};

// A superset of `parents` that refutes it, if there is one, as in `superset_test`. The features of
// `suspects` are added first, which spares the search if they refute it.
std::optional<Link> refute_parents(const Table& table, const Partition& rows, const Subset& parents,
                                   const Subset& features, const Subset& suspects,
                                   const SupersetSettings& settings);

// For each of the distinct parent sets, all of one size k, a superset of size 2k that refutes it,
// if there is one. Supersets are drawn from `features`, so are smaller if those are few. A link's
// `features()` are the whole superset, and its statistic tests the added features.
std::vector<std::optional<Link>> superset_test(const Table& table, const Partition& rows,
                                               const std::vector<Subset>& parent_sets,
                                               const Subset& features,
                                               const SupersetSettings& settings);

}  // namespace fsee
