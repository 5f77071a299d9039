#include "fsee/fitted_q/schedule.hpp"

#include <algorithm>

namespace fsee {
namespace {

// The chance of escaping truncation at each stage, pooled over starts at every logged step.
std::vector<double> pooled_cuts(const Trajectories& steps, size_t window) {
  std::vector<double> alive(window);
  for (const Row first : std::span(steps.time).first(steps.steps())) {
    double share = 1;
    for (size_t stage = 0; stage < window && share > 0; ++stage)
      alive[stage] += share, share *= steps.uncut[first + stage];
  }
  std::vector<double> going_on(window);
  for (size_t stage = 0; stage + 1 < window && alive[stage] > 0; ++stage)
    going_on[stage] = alive[stage + 1] / alive[stage];
  return going_on;
}

}  // namespace

Schedule::Schedule(const Trajectories& steps, size_t window, double discount)
    : entry(steps.steps()) {
  if (!steps.ordered) {
    going_on.assign(window, discount);
    going_on.back() = 0;
    return;
  }
  unfollowed = steps.uncut.size() - std::min(window, steps.uncut.size());
  if (unfollowed > 0 && steps.horizon == 0) {
    going_on = pooled_cuts(steps, window);
    return;
  }
  going_on.assign(steps.uncut.begin() + static_cast<std::ptrdiff_t>(unfollowed), steps.uncut.end());
  for (size_t i = 0; i < entry.size(); ++i)
    entry[i] = steps.time[i] - std::min<Row>(steps.time[i], unfollowed);
}

}  // namespace fsee
