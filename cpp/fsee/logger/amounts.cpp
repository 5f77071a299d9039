#include "fsee/logger/amounts.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "fsee/base/indexing.hpp"
#include "fsee/fitted_q/ridge.hpp"
#include "fsee/logger/constants.hpp"

namespace fsee {
namespace {

Subset atoms_of(const Trajectories& steps) {
  std::vector<double> counts(steps.choices + 2);  // by action, with a 0 padding each end
  for (const Code action : steps.actions) ++counts[action + 1];
  Subset atoms = first_features(steps.choices);
  std::erase_if(atoms, [&](int action) {
    const double count = counts[action + 1];
    return count < logger::kAtomShare * static_cast<double>(steps.steps()) ||
           count - 3 * std::sqrt(count) <
               logger::kAtomSpike * std::max(counts[action], counts[action + 2]);
  });
  std::ranges::stable_sort(atoms, std::greater(), [&](int action) { return counts[action + 1]; });
  atoms.resize(std::min(atoms.size(), logger::kMostAtoms));
  std::ranges::sort(atoms);
  return atoms;
}

// Regresses the absolute residual on the predicted action, as a price's spread grows with price.
std::vector<double> spread_of(std::span<const double> usual, std::span<const double> amounts,
                              std::span<const double> weights) {
  double total = 0;
  double centre = 0;
  double size = 0;
  for (size_t i = 0; i < weights.size(); ++i) {
    total += weights[i], centre += weights[i] * usual[i];
    size += weights[i] * std::abs(amounts[i] - usual[i]);
  }
  centre /= total, size /= total;
  double product = 0;
  double squares = size * size * total;  // a ridge, in case `usual` hardly varies
  for (size_t i = 0; i < weights.size(); ++i) {
    product += weights[i] * (usual[i] - centre) * (std::abs(amounts[i] - usual[i]) - size);
    squares += weights[i] * (usual[i] - centre) * (usual[i] - centre);
  }
  const double slope = squares > 0 ? product / squares : 0;
  return {std::max(logger::kLeastSpread * size, 1e-9), size - slope * centre, slope};
}

void set_ranges(std::vector<double> offsets, Amounts& scale) {
  std::ranges::sort(offsets);
  const auto tail = static_cast<size_t>(logger::kTailShare * static_cast<double>(offsets.size()));
  constexpr double kSlack = 1e-4;  // so that offsets tied at an outer edge fall inside it
  const double low = offsets[tail] - kSlack;
  const double width = (offsets[offsets.size() - 1 - tail] + kSlack - low) / logger::kOffsetRanges;
  for (size_t k = 0; k <= logger::kOffsetRanges; ++k)
    scale.edges.push_back(low + width * static_cast<double>(k));
  auto first = offsets.begin();
  for (size_t k = 0; k <= scale.edges.size(); ++k) {
    const auto last =
        k < scale.edges.size() ? std::ranges::lower_bound(offsets, scale.edges[k]) : offsets.end();
    const auto count = static_cast<double>(last - first);
    scale.means.push_back(count > 0 ? std::accumulate(first, last, 0.0) / count
                                    : low + width * (static_cast<double>(k) - 0.5));
    first = last;
  }
}

}  // namespace

void Amounts::validate() const {
  require_features(atoms, values.size());
  require(empty() ||
              (all_finite(values) && all_finite(spread) && all_finite(edges) && all_finite(means) &&
               spread.size() == 3 && spread[0] > 0 && means.size() == edges.size() + 1 &&
               std::ranges::is_sorted(values) && std::ranges::is_sorted(atoms)),
          "the scale of amounts is malformed");
}

Code Amounts::choice_of(double usual, Code action) const {
  if (const auto atom = std::ranges::find(atoms, action); atom != atoms.end())
    return static_cast<Code>(means.size() + (atom - atoms.begin()));
  return static_cast<Code>(std::ranges::upper_bound(edges, offset(usual, action)) - edges.begin());
}

std::array<Code, 2> Amounts::around(double amount, Code lowest, Code highest) const {
  const auto first = values.begin() + lowest;
  auto above =
      static_cast<Code>(std::lower_bound(first, values.begin() + highest, amount) - values.begin());
  auto below = static_cast<Code>(above > lowest ? above - 1 : above);
  while (above < highest && contains(atoms, above)) ++above;
  while (below > lowest && contains(atoms, below)) --below;
  if (std::abs(values[above] - amount) < std::abs(values[below] - amount)) return {above, below};
  return {below, above};
}

AmountRule::AmountRule(const Design& design, const Trajectories& steps,
                       std::span<const double> amounts) {
  require(std::ssize(amounts) == steps.choices && std::ranges::is_sorted(amounts) &&
              amounts.front() < amounts.back(),
          "the amounts must ascend");
  for (const double amount : amounts)  // halved so that differences cannot overflow
    scale.values.push_back((amount / 2 - amounts[0] / 2) / (amounts.back() / 2 - amounts[0] / 2));
  scale.atoms = atoms_of(steps);
  const auto is_atom = [&](Code action) { return contains(scale.atoms, action); };
  if (std::ranges::all_of(steps.actions, is_atom)) scale.atoms.clear();

  std::vector<double> given(steps.steps());
  std::vector<double> row_weights(steps.steps());
  for (size_t i = 0; i < given.size(); ++i)
    given[i] = scale.values[steps.actions[i]], row_weights[i] = is_atom(steps.actions[i]) ? 0 : 1;
  const std::vector<Code> pooled(steps.steps());
  const ActionPrior prior({Observed{{0}}});
  std::vector<double> offsets;
  for (int fit = 0; fit < logger::kAmountFits; ++fit) {
    const Smoothed line(ActionRidge(design, prior, pooled, row_weights), pooled, row_weights,
                        given);
    weights = line.coefficients;
    weights[0] += line.mean;  // the first feature is 1
    const std::vector<double> usual = design.exact_products(weights);
    scale.spread = spread_of(usual, given, row_weights);
    const double typical = scale.spread[0] / logger::kLeastSpread;
    offsets.clear();
    for (size_t i = 0; i < given.size(); ++i) {
      if (is_atom(steps.actions[i])) continue;
      offsets.push_back(scale.offset(usual[i], steps.actions[i]));
      row_weights[i] = typical / scale.unit(usual[i]) /
                       std::max(1.0, std::abs(offsets.back()) / logger::kHuberBend);
    }
  }
  set_ranges(std::move(offsets), scale);
}

}  // namespace fsee
