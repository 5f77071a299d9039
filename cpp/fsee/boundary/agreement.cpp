#include "fsee/boundary/agreement.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"
#include "fsee/boundary/constants.hpp"
#include "fsee/data/canonical.hpp"
#include "fsee/data/ranks.hpp"
#include "fsee/terms/sample.hpp"

namespace fsee {
namespace {

using namespace boundary;
using Rows = std::span<const Row>;

// How much two rows differ in the target: the chance of different classes or, for a real target, 3
// times the mean squared difference of their ranks, which is 1/2 for unrelated rows.
class Disagreement {
 public:
  explicit Disagreement(const Target& target)
      : codes_(target.outcome.codes),
        counts_(target.outcome.classes),
        ranks_(target.real ? mid_ranks(target.values) : std::vector<double>()) {}

  double between(Rows a, Rows b) {
    const auto pairs = static_cast<double>(a.size()) * static_cast<double>(b.size());
    if (!ranks_.empty()) {
      const auto [mean_a, square_a] = moments(a);
      const auto [mean_b, square_b] = moments(b);
      return 3 * std::max(0.0, square_a + square_b - 2 * mean_a * mean_b);
    }
    double alike = 0;
    for (const Row r : a) ++counts_[codes_[r]];
    for (const Row r : b) alike += counts_[codes_[r]];
    for (const Row r : a) counts_[codes_[r]] = 0;
    return 1 - alike / pairs;
  }

  // The mean disagreement in the target over pairs of distinct rows.
  double within(Rows rows) {
    const auto size = static_cast<double>(rows.size());
    return between(rows, rows) * size / (size - 1);
  }

 private:
  std::pair<double, double> moments(Rows rows) const {
    double sum = 0;
    double squares = 0;
    for (const Row r : rows) sum += ranks_[r], squares += ranks_[r] * ranks_[r];
    return {sum / static_cast<double>(rows.size()), squares / static_cast<double>(rows.size())};
  }

  std::span<const Code> codes_;
  std::vector<Row> counts_;
  std::vector<double> ranks_;
};

// For each value of `feature`, calls visit(its rows, their disagreement with the next value's
// rows). An unordered feature passes `overall` instead. Missing numbers count as one more value.
template <class Visit>
void for_each_value(const Table& table, int feature, Disagreement& disagreement, double overall,
                    Visit visit) {
  checkpoint();
  const auto real = table.values(feature);
  std::vector<double> values(table.rows());
  for (size_t r = 0; r < values.size(); ++r) {
    values[r] = real ? (*real)[r] : table.column(feature)[r];
    if (std::isnan(values[r])) values[r] = INFINITY;
  }
  const Ranking ranking(values);
  const bool ordered = (real || !table.levels(feature).empty()) && ranking.runs() > 1;
  for (size_t i = 0; i < ranking.runs(); ++i) {
    const Rows run = ranking.run(i);
    visit(run, ordered
                   ? disagreement.between(run, ranking.run(i + 1 < ranking.runs() ? i + 1 : i - 1))
                   : overall);
  }
}

}  // namespace

Subset likely_leaks(const Table& table, const Target& target, const Subset& features) {
  if (table.rows() < kFewestLeakRows || features.empty()) return {};
  // A subject's rows may agree on the target whatever the column, so one row stands for each.
  if (target.relation != nullptr && !target.relation->blocks.empty()) {
    const Chains blocks = Chains::of_units(target.relation->blocks, rows_up_to(table.rows()));
    if (blocks.count() >= kFewestLeakRows) {
      const auto firsts =
          mapped(rows_up_to(blocks.count()), [&](Row block) { return blocks.chain(block)[0]; });
      Sample sample(table, target, sorted(firsts), features);
      sample.target.relation = nullptr;
      return gathered(features,
                      likely_leaks(sample.table, sample.target, first_features(features.size())));
    }
  }
  Disagreement disagreement(target);
  const double overall = disagreement.within(rows_up_to(table.rows()));
  const double share = target.real ? kLeakShareOfNumbers : kLeakShareOfClasses;
  return filtered(features, [&](int feature) {
    double left = 0;
    for_each_value(table, feature, disagreement, overall, [&](Rows run, double with_next) {
      left +=
          static_cast<double>(run.size()) * (run.size() > 1 ? disagreement.within(run) : with_next);
    });
    return left <= share * overall * static_cast<double>(table.rows());
  });
}

Subset target_copies(const Table& table, const Target& target, const Subset& features) {
  const Ranking ranking(target.real ? target.values : std::span<const double>());
  const auto follows = [&](Strided<double> values) {
    const bool rises = values[ranking.rows.front()] < values[ranking.rows.back()];
    return std::ranges::adjacent_find(ranking.rows, [&](Row a, Row b) {
             if (target.values[a] == target.values[b]) return values[a] != values[b];
             return !(rises ? values[a] < values[b] : values[a] > values[b]);
           }) == ranking.rows.end();
  };
  const auto of_target = fingerprint(target.outcome);
  // Only a column that has one value in the first rows of each class is worth a fingerprint.
  const auto may_relabel = [&](std::span<const Code> codes) {
    std::vector<int> by_class(target.outcome.classes, -1);
    for (size_t r = 0; r < std::min(codes.size(), kStripRows); ++r) {
      const int before = std::exchange(by_class[target.outcome.codes[r]], codes[r]);
      if (before >= 0 && before != codes[r]) return false;
    }
    return true;
  };
  return filtered(features, [&](int feature) {
    if (const auto values = table.values(feature); values && target.real) return follows(*values);
    return may_relabel(table.column(feature)) && fingerprint(table.outcome(feature)) == of_target;
  });
}

}  // namespace fsee
