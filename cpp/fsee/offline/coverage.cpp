#include "fsee/offline/coverage.hpp"

#include "fsee/fitted_q/constants.hpp"
#include "fsee/fitted_q/spline.hpp"
#include "fsee/offline/constants.hpp"

namespace fsee {

StateCoverage::StateCoverage(const Observations& seen, const Trajectories& steps,
                             std::vector<int> features)
    : steps_(steps),
      features_(features.begin(), features.begin() + std::min(features.size(), kMostDimensions)),
      dynamics_(steps, mapped(features_, [&](int feature) { return seen.read(feature); })),
      far_(std::max(dynamics_.far(false), offline::kLeastFar * offline::kLeastFar)),
      is_outlying_(steps.steps()) {
  const auto tail = static_cast<std::ptrdiff_t>(tail_size(steps.steps()));
  for (size_t d = 0; d < features_.size(); ++d) {
    const std::vector<float> values =
        mapped(numbers_below<Row>(steps.steps()), [&](Row i) { return dynamics_.place(i)[d]; });
    const std::vector<float> order = sorted(values);
    for (size_t i = 0; i < values.size(); ++i) {
      if (values[i] < order[tail] || values[i] > order.rbegin()[tail]) is_outlying_[i] = true;
    }
  }
}

PolicyDepartures StateCoverage::departures_of(std::span<const StagedActions> policies,
                                              std::span<const Row> untried) const {
  Average departures;
  std::array<double, kMostDimensions> gaps{};  // the departures' squared distances, by feature
  const auto count = [&](const NearestDynamics::Step& step) {
    const auto [here, distance] = step.here;
    const bool departs =
        distance > far_ || is_outlying_[here] || std::ranges::binary_search(untried, here);
    departures.add(departs ? 1 : 0, step.share);
    for (size_t d = 0; departs && d < features_.size(); ++d)
      gaps[d] += std::pow(step.place[d] - dynamics_.place(here)[d], 2);
  };
  for (size_t episode = 0; episode < steps_.episodes(); ++episode) {
    if (episode >= fitted::kFewestEpisodes && departures.count >= offline::kCoverageSteps) break;
    dynamics_.run(steps_.starts[episode], &policies[episode % policies.size()], offline::kLeastFar,
                  count);
  }
  if (departures.mean() <= offline::kSlightDepartures) return {departures.mean()};
  const auto stands_out = [&, most = std::ranges::max(gaps)](int d) { return 2 * gaps[d] >= most; };
  return {departures.mean(),
          sorted(gathered(features_, filtered(first_features(features_.size()), stands_out)))};
}

}  // namespace fsee
