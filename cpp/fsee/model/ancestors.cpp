#include "fsee/model/ancestors.hpp"

#include <unordered_set>

namespace fsee {

std::vector<int> ancestors_nearest_first(const std::vector<int>& roots,
                                         const ParentsOf& parents_of) {
  std::vector<int> queue;
  std::unordered_set<int> seen;
  const auto enqueue = [&](const std::vector<int>& features) {
    for (const int feature : features) {
      if (seen.insert(feature).second) queue.push_back(feature);
    }
  };
  enqueue(roots);
  for (size_t next = 0; next < queue.size();) enqueue(parents_of(queue[next++]));
  return queue;
}

Subset sorted_ancestors(const std::vector<int>& roots, const ParentsOf& parents_of) {
  return sorted(ancestors_nearest_first(roots, parents_of));
}

}  // namespace fsee
