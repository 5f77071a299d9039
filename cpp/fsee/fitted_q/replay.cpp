#include "fsee/fitted_q/replay.hpp"

#include <algorithm>

#include "fsee/terms/response.hpp"

namespace fsee {

std::optional<Replay> Replay::of(const Trajectories& steps, std::span<const Observed> state) {
  const auto moves_freely = [&](const Observed& column) {
    return !column.labels && few_values(column.values, fitted::kMostIndicators).empty() &&
           std::ranges::any_of(rows_up_to(steps.steps(), fitted::kCalibrationSteps), [&](Row i) {
             return steps.goes_on(i) && std::abs(column.values[i] - column.values[i + 1]) > 0;
           });
  };
  if (!steps.ordered || steps.last_pays_apart || state.size() > kMostDimensions ||
      std::ranges::none_of(state, moves_freely))
    return std::nullopt;
  Replay replay(steps, state);
  if (!replay.calibrate() || !replay.foretells_terminations()) return std::nullopt;
  return replay;
}

bool Replay::calibrate() {
  std::array<double, kMostDimensions> errors{};
  std::array<double, kMostDimensions> changes{};
  Average noise;
  for (const Row i : rows_up_to(steps_.steps(), fitted::kCalibrationSteps)) {
    const auto [twin, distance] = dynamics_.twin_of(i);
    if (steps_.next[i] == Trajectories::kNone || std::isinf(distance) ||
        steps_.next[twin] == Trajectories::kNone)
      continue;
    const Place& next = dynamics_.place(steps_.next[i]);
    const Place guess = dynamics_.next_from(dynamics_.place(i), twin);
    for (size_t d = 0; d < kMostDimensions; ++d) {
      errors[d] += std::abs(guess[d] - next[d]);
      changes[d] += std::abs(dynamics_.place(i)[d] - next[d]);
    }
    noise.add(std::pow(steps_.rewards[i] - steps_.rewards[twin], 2) / 2);
  }
  for (size_t d = 0; d < kMostDimensions; ++d) {
    if (noise.count == 0 || errors[d] > fitted::kNearlyExact * changes[d] + 1e-3) return false;
  }
  reward_noise_ = noise.mean();
  far_ = dynamics_.far(true);
  return std::sqrt(reward_noise_) <= 2 * fitted::kNearlyExact * deviation_of(steps_.rewards);
}

// Whether the nearest neighbours of terminal steps are often terminal too. Some differ at the edge
// of a terminal region, but hardly any agree if endings are random.
bool Replay::foretells_terminations() const {
  double ended = 0;
  double foretold = 0;
  for (Row i = 0; i < steps_.steps() && ended < fitted::kCalibrationSteps; ++i) {
    if (!steps_.terminated[i] || steps_.is_last(i)) continue;
    ++ended, foretold += steps_.terminated[dynamics_.twin_of(i).number] ? 1 : 0;
  }
  return foretold + 2 >= fitted::kNearlyExact * ended;
}

Replay::Episode Replay::run(Row start, const StagedActions* policy, std::span<double> uses) const {
  Episode total;
  dynamics_.run(start, policy, 0, [&](const NearestDynamics::Step& step) {
    total.reward += step.share * steps_.rewards[step.like.number];
    uses[step.like.number] += policy == nullptr ? -step.share : step.share;
    total.steps += step.share;
    total.far_steps += step.like.squared_distance > far_ ? step.share : 0;
  });
  return total;
}

Evaluation Replay::operator()(std::span<const StagedActions> policies) const {
  const size_t count = std::min(
      steps_.episodes(), std::max(fitted::kFewestReplays,
                                  fitted::kReplayedSteps * steps_.episodes() / steps_.steps()));
  std::vector<double> uses(steps_.steps());
  const double unit =
      static_cast<double>(steps_.logged_pieces) / static_cast<double>(steps_.logged_episodes);
  Evaluation found{.steps = steps_.piece > 0 ? steps_.piece : steps_.uncut.size()};
  double drift = 0;  // the logging policy's replayed return, less its logged return
  double steps = 0;
  for (size_t episode = 0; episode < count; ++episode) {
    const Episode judged = run(steps_.starts[episode], &policies[episode % policies.size()], uses);
    const Episode logging = run(steps_.starts[episode], nullptr, uses);
    double logged = 0;
    for (Row i = steps_.starts[episode]; i < steps_.steps() && steps_.episode[i] == episode; ++i)
      logged += steps_.rewards[i];
    found.scores.push_back(unit * (judged.reward - logging.reward));
    drift += unit * (logging.reward - logged) / static_cast<double>(count);
    found.unsupported += judged.far_steps, steps += judged.steps;
    // Give up early: distant neighbours are slow to find, and this many rule out an estimate.
    if (episode >= fitted::kFewestEpisodes &&
        found.unsupported > 2 * fitted::kMostUnsupported * steps)
      return {.unsupported = found.unsupported / steps};
  }
  found.gain = sum_of(found.scores) / static_cast<double>(count);
  // Replayed episodes that reuse a logged step share its reward noise, which adds to the margin.
  const double luck =
      2 * unit * std::sqrt(reward_noise_ * dot(uses, uses)) / static_cast<double>(count);
  found.margin = std::hypot(margin_of(found.scores), luck) + std::abs(drift) +
                 fitted::kReplayError * std::abs(found.gain);
  found.unsupported /= steps;
  set_limits(steps_, found);
  return found;
}

}  // namespace fsee
