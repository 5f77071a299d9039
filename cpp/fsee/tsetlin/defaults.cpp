#include "fsee/tsetlin/defaults.hpp"

#include <algorithm>
#include <cmath>

#include "fsee/tsetlin/constants.hpp"

namespace fsee {
namespace {

int rounded_into(tsetlin::Bounds bounds, double value) {
  return static_cast<int>(std::clamp(std::nearbyint(value), bounds.low, bounds.high));
}

}  // namespace

FitSettings default_settings(size_t rows, size_t bits, size_t classes, bool seeded,
                             std::optional<int> clauses, std::optional<int> epochs,
                             std::optional<double> prune_margin) {
  using namespace tsetlin;
  require(rows > 0 && bits > 0 && classes > 0, "a machine needs rows, bits and classes");
  const auto n = static_cast<double>(rows);
  const size_t room = kMaxClauseBits / bits / classes;
  const double a_class = n / static_cast<double>(classes);
  const Bounds bounds = bits < kManyBits ? kClauses : kManyBitsClauses;
  const double supported =
      std::min(kClausesARootRow * std::sqrt(a_class), static_cast<double>(room));
  FitSettings settings{.clauses = clauses.value_or(rounded_into(bounds, supported) / 2 * 2),
                       .specificity = static_cast<double>(
                           rounded_into(kSpecificity, kSpecificityARootRow * std::sqrt(a_class))),
                       .epochs = epochs.value_or(rounded_into(kEpochs, kUpdates / n)),
                       .prune_margin = prune_margin.value_or(kPruneMargin)};
  if (seeded) settings.specificity *= kSeededSpecificityFactor;
  settings.threshold = kThresholdAClause * settings.clauses;
  // A pruning automaton of 2N states prunes after its clause has held about N / margin times.
  const double firings = a_class * settings.epochs / kRowsAFiring;
  settings.prune_states =
      2 * rounded_into(kStatesAnAction, kShareBeforePruning * firings * settings.prune_margin);
  return settings;
}

}  // namespace fsee
