#include "fsee/fitted_q/nearest_dynamics.hpp"

#include "fsee/base/parallel.hpp"
#include "fsee/base/random.hpp"
#include "fsee/fitted_q/constants.hpp"
#include "fsee/fitted_q/menu.hpp"
#include "fsee/math/cholesky.hpp"
#include "fsee/terms/response.hpp"

namespace fsee {
namespace {

// Adds noise to break ties, or a discrete state would always match the same logged step.
Place jittered(Place place, Random& random) {
  constexpr double kJitter = 1e-3;
  place.back() += static_cast<float>(kJitter * random.uniform());
  return place;
}

}  // namespace

NearestDynamics::NearestDynamics(const Trajectories& steps, std::span<const Observed> columns)
    : steps_(steps), places_(steps.points()) {
  for (size_t d = 0; d < columns.size(); ++d) {
    for (size_t i = 0; const float coordinate : coordinates_of(columns[d]))
      places_[i++][d] = coordinate;
  }
  Random random(0);
  std::vector<NearestPoints::Point> all;
  std::vector<std::vector<NearestPoints::Point>> by_choice(steps.choices);
  for (Row i = 0; i < steps.steps(); ++i) {
    all.push_back({jittered(places_[i], random), i, steps.episode[i]});
    if (steps.next[i] != Trajectories::kNone || (steps.terminated[i] && !steps.is_last(i)))
      by_choice[steps.actions[i]].push_back(all.back());
  }
  all_ = NearestPoints(std::move(all));
  for (auto& points : by_choice) by_choice_.emplace_back(std::move(points));
  fit_slopes(columns.size());
}

// Regresses the next state on the state for each action, since one may reset a column that another
// lets grow. Each regression is shrunk towards the one pooled over all actions.
void NearestDynamics::fit_slopes(size_t dimensions) {
  std::vector<Row> rows = rows_up_to(steps_.steps());
  std::erase_if(rows, [&](Row i) { return steps_.next[i] == Trajectories::kNone; });
  Matrix means(steps_.choices, dimensions + 1);  // the last column counts the action's steps
  for (const Row i : rows) {
    const auto mean = means[steps_.actions[i]];
    ++mean.back();
    for (size_t d = 0; d < dimensions; ++d) mean[d] += (places_[i][d] - mean[d]) / mean.back();
  }
  // By action, and last pooled: the state's Gram matrix, above its products with the next state.
  std::vector moments(steps_.choices + 1, Matrix(2 * dimensions, dimensions));
  for (const Row i : rows) {
    const auto mean = means[steps_.actions[i]];
    for (Matrix* sums : {&moments[steps_.actions[i]], &moments.back()}) {
      for (size_t d = 0; d < dimensions; ++d) {
        for (size_t e = 0; e < dimensions; ++e) {
          (*sums)[d][e] += (places_[i][d] - mean[d]) * (places_[i][e] - mean[e]);
          (*sums)[dimensions + d][e] += places_[steps_.next[i]][d] * (places_[i][e] - mean[e]);
        }
      }
    }
  }
  const double share = fitted::kPooledSlopeSteps / static_cast<double>(rows.size() + 1);
  for (int choice = 0; choice < steps_.choices; ++choice) {
    const auto row = [&](size_t d) {
      return mapped(first_features(dimensions),
                    [&](int e) { return moments[choice][d][e] + share * moments.back()[d][e]; });
    };
    Matrix gram(dimensions, dimensions);
    for (size_t d = 0; d < dimensions; ++d) std::ranges::copy(row(d), gram[d].begin());
    const Cholesky factor(std::move(gram), std::vector(dimensions, 1e-6 * means[choice].back()));
    auto& slopes = slopes_.emplace_back();
    for (size_t d = 0; d < dimensions; ++d) {
      std::ranges::transform(factor.solve(row(dimensions + d)), slopes[d].begin(),
                             [](double slope) { return static_cast<float>(slope); });
    }
  }
}

Place NearestDynamics::next_from(const Place& place, Row like) const {
  Place next = places_[steps_.next[like]];
  for (size_t d = 0; d < kMostDimensions; ++d) {
    for (size_t e = 0; e < kMostDimensions; ++e)
      next[d] += slopes_[steps_.actions[like]][d][e] * (place[e] - places_[like][e]);
  }
  return next;
}

float NearestDynamics::far(bool same_action) const {
  const auto distance = [&](Row i) {
    return (same_action ? twin_of(i) : all_.nearest(places_[i], steps_.episode[i]))
        .squared_distance;
  };
  const std::vector<float> distances =
      sorted(mapped(rows_up_to(steps_.steps(), fitted::kCalibrationSteps), distance));
  const auto finite = std::ranges::lower_bound(distances, INFINITY) - distances.begin();
  return fitted::kFarMultiple * fitted::kFarMultiple * distances[finite * 99 / 100];
}

void NearestDynamics::run(Row start, const StagedActions* policy, float reach,
                          const std::function<void(const Step&)>& visit) const {
  checkpoint();
  const size_t longest = steps_.uncut.size();
  const size_t end =
      steps_.piece > 0 ? std::min<size_t>(longest, steps_.time[start] + steps_.piece) : longest;
  Random random(start, 1);
  Step step{.place = places_[start], .share = 1};
  for (size_t time = steps_.time[start]; time < end && step.share > 0; ++time) {
    step.here = all_.nearest(jittered(step.place, random));
    const Code choice = policy == nullptr
                            ? steps_.actions[step.here.number]
                            : (*policy)[stage_at(time, longest, policy->size())][step.here.number];
    step.like = by_choice_[choice].one_near(jittered(step.place, random), reach, random.bits());
    visit(step);
    if (steps_.next[step.like.number] == Trajectories::kNone) break;
    step.place = next_from(step.place, step.like.number);
    step.share *= steps_.uncut[time];
  }
}

}  // namespace fsee
