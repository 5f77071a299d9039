#include "fsee/related/find_relation.hpp"

#include "fsee/base/indexing.hpp"
#include "fsee/related/clumps.hpp"
#include "fsee/related/constants.hpp"
#include "fsee/related/order.hpp"
#include "fsee/related/pilot.hpp"
#include "fsee/related/units.hpp"
#include "fsee/related/unnamed.hpp"

namespace fsee {
namespace {

using namespace related;
using Kind = Kinship::Kind;

// A sample of a wide table's `features`, with the clocks and the columns that have most labels.
Subset watched_among(const Table& table, const Subset& features, const Subset& clocks) {
  const Subset named = filtered(features, [&](int f) {
    return !Compared(table, f).is_ordered() && std::cmp_greater_equal(table.arity(f), kFewestUnits);
  });
  const auto labels = [&](int f) { return table.arity(f); };
  return joined(joined(gathered(features, rows_up_to(features.size(), kWatchedColumns)),
                       common(features, clocks)),
                sorted(highest_by(named, labels, kFewestUnits)));
}

class RelationSearch {
 public:
  RelationSearch(const Table& table, const Target& target, const Subset& features,
                 const GivenRelation& given)
      : table_(table),
        target_(target),
        features_(features),
        given_(given),
        watched_(watched_among(table, features, given.clocks)) {}

  FoundRelation run() {
    const bool searches = given_.searches && !watched_.empty();
    const bool is_timed = !given_.times.empty();
    std::optional<Series> series;
    if (is_timed || searches)
      series = is_timed ? along(order_of(given_.times), kGivenClock) : likeliest_series();
    const std::vector<Row> order = series ? series->kinship.chains.rows : rows_up_to(table_.rows());
    if (!given_.groups.empty()) add({Kind::kGroups, Chains::of_units(given_.groups, order)});
    if (searches) {
      for (Kinship& units : possible_units(table_, target_, watched_, order))
        confirm(std::move(units), {});
    }
    if (series && is_timed && given_.groups.empty()) {
      add(std::move(series->kinship));
    } else if (series && !series->slow.empty() &&
               !lists_equal_rows_together(table_, target_, watched_, order)) {
      confirm(std::move(series->kinship), series->slow);
    }
    if (searches && !has_subjects()) find_unnamed(order, series ? series->slow : Subset());
    choose_blocks();
    return std::move(found_);
  }

 private:
  static constexpr int kGivenClock = kMaxFeatures;

  Series along(std::vector<Row> order, int clock) const {
    return series_along(table_, target_, watched_, std::move(order), clock);
  }

  // Of the clocks' orders and the table's own, that with most slow columns; a clock's if they tie.
  Series likeliest_series() const {
    Series best = along(rows_up_to(table_.rows()), -1);
    for (const int clock : given_.clocks) {
      const Compared column(table_, clock);
      Series other = along(
          order_of(mapped(rows_up_to(table_.rows()), [&](Row r) { return column[r]; })), clock);
      const bool wins_a_tie = best.kinship.clock < 0;
      if (other.slow.size() + (wins_a_tie ? 1 : 0) > best.slow.size())
        best = std::move(other);
      else if (wins_a_tie && other.kinship.chains.rows == best.kinship.chains.rows)
        best.kinship.clock = clock;
    }
    return best;
  }

  bool has_subjects() const {
    return std::ranges::any_of(found_.relation.kinships, [](const Kinship& each) {
      return each.kind == Kind::kGroups || each.kind == Kind::kSubjects;
    });
  }

  void find_unnamed(std::span<const Row> order, const Subset& slow) {
    const auto holds = [&](const std::vector<Row>& subjects) {
      if (!subjects.empty()) confirm({Kind::kSubjects, Chains::of_units(subjects, order)}, {});
      return has_subjects();
    };
    if (!given_.times.empty() &&
        holds(places_in_periods(table_, watched_, Compared(given_.times), order)))
      return;
    for (const int feature : watched_) {
      if (holds(places_in_periods(table_, watched_, Compared(table_, feature), order))) return;
    }
    if (holds(runs_between_jumps(table_, slow, order))) return;
    // A series has clumps and lasting profiles of its own, which its stretches hold already.
    if (found_.relation.kinships.empty() && !holds(profiles_of(table_, watched_)))
      holds(clumps_of(table_, watched_));
  }

