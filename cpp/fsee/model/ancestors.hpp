// The ancestors of some features in a dependency graph.
#pragma once

#include <functional>

#include "fsee/base/types.hpp"

namespace fsee {

// Returns a feature's parents, in any order and perhaps with repeats.
using ParentsOf = std::function<std::vector<int>(int feature)>;

// `roots` and their ancestors, each once, breadth first. `parents_of` is called once for each
// feature, in the order returned.
std::vector<int> ancestors_nearest_first(const std::vector<int>& roots,
                                         const ParentsOf& parents_of);

// `roots` and their ancestors, ascending.
Subset sorted_ancestors(const std::vector<int>& roots, const ParentsOf& parents_of);

}  // namespace fsee
