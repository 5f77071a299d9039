#include "fsee/structure/parents.hpp"

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"

namespace fsee {

std::vector<Parent> prune(const Table& table, const Partition& rows, Subset features, double bar) {
  while (!features.empty()) {
    std::vector<Parent> parents;
    Parent weakest{-1, {.log_p = -INFINITY}};
    for (const int feature : features) {
      checkpoint();
      const Partition others = rows.given(table, without(features, {feature}));
      parents.push_back({feature, significance(table, others, {feature})});
      if (parents.back().test.log_p >= weakest.test.log_p) weakest = parents.back();
    }
    if (weakest.test.log_p <= bar) return parents;
    std::erase(features, weakest.feature);
  }
  return {};
}

}  // namespace fsee
