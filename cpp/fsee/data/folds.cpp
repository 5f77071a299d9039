#include "fsee/data/folds.hpp"

#include <algorithm>

namespace fsee {

std::vector<std::vector<Row>> deal_folds(std::span<const Row> rows, const FoldDesign& design,
                                         Random random) {
  const auto unit_of = [&](Row r) { return design.groups.empty() ? r : design.groups[r]; };
  const size_t units =
      design.groups.empty() ? design.strata.codes.size() : std::ranges::max(design.groups) + 1;
  std::vector<std::vector<Row>> folds(design.folds);
  if (design.in_order) {
    // A sample thins each stratum evenly, so that it holds every part of every group.
    const Subsample sample = design.subsample.value_or(Subsample{rows.size()});
    std::vector<size_t> counts(design.strata.classes);
    for (const Row r : rows) ++counts[design.strata.codes[r]];
    const bool equalises = sample.equal_strata && rows.size() > sample.rows;
    std::vector<size_t> seen(counts.size());
    for (const Row r : rows) {
      const Code stratum = design.strata.codes[r];
      const size_t among = equalises ? counts[stratum] * counts.size() : rows.size();
      if (seen[stratum]++ * sample.rows % among < sample.rows)
        folds[unit_of(r) * design.folds / units].push_back(r);
    }
    std::ranges::stable_sort(folds, {}, &std::vector<Row>::empty);
    return folds;
  }
  std::vector<Row> sizes(units);  // the rows in each group, or 1 if ungrouped
  std::vector<std::vector<Row>> strata(design.strata.classes);
  for (const Row r : rows) {
    if (sizes[unit_of(r)]++ == 0) strata[design.strata.codes[r]].push_back(unit_of(r));
  }
  // Rare strata go first, so that any quota which they cannot fill passes to the common ones.
  if (design.subsample) std::ranges::stable_sort(strata, {}, &std::vector<Row>::size);
  const Subsample sample = design.subsample.value_or(Subsample{rows.size()});
  const size_t fewest = std::max(design.folds, sample.fewest_units / strata.size());
  const auto wanted = static_cast<double>(sample.rows);

  std::vector<Row> fold_of(sizes.size(), design.folds);  // by group, or by row if ungrouped
  double room = wanted;
  for (size_t s = 0, dealt = 0; s < strata.size(); ++s) {
    random.shuffle(std::span(strata[s]));
    const double size = sum_of(strata[s], [&](Row unit) { return sizes[unit]; });
    const double quota = sample.equal_strata ? room / static_cast<double>(strata.size() - s)
                                             : size * wanted / static_cast<double>(rows.size());
    double taken = 0;
    for (size_t i = 0; i < strata[s].size(); ++i) {
      if (rows.size() > sample.rows && taken >= quota && i >= fewest) break;
      fold_of[strata[s][i]] = dealt++ % design.folds;
      taken += sizes[strata[s][i]];
    }
    room -= taken;
  }
  for (const Row r : rows) {
    if (const Row fold = fold_of[unit_of(r)]; fold < design.folds) folds[fold].push_back(r);
  }
  return folds;
}

}  // namespace fsee
