#include "fsee/terms/sample.hpp"

#include "fsee/base/indexing.hpp"

namespace fsee {

Sample::Sample(const Table& whole, const Target& all, std::span<const Row> rows)
    : Sample(whole, all, rows, first_features(whole.features())) {}

Sample::Sample(const Table& whole, const Target& all, std::span<const Row> rows,
               const Subset& features)
    : table(Table::of_columns(
          mapped(features, [&](int f) { return gathered(whole.column(f), rows); }),
          gathered(whole.arities(), features))),
      codes_(gathered(all.outcome.codes, rows)) {
  for (int place = 0; place < std::ssize(features); ++place) {
    if (const auto levels = whole.levels(features[place]); !levels.empty())
      table.keep_levels(place, {levels.begin(), levels.end()});
    if (const auto real = whole.values(features[place]))
      table.keep_values(place, Strided<double>::of(values_.emplace_back(gathered(*real, rows))));
  }
  target = {{codes_, all.outcome.classes}, {}, all.real};
  if (!all.values.empty()) target.values = values_.emplace_back(gathered(all.values, rows));
  if (all.relation != nullptr) target.relation = &(relation_ = all.relation->taken(rows));
}

}  // namespace fsee
