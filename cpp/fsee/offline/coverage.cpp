#include "fsee/offline/coverage.hpp"

#include "fsee/base/parallel.hpp"
#include "fsee/offline/constants.hpp"

namespace fsee {
namespace {

// The share of a policy's time in each cell, if it moves between cells as the steps `taken` did.
// `cells` is by point. The policy stays in a cell that has none of those steps.
std::vector<double> occupancy(const Trajectories& steps, std::span<const Row> cells,
                              std::span<const Row> taken) {
  std::vector<double> counts(std::ranges::max(cells) + 1);
  std::map<std::pair<Row, Row>, double> moves;
  for (const Row i : taken) {
    ++counts[cells[i]];
    if (!steps.terminated[i]) ++moves[{cells[i], cells[steps.next[i]]}];
  }
  std::vector<double> mass(counts.size());
  for (const Row start : steps.starts) ++mass[cells[start]];
  std::vector<double> shares(mass.size());
  for (size_t time = 0; time < (steps.piece > 0 ? steps.piece : steps.uncut.size()); ++time) {
    checkpoint();
    std::vector<double> next(mass.size());
    for (size_t cell = 0; cell < mass.size(); ++cell) {
      shares[cell] += mass[cell];
      mass[cell] *= steps.uncut[time];
      next[cell] = counts[cell] > 0 ? 0 : mass[cell];
    }
    for (const auto& [move, count] : moves)
      next[move.second] += mass[move.first] * count / counts[move.first];
    mass = std::move(next);
  }
  const double total = sum_of(shares);
  for (double& share : shares) share /= total;
  return shares;
}

// The time in labels at which the policy's action was always untried.
double share_at_untried_labels(const Trajectories& steps, std::span<const double> labels,
                               std::span<const Row> taken, std::span<const Agreement> agreements) {
  std::vector<Row> cells(labels.size());
  std::ranges::transform(labels, cells.begin(), [](double label) {
    return std::isnan(label) ? 0 : static_cast<Row>(label) + 1;
  });
  std::map<Row, bool> untried;
  for (size_t i = 0; i < agreements.size(); ++i)
    untried.try_emplace(cells[i], true).first->second &= agreements[i] == Agreement::kUntried;
  const std::vector<double> shares = occupancy(steps, cells, taken);
  double share = 0;
  for (const auto& [cell, is_untried] : untried) share += is_untried ? shares[cell] : 0;
  return share;
}

// The time above the highest values of the steps `taken`, less what the log's own time there
// explains. Cells narrow towards the top one, which is open upwards. Cell 0 is for missing values.
double share_above(const Trajectories& steps, std::span<const double> values,
                   std::span<const Row> taken) {
  using offline::kEdgeSteps;
  std::vector<double> sorted;
  for (const Row i : taken) {
    if (!std::isnan(values[i])) sorted.push_back(values[i]);
  }
  if (sorted.size() <= kEdgeSteps) return 0;
  std::ranges::sort(sorted);
  std::vector<double> cuts{-INFINITY};
  for (size_t above = kEdgeSteps; above < sorted.size();
       above += std::min(above, ceil_div(sorted.size(), offline::kStretches))) {
    if (const double cut = sorted[sorted.size() - above]; cut > sorted[0]) cuts.push_back(cut);
  }
  std::ranges::sort(cuts);
  std::vector<Row> cells(values.size());
  std::ranges::transform(values, cells.begin(), [&](double value) {
    return std::isnan(value) ? 0 : std::ranges::upper_bound(cuts, value) - cuts.begin();
  });

  // A bound that steps rest on and seldom pass, such as a full store, is no edge of the log.
  const auto top = static_cast<Row>(cuts.size());
  double at_top = 0;
  double passing = 0;
  for (const Row i : taken) {
    if (cells[i] != top) continue;
    ++at_top;
    if (!steps.terminated[i] && values[steps.next[i]] > sorted.back()) ++passing;
  }
  if (passing == 0) return 0;
  const double logged =
      static_cast<double>(std::ranges::count(cells, top)) / static_cast<double>(cells.size());
  return std::min(1.0, kEdgeSteps * passing / at_top) *
         (occupancy(steps, cells, taken)[top] - offline::kEdgeSlack * logged);
}

}  // namespace

double share_uncovered(const Trajectories& steps, const Observed& column,
                       std::span<const Agreement> agreements) {
  std::vector<Row> taken;
  for (Row i = 0; i < agreements.size(); ++i) {
    const bool has_outcome = steps.terminated[i] || steps.next[i] != Trajectories::kNone;
    if (agreements[i] == Agreement::kTaken && has_outcome) taken.push_back(i);
  }
  if (column.labels) return share_at_untried_labels(steps, column.values, taken, agreements);
  std::vector<double> negated(column.values.size());
  std::ranges::transform(column.values, negated.begin(), std::negate());
  return std::max(share_above(steps, column.values, taken), share_above(steps, negated, taken));
}

}  // namespace fsee
