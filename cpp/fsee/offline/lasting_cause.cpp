#include "fsee/offline/lasting_cause.hpp"

#include <cmath>

#include "fsee/base/random.hpp"
#include "fsee/fitted_q/nearest.hpp"
#include "fsee/offline/constants.hpp"
#include "fsee/offline/drift.hpp"

namespace fsee {
namespace {

using Numbers = std::vector<double>;

Design design_at_steps(const Observations& seen, const Subset& inputs,
                       std::span<const Numbers> extra = {}) {
  InputValues values = values_of(seen, inputs);
  for (auto& [input, column] : values) column.resize(seen.trajectories().steps());
  return plain_features(seen, values).design(values, seen.trajectories().steps(), extra);
}

// The design's columns except the first, which is constant.
std::vector<Numbers> varying_columns(const Design& design) {
  std::vector<Numbers> columns(design.width() - 1);
  for (size_t i = 0; i < design.points(); ++i) {
    for (size_t f = 0; f < columns.size(); ++f) columns[f].push_back(design.row(i)[f + 1]);
  }
  return columns;
}

double largest_of(std::span<const double> values) {
  const auto [lowest, highest] = std::ranges::minmax(values);
  return std::max({-lowest, highest, 1e-300});
}

// Regressions on one design, with a negligible ridge. Keeps a reference to the design.
class LeastSquares {
 public:
  // Steps at which `like` is missing are left out, and have residuals of 0.
  LeastSquares(const Design& design, std::span<const double> like)
      : design_(design), known_(indicators_of_known(like)) {}
  LeastSquares(const LeastSquares&) = delete;  // the ridge refers to the prior

  // The targets are scaled for the fit, since the features are floats.
  Smoothed fit(Numbers targets) const {
    std::ranges::replace_if(targets, [](double target) { return std::isnan(target); }, 0);
    const double scale = largest_of(targets);
    for (double& target : targets) target /= scale;
    Smoothed found(ridge_, cells_, known_, targets);
    found.mean *= scale;
    for (double& coefficient : found.coefficients) coefficient *= scale;
    return found;
  }

  Numbers residuals(Numbers targets) const {
    const Smoothed found = fit(targets);
    for (size_t i = 0; i < targets.size(); ++i)
      targets[i] =
          known_[i] > 0 ? targets[i] - found.mean - design_.product(i, found.coefficients) : 0;
    return targets;
  }

 private:
  static Numbers indicators_of_known(std::span<const double> values) {
    Numbers known(values.size());
    std::ranges::transform(values, known.begin(), [](double v) { return std::isnan(v) ? 0 : 1; });
    return known;
  }

  const Design& design_;
  Numbers known_;
  std::vector<Code> cells_ = std::vector<Code>(design_.points());
  ActionPrior prior_{{Observed{{0}}}};
  ActionRidge ridge_{design_, prior_, cells_, known_};
};

Numbers residuals_of(const Numbers& targets, const Design& design) {
  return LeastSquares(design, targets).residuals(targets);
}

Numbers standardised(Numbers values) {
  const double largest = largest_of(values);
  for (double& value : values) value /= largest;
  const double deviation = std::max(deviation_of(values), 1e-300);
  for (double& value : values) value /= deviation;
  return values;
}

// The sign of the correlation of two series of residuals, each of which stands for `pairs` steps in
// all. It is 0 if the correlation is faint, or may be chance.
int correlation_sign(std::span<const double> a, std::span<const double> b, double pairs) {
  const double product = dot(a, b);
  const double unexplained = dot(a, a) * dot(b, b) - product * product;
  const bool is_clear = product * product * (static_cast<double>(a.size()) - 2) >
                        std::pow(offline::kLastingErrors, 2) * unexplained;
  if (!is_clear || std::abs(product) <= offline::kLeastLasting * pairs) return 0;
  return product > 0 ? 1 : -1;
}

// The sums of standardised residuals over the first and the second half of each episode, each
// divided by the root of its count, so that episodes of any length compare.
struct Halves {
  Halves(const Trajectories& steps, const Numbers& residuals) {
    const Numbers scaled = standardised(residuals);
    for (size_t episode = 0; episode < steps.episodes(); ++episode) {
      const auto all = std::span(scaled).subspan(steps.starts[episode], steps.length(episode));
      const size_t half = all.size() / 2;
      if (half == 0) continue;
      early.push_back(sum_of(all.first(half)) / std::sqrt(half));
      late.push_back(sum_of(all.last(half)) / std::sqrt(half));
      pairs += static_cast<double>(half);
    }
  }
  bool lasts() const { return correlation_sign(early, late, pairs) > 0; }
  bool foretells(const Halves& other) const {
    return correlation_sign(early, other.late, pairs) != 0;
  }

