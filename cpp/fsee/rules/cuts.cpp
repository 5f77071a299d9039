#include "fsee/rules/cuts.hpp"

#include <cmath>
#include <numeric>
#include <set>

#include "fsee/data/edges.hpp"
#include "fsee/rules/constants.hpp"

namespace fsee {
namespace {

using namespace rules;

double x_log_x(double x) { return x > 0 ? x * std::log(x) : 0; }

// Prefix sums of the counts, over the codes that have rows. Cut i lies before the i-th such code.
struct Cumulative {
  Cumulative(const Matrix& counts, bool is_real)
      : is_real(is_real), by_class(counts.rows() + 1, counts.columns()) {
    for (int code = 0; code < static_cast<int>(counts.rows()); ++code) {
      const double weight = is_real ? counts[code][0] : sum_of(counts[code]);
      if (weight <= 0) continue;
      std::ranges::transform(by_class[codes.size()], counts[code],
                             by_class[codes.size() + 1].begin(), std::plus());
      rows.push_back(rows.back() + weight);
      codes.push_back(code);
    }
  }

  double share(size_t from, size_t to) const { return (rows[to] - rows[from]) / rows.back(); }
  void between(size_t from, size_t to, std::vector<double>& out) const {
    out.resize(by_class.columns());
    std::ranges::transform(by_class[to], by_class[from], out.begin(), std::minus());
  }

  // The chi-squared statistic for the target's difference between `part` and the rest of `bin`.
  double statistic(std::span<const double> part, std::span<const double> bin) const {
    if (!is_real) return split_statistic(part, bin);
    const double excess = part[1] - part[0] * bin[1] / bin[0];
    return excess * excess / (part[0] * (1 - part[0] / bin[0]) + kValueRidge);
  }

  bool is_real;
  std::vector<int> codes;
  std::vector<double> rows{0};
  Matrix by_class;
};

// Greedily adds the cuts that best separate the target, while significant after Bonferroni.
void add_target_cuts(const Cumulative& sums, std::set<size_t>& cuts) {
  const auto freedom = static_cast<double>(sums.by_class.columns() - 1);
  std::vector<double> part;
  std::vector<double> bin;
  for (size_t added = 0; added < kMostLearnedCuts; ++added) {
    std::pair<double, size_t> best{0, 0};
    for (auto from = cuts.begin(), to = std::next(from); to != cuts.end(); from = to++) {
      sums.between(*from, *to, bin);
      for (size_t cut = *from + 1; cut < *to; ++cut) {
        sums.between(*from, cut, part);
        best = std::max(best, {sums.statistic(part, bin), cut});
      }
    }
    // Neighbouring cut points give nearly the same test, so n of them count as log2(n) tests.
    const double tests = std::log2(static_cast<double>(sums.codes.size()));
    if (rough_log_p(best.first, freedom) > std::log(kCutAlpha / tests)) return;
    cuts.insert(best.second);
  }
}

std::vector<size_t> even_cuts(const Cumulative& sums) {
  if (sums.codes.size() <= kFewLevels)
    return mapped(numbers_below<size_t>(sums.codes.size() - 1), [](size_t i) { return i + 1; });
  constexpr double kResolution = 1e9;
  std::vector<std::int64_t> counts(sums.codes.size());
  for (size_t i = 0; i < counts.size(); ++i)
    counts[i] = 1 + std::llround(kResolution * sums.share(i, i + 1));
  return mapped(quantile_cuts(counts, kQuantileBins),
                [](Cut cut) { return std::midpoint(cut.first, cut.last) + 1; });
}

std::vector<int> cuts_in(const Cumulative& sums) {
  const size_t end = sums.codes.size();
  if (end < 2) return {};
  std::set<size_t> cuts{0, end};
  if (sums.by_class.columns() > 1) add_target_cuts(sums, cuts);
  for (const size_t cut : even_cuts(sums)) {
    const auto next = cuts.upper_bound(cut);
    if (std::min(sums.share(*std::prev(next), cut), sums.share(cut, *next)) >= kLeastBinShare)
      cuts.insert(cut);
  }
  if (cuts.size() == 2) {  // nearly all rows have one value, so cut beside that value
    size_t middle = 1;
    while (sums.share(0, middle) < 0.5) ++middle;
    cuts.insert(sums.share(middle, end) >= sums.share(0, middle - 1) ? middle : middle - 1);
  }
  return gathered(sums.codes, std::vector(std::next(cuts.begin()), std::prev(cuts.end())));
}

}  // namespace

double split_statistic(std::span<const double> part, std::span<const double> all) {
  double inside = 0;
  double total = 0;
  double sum = 0;
  for (size_t k = 0; k < part.size(); ++k) {
    inside += part[k], total += all[k];
    if (part[k] > 0) sum += x_log_x(part[k]) + x_log_x(all[k] - part[k]) - x_log_x(all[k]);
  }
  return 2 * (sum - x_log_x(inside) - x_log_x(total - inside) + x_log_x(total));
}

double rough_log_p(double statistic, double freedom) {
  if (!(statistic > 0)) return 0;
  const double variance = 2 / (9 * freedom);
  const double z = (std::cbrt(statistic / freedom) - 1 + variance) / std::sqrt(variance);
  return std::log(std::erfc(z / std::sqrt(2)) / 2);
}

std::vector<int> learn_cuts(const Matrix& counts) { return cuts_in({counts, false}); }
std::vector<int> learn_value_cuts(const Matrix& sums) { return cuts_in({sums, true}); }

}  // namespace fsee
