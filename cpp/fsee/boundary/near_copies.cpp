#include "fsee/boundary/near_copies.hpp"

#include "fsee/base/parallel.hpp"
#include "fsee/boundary/constants.hpp"
#include "fsee/count/partition.hpp"
#include "fsee/search/constants.hpp"
#include "fsee/terms/correlation.hpp"
#include "fsee/terms/response.hpp"

namespace fsee {
namespace {

using namespace boundary;

bool is_labels(const Variable& variable) { return !variable.ordered() && variable.values() > 2; }

// Mutual information over the larger entropy; 0 if it is low, or inflated by mostly unique values.
double shared_entropy(const Partition& first, Outcome second) {
  if (first.groups().size() * 2 > first.rows().size()) return 0;
  const Loss entropy = first.loss();
  const Loss shared = entropy - first.loss_with(second);
  if (nats(shared) <= kCopyEntropyShare * nats(entropy)) return 0;
  return nats(shared) / nats(std::max(entropy, Partition(second, first.rows()).loss()));
}

}  // namespace

std::map<int, Subset> near_copies(const Table& table, const Variables& variables,
                                  const Subset& kept, const Subset& dropped) {
  const auto rows = rows_up_to(table.rows(), search::kCorrelationRows);
  const Matrix correlations = rank_correlations(variables, dropped, kept, rows);
  std::map<int, Subset> copies;
  for (size_t k = 0; k < kept.size(); ++k) {
    checkpoint();
    const Variable& variable = variables[kept[k]];
    const Partition by_code(table.outcome(kept[k]), rows);
    std::multimap<double, int, std::greater<>> close;
    for (size_t d = 0; d < dropped.size(); ++d) {
      const Variable& other = variables[dropped[d]];
      const bool by_entropy =
          !variable.real() && !other.real() && (is_labels(variable) || is_labels(other));
      const double closeness = by_entropy ? shared_entropy(by_code, table.outcome(dropped[d]))
                                          : std::abs(correlations[d][k]);
      if (closeness >= (by_entropy ? kCopyEntropyShare : kCopyCorrelation))
        close.emplace(closeness, dropped[d]);
    }
    for (const auto& [closeness, feature] : close) copies[kept[k]].push_back(feature);
  }
  return copies;
}

}  // namespace fsee