  Numbers early, late;
  double pairs = 0;
};

Numbers less_episode_means(const Trajectories& steps, Numbers values) {
  for (size_t episode = 0; episode < steps.episodes(); ++episode) {
    const auto all = std::span(values).subspan(steps.starts[episode], steps.length(episode));
    const double mean = mean_of(all);
    for (double& value : all) value -= mean;
  }
  return values;
}

// For each step, the nearest step of another episode in the first few of `inputs`. Ties are random.
std::vector<Row> neighbours_of(const Observations& seen, std::vector<int> inputs) {
  const Trajectories& steps = seen.trajectories();
  inputs.resize(std::min(inputs.size(), kMostDimensions));
  std::vector<NearestPoints::Point> points(steps.steps());
  Random random(0);
  for (size_t d = 0; d < inputs.size(); ++d) {
    const std::vector<float> coordinates = coordinates_of(seen.read(inputs[d]));
    for (Row i = 0; i < points.size(); ++i)
      points[i].place[d] = coordinates[i] + static_cast<float>(random.uniform() / 100);
  }
  for (Row i = 0; i < points.size(); ++i) points[i].number = i, points[i].group = steps.episode[i];
  const NearestPoints tree(points);
  std::vector<Row> found(points.size());
  for (const auto& [place, step, episode] : points)
    found[step] = tree.nearest(place, episode).number;
  return found;
}

// Whether the residuals of the steps' neighbours predict `later` much as the steps' own do. The
// residuals are then a function of the logged columns that the regression lacks.
bool is_misfit(const Trajectories& steps, const Numbers& residuals, std::span<const Row> neighbours,
               const Halves& later) {
  Numbers borrowed(residuals.size());
  std::ranges::transform(neighbours, borrowed.begin(), [&](Row i) { return residuals[i]; });
  return dot(Halves(steps, borrowed).early, later.late) /
             dot(Halves(steps, residuals).early, later.late) >
         offline::kMisfitShare;
}

// The rewards, less what `design` adds to them by a regression within episodes. Each episode's
// fixed effect is left in.
Numbers net_rewards(const Trajectories& steps, const Design& design) {
  std::vector<Numbers> columns{Numbers(steps.steps())};
  for (Numbers& column : varying_columns(design))
    columns.push_back(less_episode_means(steps, std::move(column)));
  const Design within = FeatureMap().design({}, steps.steps(), columns);
  const Smoothed fit =
      LeastSquares(within, steps.rewards).fit(less_episode_means(steps, steps.rewards));
  Numbers net = steps.rewards;
  for (size_t i = 0; i < net.size(); ++i) net[i] -= design.product(i, fit.coefficients);
  return net;
}

// Whether an action rises or falls in an episode after rewards that were lucky for that episode.
bool heeds_rewards(const Halves& action, const Halves& luck) {
  Numbers change = action.late;
  std::ranges::transform(change, action.early, change.begin(), std::minus());
  return correlation_sign(luck.early, change, 0) != 0;
}

}  // namespace

std::optional<LastingCause> find_lasting_cause(const Observations& seen, const Subset& state,
                                               const Subset& read, const Subset& clocks) {
  const Trajectories& steps = seen.trajectories();
  if (steps.episodes() == steps.steps() || !steps.propensities.empty()) return std::nullopt;
  const auto is_passing = [&](const Numbers& series) { return !Halves(steps, series).lasts(); };
  std::vector<Numbers> actions = varying_columns(design_at_steps(seen, seen.action()));
  std::erase_if(actions, is_passing);
  if (actions.empty()) return std::nullopt;

  const std::vector<Numbers> drift = clock_curves(steps, clocks);
  const Subset present = seen.present(joined(state, read));
  const Design of_state = design_at_steps(seen, present, drift);
  const LeastSquares by_state(of_state, steps.rewards);
  for (Numbers& action : actions) action = by_state.residuals(action);
  std::erase_if(actions, is_passing);
  if (actions.empty()) return std::nullopt;

  const Design of_step =
      design_at_steps(seen, joined(joined(state, present), seen.action()), drift);
  const Numbers unexplained = residuals_of(steps.rewards, of_step);
  const Halves rewards(steps, unexplained);
  std::erase_if(actions,
                [&](const Numbers& action) { return !rewards.foretells({steps, action}); });
  if (!actions.empty() && !rewards.lasts()) {
    const Halves luck(steps, less_episode_means(steps, net_rewards(steps, of_step)));
    std::erase_if(actions,
                  [&](const Numbers& action) { return heeds_rewards({steps, action}, luck); });
  }
  if (actions.empty()) return std::nullopt;
  std::vector<int> nearby = seen.action();
  for (const Subset& more : {seen.present(state), without(present, state)})
    nearby.insert(nearby.end(), more.begin(), more.end());
  const std::vector<Row> neighbours = neighbours_of(seen, nearby);
  std::erase_if(actions, [&](const Numbers& action) {
    return is_misfit(steps, unexplained, neighbours, {steps, action});
  });
  if (actions.empty()) return std::nullopt;

  LastingCause found;
  const Numbers endings =
      standardised(by_state.residuals({steps.terminated.begin(), steps.terminated.end()}));
  for (const Numbers& action : actions) {
    const Numbers within = less_episode_means(steps, action);
    found.within_share = std::min(found.within_share, dot(within, within) / dot(action, action));
    found.sways_dynamics |=
        correlation_sign(endings, standardised(action), static_cast<double>(steps.steps())) != 0;
  }
  for (const int feature : seen.present(state)) {
    if (seen.is_static(feature)) continue;
    const Numbers moves = residuals_of(seen.read_next(feature).values, of_step);
    const Halves halves(steps, moves);
    found.sways_dynamics |= halves.lasts() && !is_misfit(steps, moves, neighbours, halves);
  }
  return found.within_share < offline::kLeastMixture ? std::nullopt : std::optional(found);
}

void remove_episode_effects(Observations& seen, const Subset& inputs) {
  const Trajectories& steps = seen.trajectories();
  Numbers effects = net_rewards(steps, design_at_steps(seen, joined(inputs, seen.action())));
  std::ranges::transform(effects, less_episode_means(steps, effects), effects.begin(),
                         std::minus());
  // What the features that never change explain of the effects is logged, and stays in the rewards.
  Subset fixed = seen.present(inputs);
  std::erase_if(fixed, [&](int feature) { return !seen.is_static(feature); });
  effects = residuals_of(effects, design_at_steps(seen, fixed));
  std::ranges::transform(steps.rewards, effects, effects.begin(), std::minus());
  seen.set_rewards(std::move(effects));
}

}  // namespace fsee
