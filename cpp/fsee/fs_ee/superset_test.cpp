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

// Most wrong parent sets fall to the features that predict best, which saves them a sweep.
std::optional<Link> refute(const Table& table, const Partition& given, const Subset& others,
                           size_t added, const Subset& strongest, double alpha) {
  const double bar = std::log(alpha / choose(others.size(), added));
  if (best_possible_log_p(2 * nats(given.loss())) > bar) return std::nullopt;

  Subset extra = common(strongest, others);
  if (!extra.empty() && extra.size() <= added) {
    for (size_t i = 0; extra.size() < added; ++i) extra = joined(extra, {others[i]});
    const Significance test = significance(table, given, extra);
    if (test.log_p <= bar) return Link::of(extra, test);
  }
  const auto best =
      sweep(table, given, others, {.order = static_cast<int>(added), .max_log_p = bar});
  return best.empty() ? std::nullopt : std::optional(best.front());
}

}  // namespace

std::vector<std::optional<Link>> superset_test(const Table& table, const Partition& rows,
                                               const std::vector<Subset>& parent_sets,
                                               const Subset& features,
                                               const SupersetSettings& settings) {
  std::vector<std::optional<Link>> refutations(parent_sets.size());
  if (parent_sets.empty() || rows.groups().size() < 2) return refutations;
  const size_t k = parent_sets.front().size();
  const auto best = sweep(table, rows, features,
                          {.order = static_cast<int>(k),
                           .max_log_p = std::log(settings.alpha / choose(features.size(), k)),
                           .threads = settings.threads});
  const Subset strongest = best.empty() ? Subset{} : best.front().features();

  parallel_for(parent_sets.size(), settings.threads, [&](size_t i, int) {
    const Subset others = without(features, parent_sets[i]);
    const size_t added = std::min(k, others.size());
    if (added == 0) return;
    const Partition given = rows.given(table, parent_sets[i]);
    auto& found = refutations[i];
    found = settings.literal_rows > 0
                ? refute_literally(table, given, others, added, settings)
                : refute(table, given, others, added, strongest, settings.alpha);
    if (found)
      found = Link::of(joined(found->features(), parent_sets[i]),
                       {found->statistic, found->expected, found->log_p});
  });
  return refutations;
}

}  // namespace fsee
