#include "fsee/related/units.hpp"

#include <bit>

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"
#include "fsee/base/random.hpp"
#include "fsee/data/ranks.hpp"
#include "fsee/related/constants.hpp"

namespace fsee {
namespace {

using namespace related;

// Pairs of `rows` with one value of `key`. The control has the next value or, for labels, any.
// Nothing if no two are equal, and no pairs if too few are.
std::optional<std::vector<Trio>> ties_among(const Compared& key, std::vector<Row> rows) {
  Random random(0);
  random.shuffle(std::span(rows));
  const Ranking ranking(mapped(rows, [&](Row row) { return key[row]; }));
  if (ranking.runs() == ranking.rows.size()) return std::nullopt;
  std::vector<Trio> trios;
  for (size_t i = 0; i < ranking.runs(); ++i) {
    const auto run = ranking.run(i);
    if (run.size() * kFewestUnits > rows.size()) continue;
    const auto others =
        key.is_ordered() && ranking.runs() > 1 ? ranking.run(i > 0 ? i - 1 : 1) : ranking.rows;
    for (size_t k = 1; k < run.size(); k += 2)
      trios.push_back({rows[run[k - 1]], rows[run[k]], rows[others[random.below(others.size())]]});
  }
  random.shuffle(std::span(trios));
  trios.resize(trios.size() * kFewestUnits * 2 < rows.size() ? 0
                                                             : std::min(trios.size(), kMostTies));
  return trios;
}

// A sample of rows would part small units, so where that has few ties, values are sampled instead.
std::vector<Trio> ties_of(const Compared& key, size_t rows) {
  const auto sampled = ties_among(key, rows_up_to(rows, kSampledRows));
  std::vector<Trio> trios = sampled.value_or(std::vector<Trio>());
  if (rows <= kSampledRows || trios.size() == kMostTies || (!sampled && rows <= kScannedRows))
    return trios;
  const double share =
      std::max(static_cast<double>(kSampledRows) / static_cast<double>(rows), 1.0 / 64);
  std::vector<Row> sample;
  for (Row row = 0; row < rows; ++row) {
    if (Random(std::bit_cast<std::uint64_t>(key[row])).uniform() < share) sample.push_back(row);
  }
  return std::ranges::max(trios, ties_among(key, std::move(sample)).value_or(trios), {},
                          &std::vector<Trio>::size);
}

// What `column` shares within ties. Exact equality shows more, unless it just follows the key.
double shared_by(const Compared& column, std::span<const Trio> trios) {
  const auto agree = [&](Trio trio) { return column.same(trio.row, trio.near); };
  const Likeness near = column.likeness(trios);
  const Likeness exact = column.is_real() && near.far_share > 0.5 &&
                                 std::cmp_greater(std::ranges::count_if(trios, agree), kFewestUnits)
                             ? column.likeness(trios, true)
                             : Likeness();
  return std::max(near.is_clear() && near.share > kFaintLikeness ? near.share : 0,
                  exact.is_clear() ? exact.share : 0);
}

struct Key {
  Subset columns;
  std::vector<Trio> trios;
  double likeness = 0;  // the sum over the other columns
  double rank = 0;      // higher for a likelier key; 0 if its ties suggest no units
};

class KeySearch {
 public:
  KeySearch(const Table& table, const Target& target, const Subset& features)
      : table_(table),
        target_(target),
        features_(gathered(features, rows_up_to(features.size(), kWatchedColumns / 3))) {}

  // The key that starts from `feature`.
  Key from(int feature) const {
    checkpoint();
    const Compared column(table_, feature);
    if (!column.is_real() && std::cmp_less(table_.arity(feature), kFewestUnits)) return {};
    Key key{{feature}, ties_of(column, table_.rows())};
    if (key.trios.empty()) return {};
    const auto shares =
        mapped(features_, [&](int f) { return f == feature ? 0 : shared(f, key.trios); });
    key.likeness = sum_of(shares);
    if (column.is_ordered()) narrow(key, shares);
    // A fraction is no code for a cause, so it suggests units even if only the target is alike.
    const bool is_fraction = std::ranges::any_of(
        key.trios, [&](Trio trio) { return column[trio.row] != std::floor(column[trio.row]); });
    const double of_target = shared_by(target_, key.trios);
    // Among many columns a few faint likenesses are luck, so they must add up to two traits.
    const bool has_trait = std::ranges::max(shares) >= kUnitLikeness || key.columns.size() > 1;
    const bool suggests = has_trait || key.likeness >= 2 * kUnitLikeness ||
                          (is_fraction && target_.likeness(key.trios).errors > kLoneLikenessErrors);
    // Of keys that mark the same units, one of labels is the likeliest to be their name.
    key.rank = suggests ? key.likeness + of_target + (column.is_ordered() ? 0 : 0.5) : 0;
    return key;
  }

