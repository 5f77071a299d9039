#include "fsee/auto_fsee/focus.hpp"

#include "fsee/base/indexing.hpp"

namespace fsee {
namespace {

constexpr double kMostPairs = 1 << 15;  // of a state and an action, for quick plans

// The count of the feature's rarest value so far, if that is worth a detour; else 0.
Row rare_count(const Log& log, int feature) {
  std::vector<Row> counts(log.arities()[feature]);
  for (const Code value : log.next(feature).codes) ++counts[value];
  std::erase(counts, 0);
  const Row rarest = std::ranges::min(counts);
  const auto steps = static_cast<double>(log.steps());
  const double even = steps / static_cast<double>(counts.size());
  return rarest < std::min(even / 4, 2 * std::sqrt(steps * log.actions())) ? rarest : 0;
}

// Whether the feature waits to be changed. One that runs by itself, such as a clock, would only
// multiply the states to cover.
bool is_steerable_or_still(const Log& log, const Network& network, int feature) {
  for (const int ancestor : network.ancestors({feature})) {
    if (network.dynamics.at(ancestor).groups.size() > 1) return true;
  }
  const auto before = log.table().column(feature);
  const auto after = log.next(feature).codes;
  size_t changes = 0;
  for (size_t t = 0; t < log.steps(); ++t) changes += static_cast<size_t>(before[t] != after[t]);
  constexpr size_t kStill = 100;  // steps between changes
  return changes * kStill <= log.steps() + 2 * kStill;
}

}  // namespace

Focus refocus(const Log& log, Network network, double work, bool select) {
  require(log.steps() > 0, "there are no steps to search");
  Focus focus{std::move(network)};
  auto& dynamics = focus.network.dynamics;
  NetworkSearch search(log, focus.network, work, 1);
  focus.features = search.find_necessary();
  // One false parent can bring so many ancestors that planning fails, and with it the flow of data
  // that would refute the parent. So a large focus must not hang on slight evidence.
  const double states = cell_count(focus.features, log.arities());
  if (select && states * log.actions() > kMostPairs) {
    Network firm = focus.network;
    NetworkSearch wary(log, firm, 0, 1);
    wary.alpha_divisor = 1000;
    const Subset fewer = wary.find_necessary();
    if (16 * cell_count(fewer, log.arities()) <= states) {
      focus.network = std::move(firm);
      focus.features = fewer;
    }
  }
  focus.seeking = focus.network.reward_parents().empty() || search.reward_is_rare();
  if (!select) focus.features = search.find_ancestors(first_features(log.features()));
  if (!focus.seeking) return focus;

  constexpr double kPredictable = 0.6;
  const Subset others = without(first_features(log.features()), focus.features);
  std::vector<std::pair<double, int>> wanted;  // the rarest first, then the most predictable
  for (const int feature : others) {
    const Row rare = rare_count(log, feature);
    const Conditional& known = dynamics[feature];
    const bool promising = rare > 0 || known.explained >= kPredictable / 2;
    if (promising || 2 * log.steps() >= 3 * known.steps) search.find_single_parents(feature);
    if (rare > 0 && !known.columns.empty()) wanted.emplace_back(-1 - 1.0 / rare, feature);
  }
  for (const int feature : others) {
    const double explained = dynamics[feature].explained;
    if (explained >= kPredictable && is_steerable_or_still(log, focus.network, feature)) {
      wanted.emplace_back(-explained, feature);
    }
  }
  std::ranges::sort(wanted);

  for (const auto& [priority, feature] : wanted) {
    const Subset wider = focus.network.ancestors(joined(focus.features, {feature}));
    if (cell_count(wider, log.arities()) * log.actions() <= kMostPairs) focus.features = wider;
  }
  return focus;
}

}  // namespace fsee