  Subset names_in(const Kinship& kinship) const {
    const bool of_subjects = kinship.kind == Kind::kGroups || kinship.kind == Kind::kSubjects;
    return of_subjects ? names_of(table_, features_, kinship.chains) : Subset();
  }

  void add(Kinship kinship) {
    found_.names = joined(found_.names, names_in(kinship));
    found_.relation.kinships.push_back(std::move(kinship));
  }

  // Adds `kinship` if the errors are alike in it, and no kinship found before explains that.
  void confirm(Kinship kinship, const Subset& slow) {
    const Subset features = without(watched_, joined(found_.names, names_in(kinship)));
    std::vector<Row> rows = pilot_rows(kinship.chains);
    // Units that are hardly more than the classes are those classes, which every fit needs.
    const bool are_classes = kinship.kind == Kind::kSubjects && !target_.real &&
                             std::cmp_less(kinship.chains.count(), 3 * target_.outcome.classes);
    if (features.empty() || are_classes) return;
    if (!pilot_ || features != piloted_ || rows != pilot_->rows())
      pilot_.emplace(table_, target_, piloted_ = features, std::move(rows), kPilotColumns);
    const Pilot& pilot = *pilot_;
    kinship.design_effect = pilot.design_effect(kinship, slow);
    const auto is_explained = [&](const Kinship& known) {
      return known.kind != Kind::kSeries && !pilot.links_across(kinship.chains, known.chains);
    };
    // If rows were added as a clock that matters went on, new ones are past its range too.
    const bool has_trend =
        contains(pilot.kept(), kinship.clock) && std::ranges::is_sorted(kinship.chains.rows);
    if (has_trend || (kinship.design_effect >= kNotableEffect &&
                      std::ranges::none_of(found_.relation.kinships, is_explained)))
      add(std::move(kinship));
  }

  // Folds hold out subjects, or the stretches of a series if those hold the subjects whole.
  void choose_blocks() {
    Relation& relation = found_.relation;
    bool is_stretched = false;
    for (const Kinship& kinship : relation.kinships) {
      if (kinship.kind == Kind::kBatches) continue;
      if (kinship.kind != Kind::kSeries) {
        std::vector<Row> subjects = kinship.chains.numbers();
        if (relation.blocks.empty() || (is_stretched && !hold_whole(relation.blocks, subjects)))
          relation.blocks = std::move(subjects), relation.in_order = is_stretched = false;
        continue;
      }
      std::vector<Row> stretches = stretches_of(kinship, target_.outcome);
      if (!given_.groups.empty() || !hold_whole(stretches, relation.blocks)) continue;
      relation.blocks = std::move(stretches), is_stretched = true;
      relation.in_order =
          kinship.clock >= 0 || kinship.by_class ||
          static_cast<double>(table_.rows()) < kLongStretch * kStretches * kinship.design_effect;
    }
  }

  // Whether nearly all rows are in the same stretch as the first row of their unit.
  static bool hold_whole(std::span<const Row> stretches, std::span<const Row> units) {
    std::vector<Row> firsts(units.size(), kMaxRows);
    size_t parted = 0;
    for (size_t row = 0; row < units.size(); ++row) {
      Row& first = firsts[units[row]];
      first = first == kMaxRows ? stretches[row] : first;
      parted += first == stretches[row] ? 0 : 1;
    }
    return 4 * parted <= units.size();
  }

  const Table& table_;
  const Target& target_;
  const Subset& features_;
  const GivenRelation& given_;
  Subset watched_, piloted_;
  std::optional<Pilot> pilot_;
  FoundRelation found_;
};

}  // namespace

FoundRelation find_relation(const Table& table, const Target& target, const Subset& features,
                            const GivenRelation& given) {
  require_target(target, table.rows());
  require_features(features, table.features()), require_features(given.clocks, table.features());
  require(given.groups.empty() || (given.groups.size() == table.rows() &&
                                   std::ranges::max(given.groups) < table.rows()),
          "each row needs one group, numbered below the number of rows");
  require(given.times.empty() || given.times.size() == table.rows(), "each row needs one time");
  return RelationSearch(table, target, features, given).run();
}

bool any_predicts(const Table& table, const Target& target, const Subset& features) {
  return !features.empty() &&
         !Pilot(table, target, features, rows_up_to(table.rows(), kPilotRows), 1).kept().empty();
}

}  // namespace fsee