  // Values that are missing, or that a third of the rows have, mark no unit. There is no kind if
  // the units are only the few values of an ordinary column.
  std::pair<Chains, std::optional<Kinship::Kind>> units_of(const Key& key,
                                                           std::span<const Row> order) const {
    const auto columns = mapped(key.columns, [&](int f) { return Compared(table_, f); });
    std::vector<Row> units = first_alike(columns, table_.rows());
    std::vector<size_t> sizes(units.size());
    for (const Row unit : units) ++sizes[unit];
    bool is_whole = true;
    Average size;  // of the values, counting each once
    for (Row row = 0; row < units.size(); ++row) {
      const double value = columns[0][row];
      if (units[row] == row) size.add(static_cast<double>(sizes[row]));
      if (std::isnan(value) || 3 * sizes[units[row]] > units.size()) units[row] = row;
      is_whole = is_whole && !(value > std::floor(value));
    }
    Chains chains = Chains::of_units(units, order);
    const bool are_small = size.mean() <= std::min(kMostVisits, size.count / 2);
    const bool has_traits = key.likeness >= kUnitLikeness;
    if ((is_whole && size.count < kFewestBatches) || (!has_traits && !are_small))
      return {std::move(chains), std::nullopt};
    const auto agree = [&](Trio trio) { return target_.same(trio.row, trio.near); };
    // Labels are given up as predictors only if they have at least two traits, as a subject has.
    const bool may_name = columns[0].is_ordered() || key.likeness >= 2 * kUnitLikeness;
    const bool are_subjects = may_name && (are_small || !is_whole || columns.size() > 1 ||
                                           std::ranges::all_of(key.trios, agree));
    return {std::move(chains), are_subjects ? Kinship::Kind::kSubjects : Kinship::Kind::kBatches};
  }

 private:
  double shared(int feature, std::span<const Trio> trios) const {
    return shared_by(Compared(table_, feature), trios);
  }

  // A coarse trait, such as an age, ties other subjects too. So a column joins the key if the rest
  // is alike only in the ties that it shares.
  void narrow(Key& key, std::span<const double> shares) const {
    const auto share = [&](int place) { return shares[place]; };
    const Subset alike = gathered(
        features_, highest_by(filtered(first_features(shares.size()), share), share, kFewestUnits));
    for (const int feature : alike) {
      const Compared column(table_, feature);
      const auto agree = [&](Trio trio) { return column.same(trio.row, trio.near); };
      const Subset rest = without(sorted(alike), joined(key.columns, {feature}));
      std::vector<Trio> narrower = filtered(key.trios, agree);
      const std::vector<Trio> parted = filtered(key.trios, std::not_fn(agree));
      const double likeness = sum_of(rest, [&](int f) { return shared(f, narrower); });
      const double of_parted = sum_of(rest, [&](int f) {
        return std::max(Compared(table_, f).likeness(parted, true).share,
                        Compared(table_, f).likeness(parted).share);
      });
      if (!parted.empty() && likeness >= kUnitLikeness && of_parted < likeness / 4 &&
          is_fine(column, narrower))
        key = {joined(key.columns, {feature}), std::move(narrower),
               std::max(likeness, key.likeness)};
    }
  }

  // Whether `column` seldom ties by chance. One that often does would part a unit's rows at random.
  static bool is_fine(const Compared& column, std::span<const Trio> trios) {
    const auto agree = [&](Trio trio) { return column.same(trio.row, trio.far); };
    return kFewestUnits * static_cast<size_t>(std::ranges::count_if(trios, agree)) < trios.size();
  }

  const Table& table_;
  Compared target_;
  Subset features_;  // a sample of those that may be alike in a unit
};

}  // namespace

std::vector<Kinship> possible_units(const Table& table, const Target& target,
                                    const Subset& features, std::span<const Row> order) {
  const KeySearch search(table, target, features);
  const auto keys = filtered(mapped(features, [&](int f) { return search.from(f); }),
                             [](const Key& key) { return key.rank > 0; });
  std::vector<Kinship> found;
  std::vector<std::vector<Row>> tried;  // for each key, each row's unit
  for (const Key& key : highest_by(keys, &Key::rank)) {
    const auto holds_most_ties = [&](const std::vector<Row>& units) {
      const auto is_held = [&](Trio trio) { return units[trio.row] == units[trio.near]; };
      return 2 * std::ranges::count_if(key.trios, is_held) > std::ssize(key.trios);
    };
    if (std::ranges::any_of(tried, holds_most_ties)) continue;
    auto [chains, kind] = search.units_of(key, order);
    tried.push_back(chains.numbers());
    if (kind) found.push_back({*kind, std::move(chains), key.columns});
    if (found.size() == kMostKeys || tried.size() == kFewestUnits) break;
  }
  return found;
}

Subset names_of(const Table& table, const Subset& features, const Chains& subjects) {
  return filtered(features, [&](int feature) {
    const Compared column(table, feature);
    const auto labels = static_cast<size_t>(table.arity(feature));
    if (column.is_ordered() || labels < kFewestUnits || 2 * labels <= subjects.count())
      return false;
    size_t changes = 0;
    for (size_t number = 0; number < subjects.count(); ++number) {
      const auto rows = subjects.chain(number);
      changes += column.same(rows.front(), rows.back()) ? 0 : 1;
    }
    return 4 * changes < subjects.count();
  });
}

}  // namespace fsee
