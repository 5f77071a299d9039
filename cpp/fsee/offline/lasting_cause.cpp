#include "fsee/offline/lasting_cause.hpp"

#include <cmath>

#include "fsee/fitted_q/least_squares.hpp"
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

// Least-squares residuals of `targets` on `design`; 0 where a target is missing.
Numbers residuals_of(const Numbers& targets, const Design& design) {
  std::vector<Row> known = rows_up_to(targets.size());
  std::erase_if(known, [&](Row i) { return std::isnan(targets[i]); });
  return LeastSquares(design, std::move(known)).residuals(targets);
}

Numbers standardised(Numbers values) {
  const double largest = scale_of(values);
  for (double& value : values) value /= largest;
  const double deviation = std::max(deviation_of(values), 1e-300);
  for (double& value : values) value /= deviation;
  return values;
}

// The sign of the correlation of two standardised series, or 0 if it may be chance or is faint.
// Faintness is judged on their dot product divided by `pairs`, the number of steps behind it.
int correlation_sign(std::span<const double> a, std::span<const double> b, double pairs) {
  const double product = dot(a, b);
  const double unexplained = dot(a, a) * dot(b, b) - product * product;
  const bool is_clear = product * product * (static_cast<double>(a.size()) - 2) >
                        std::pow(offline::kLastingErrors, 2) * unexplained;
  if (!is_clear || std::abs(product) <= offline::kLeastLasting * pairs) return 0;
  return product > 0 ? 1 : -1;
}

