#include "fsee/fs_ee/superset_test.hpp"

#include <algorithm>
#include <map>

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"

namespace fsee {
namespace {

std::map<Code, double> frequencies(const Partition& partition, size_t cell) {
  std::map<Code, double> shares;
  for (Row g = partition.first_group(cell); g < partition.cells()[cell].end; ++g) {
    shares[partition.groups()[g].outcome] =
        static_cast<double>(partition.group_size(g)) / partition.cell_size(cell);
  }
  return shares;
}

// FS-EE's literal test: refutes if a well-visited cell of a superset predicts over epsilon away.
std::optional<Link> refute_literally(const Table& table, const Partition& given,
                                     const Subset& others, size_t added,
                                     const SupersetSettings& settings) {
  for (const Subset& extra : subsets_of(others, added)) {
    checkpoint();
    const Partition refined = given.refined(table, extra);
    for (size_t c = 0; c < refined.cells().size(); ++c) {
      if (refined.cell_size(c) < settings.literal_rows) continue;
      auto fine = frequencies(refined, c);
      for (const auto& [outcome, share] : frequencies(given, refined.cells()[c].stratum)) {
        if (std::abs(share - fine[outcome]) <= settings.epsilon) continue;
        return Link::of(extra, significance(refined));
      }
    }
  }
  return std::nullopt;
}

// The `added` features to test first: the `strongest` predictors among `others`, then any others.
Subset likely_refuters(const Subset& strongest, const Subset& others, size_t added) {
  Subset likely = common(strongest, others);
  if (likely.empty()) return {};
  for (size_t i = 0; likely.size() < added; ++i) likely = joined(likely, {others[i]});
  return likely;
}

}  // namespace

std::vector<std::optional<Link>> superset_test(const Table& table, const Partition& rows,
                                               const std::vector<Subset>& parent_sets,
                                               const Subset& features,
                                               const SupersetSettings& settings) {
  std::vector<std::optional<Link>> refutations(parent_sets.size());
  if (parent_sets.empty() || rows.groups().size() < 2) return refutations;
  const auto k = static_cast<int>(parent_sets.front().size());
  require(k >= 1 && k <= kMaxOrder, "the order must be from 1 to 16");
  const ErrorBudget budget{settings.alpha};
  const auto best =
      refute(table, rows, features,
             {.order = k, .bar = budget.bar(features.size(), k, k), .threads = settings.threads});
  const Subset strongest = best ? best->features() : Subset{};

  parallel_for(parent_sets.size(), settings.threads, [&](size_t i, int) {
    const Subset others = without(features, parent_sets[i]);
    const int added = std::min(k, static_cast<int>(others.size()));
    if (added == 0) return;
    const Partition given = rows.given(table, parent_sets[i]);
    const auto found = settings.literal_rows > 0
                           ? refute_literally(table, given, others, added, settings)
                           : refute(table, given, others,
                                    {.order = added,
                                     .bar = budget.bar(others.size(), added, added),
                                     .likely = likely_refuters(strongest, others, added)});
    if (!found) return;
    refutations[i] = Link::of(joined(found->features(), parent_sets[i]),
                              {found->statistic, found->expected, found->log_p});
  });
  return refutations;
}

}  // namespace fsee
