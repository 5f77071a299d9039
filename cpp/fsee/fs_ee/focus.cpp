#include "fsee/fs_ee/focus.hpp"

#include <cmath>
#include <utility>

#include "fsee/base/indexing.hpp"
#include "fsee/fs_ee/constants.hpp"

namespace fsee {
namespace {

bool fits(const Log& log, const Subset& features, size_t most) {
  return features.size() <= most && cell_count(features, log.arities()) <= fs_ee::kMaxStates;
}

// Adds ancestors in the order of the weakest link on their strongest path to the goal.
PlanFocus strongest_ancestors(const Log& log, const ParentSets& sets, const Subset& features,
                              const FocusSettings& settings) {
  std::multimap<double, int> reached;  // by that link's log p
  const auto reach_parents = [&](int output, double log_p) {
    for (const Link& link : sets.parents(output, features))
      reached.emplace(std::max(log_p, link.log_p), link.feature);
  };
  for (const int feature : settings.goal) reached.emplace(-INFINITY, feature);
  for (int output = termination_output(log); settings.goal.empty() && output < outputs_of(log);
       ++output) {
    reach_parents(output, -INFINITY);
  }
  Subset chosen;
  Subset stronger;  // those reached without the weakest link so far
  for (double weakest = -INFINITY; !reached.empty();) {
    const auto [log_p, feature] = *reached.begin();
    reached.erase(reached.begin());
    if (contains(chosen, feature)) continue;
    if (log_p > std::exchange(weakest, log_p)) stronger = chosen;
    const Subset more = joined(chosen, {feature});
    if (!fits(log, more, settings.most)) return {stronger.empty() ? chosen : stronger, true};
    chosen = more;
    reach_parents(feature, log_p);
  }
  return {chosen};
}

}  // namespace

PlanFocus focus_among(const Log& log, const ParentSets& sets, const Subset& features,
                      const FocusSettings& settings) {
  if (fits(log, features, std::min(settings.most, fs_ee::kFewFeatures))) return {features};
  PlanFocus focus = strongest_ancestors(log, sets, features, settings);
  const size_t first = std::ranges::lower_bound(features, settings.turn) - features.begin();
  focus.next_turn = settings.turn;
  for (size_t i = 0; i < features.size(); ++i) {
    const int rival = features[(first + i) % features.size()];
    if (contains(focus.features, rival)) continue;
    const Subset more = joined(focus.features, {rival});
    const bool has_room = cell_count(more, log.arities()) <= 1 << fs_ee::kFewFeatures ||
                          more.size() <= settings.least;
    if (!has_room || !fits(log, more, settings.most)) continue;
    focus.features = more;
    focus.next_turn = rival + 1;
  }
  return focus;
}

}  // namespace fsee