// Residuals, with their standardised sums over the first and the second half of each episode. Each
// sum is divided by the root of its count, so that episodes of any length compare.
struct Halves {
  Halves(const Trajectories& steps, Numbers by_step) : residuals(std::move(by_step)) {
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

  Numbers residuals, early, late;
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

// For each step, the nearest step of another episode: in the action, the state and then `others`.
std::vector<Row> neighbours_of(const Observations& seen, const Subset& state,
                               const Subset& others) {
  std::vector<int> inputs = seen.action();
  for (const Subset& more : {state, without(others, state)})
    inputs.insert(inputs.end(), more.begin(), more.end());
  std::vector<Row> steps = rows_up_to(seen.trajectories().steps());
  const NearestSteps nearest(seen, inputs, steps);
  for (Row& step : steps) step = nearest.of(step);
  return steps;
}

// Whether nearest neighbours' residuals predict `later` much as the steps' own `earlier` ones do.
// If so, they reflect a function of logged columns that the regression lacks, not a confounder.
bool is_misfit(const Trajectories& steps, const Halves& earlier, std::span<const Row> neighbours,
               const Halves& later) {
  Numbers borrowed(neighbours.size());
  std::ranges::transform(neighbours, borrowed.begin(), [&](Row i) { return earlier.residuals[i]; });
  return dot(Halves(steps, borrowed).early, later.late) / dot(earlier.early, later.late) >
         offline::kMisfitShare;
}

// The rewards, less what `design` adds to them by a regression within episodes. Each episode's
// fixed effect is left in.
Numbers net_rewards(const Trajectories& steps, const Design& design) {
  std::vector<Numbers> columns{Numbers(steps.steps())};
  for (Numbers& column : varying_columns(design))
    columns.push_back(less_episode_means(steps, std::move(column)));
  const Design within = FeatureMap().design({}, steps.steps(), columns);
  const Numbers slopes =
      LeastSquares(within).coefficients(less_episode_means(steps, steps.rewards));
  Numbers net = steps.rewards;
  for (size_t i = 0; i < net.size(); ++i) net[i] -= design.product(i, slopes);
  return net;
}

// Whether early rewards above their episode's mean (`luck`) predict a later change in the action.
bool heeds_rewards(const Halves& action, const Halves& luck) {
  Numbers change = action.late;
  std::ranges::transform(change, action.early, change.begin(), std::minus());
  return correlation_sign(luck.early, change, 0) != 0;
}

// Drops action components that early reward residuals do not predict, or that only react to them.
void keep_foretold(const Trajectories& steps, const Design& of_step, const Halves& rewards,
                   std::vector<Halves>& actions) {
  std::erase_if(actions, [&](const Halves& action) { return !rewards.foretells(action); });
  if (actions.empty() || rewards.lasts()) return;
  const Halves luck(steps, less_episode_means(steps, net_rewards(steps, of_step)));
  std::erase_if(actions, [&](const Halves& action) { return heeds_rewards(action, luck); });
}

// The within-episode share of action residuals' variance, and whether they predict termination.
LastingCause cause_of(const Trajectories& steps, const LeastSquares& by_state,
                      std::span<const Halves> actions) {
  LastingCause found;
  const Numbers endings =
      standardised(by_state.residuals({steps.terminated.begin(), steps.terminated.end()}));
  for (const Halves& action : actions) {
    const Numbers& all = action.residuals;
    const Numbers within = less_episode_means(steps, all);
    found.within_share = std::min(found.within_share, dot(within, within) / dot(all, all));
    found.sways_dynamics |=
        correlation_sign(endings, standardised(all), static_cast<double>(steps.steps())) != 0;
  }
  return found;
}

}  // namespace

// The tests run from the cheapest to the costliest, and most logs return after the first.
std::optional<LastingCause> find_lasting_cause(const Observations& seen, const Subset& state,
                                               const Subset& read, const Subset& clocks) {
  const Trajectories& steps = seen.trajectories();
  if (steps.episodes() == steps.steps() || !steps.propensities.empty()) return std::nullopt;
  std::vector<Halves> actions;
  const auto passes = [](const Halves& action) { return !action.lasts(); };
  for (Numbers& action : varying_columns(design_at_steps(seen, seen.action())))
    actions.emplace_back(steps, std::move(action));
  std::erase_if(actions, passes);
  if (actions.empty()) return std::nullopt;

  const std::vector<Numbers> drift = clock_curves(steps, clocks);
  const Subset present = seen.present(joined(state, read));
  const Design of_state = design_at_steps(seen, present, drift);
  const LeastSquares by_state(of_state);
  for (Halves& action : actions) action = {steps, by_state.residuals(action.residuals)};
  std::erase_if(actions, passes);
  if (actions.empty()) return std::nullopt;

  const Design of_step =
      design_at_steps(seen, joined(joined(state, present), seen.action()), drift);
  const Halves rewards(steps, residuals_of(steps.rewards, of_step));
  keep_foretold(steps, of_step, rewards, actions);
  if (actions.empty()) return std::nullopt;
  const std::vector<Row> neighbours = neighbours_of(seen, seen.present(state), present);
  std::erase_if(
      actions, [&](const Halves& action) { return is_misfit(steps, rewards, neighbours, action); });
  LastingCause found = cause_of(steps, by_state, actions);
  if (actions.empty() || found.within_share < offline::kLeastMixture) return std::nullopt;

  for (const int feature : seen.present(state)) {
    if (seen.is_static(feature)) continue;
    const Halves moves(steps, residuals_of(seen.read_next(feature).values, of_step));
    found.sways_dynamics |= moves.lasts() && !is_misfit(steps, moves, neighbours, moves);
  }
  return found;
}

void remove_episode_effects(Observations& seen, const Subset& inputs) {
  const Trajectories& steps = seen.trajectories();
  Numbers effects = net_rewards(steps, design_at_steps(seen, joined(inputs, seen.action())));
  std::ranges::transform(effects, less_episode_means(steps, effects), effects.begin(),
                         std::minus());
  // The part of the episode effects that static features explain is not hidden, so it is kept.
  Subset fixed = seen.present(inputs);
  std::erase_if(fixed, [&](int feature) { return !seen.is_static(feature); });
  effects = residuals_of(effects, design_at_steps(seen, fixed));
  std::ranges::transform(steps.rewards, effects, effects.begin(), std::minus());
  seen.set_rewards(std::move(effects));
}

}  // namespace fsee
