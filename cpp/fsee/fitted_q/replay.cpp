#include "fsee/fitted_q/replay.hpp"

#include <algorithm>

#include "fsee/base/parallel.hpp"
#include "fsee/fitted_q/menu.hpp"
#include "fsee/math/cholesky.hpp"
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
  std::vector<Place> places(steps.points());
  for (size_t d = 0; d < state.size(); ++d) {
    for (size_t i = 0; const float coordinate : coordinates_of(state[d]))
      places[i++][d] = coordinate;
  }
  Replay replay(steps, std::move(places));
  replay.fit_slopes(state.size());
  if (!replay.calibrate() || !replay.foretells_terminations()) return std::nullopt;
  return replay;
}

Replay::Replay(const Trajectories& steps, std::vector<Place> places)
    : steps_(steps), places_(std::move(places)) {
  std::vector<std::vector<NearestPoints::Point>> by_choice(steps.choices);
  for (Row i = 0; i < steps.steps(); ++i) {
    if (steps.next[i] != Trajectories::kNone || (steps.terminated[i] && !steps.is_last(i)))
      by_choice[steps.actions[i]].push_back({places_[i], i, steps.episode[i]});
  }
  for (auto& points : by_choice) by_choice_.emplace_back(std::move(points));
}

// Regresses the next state on the state by least squares, centred within each choice.
void Replay::fit_slopes(size_t dimensions) {
  std::vector<Row> rows = rows_up_to(steps_.steps());
  std::erase_if(rows, [&](Row i) { return steps_.next[i] == Trajectories::kNone; });
  Matrix means(steps_.choices, dimensions + 1);  // the last column counts the choice's steps
  for (const Row i : rows) {
    const auto mean = means[steps_.actions[i]];
    ++mean.back();
    for (size_t d = 0; d < dimensions; ++d) mean[d] += (places_[i][d] - mean[d]) / mean.back();
  }
  Matrix gram(dimensions, dimensions);
  Matrix products(dimensions, dimensions);
  for (const Row i : rows) {
    const auto mean = means[steps_.actions[i]];
    for (size_t d = 0; d < dimensions; ++d) {
      for (size_t e = 0; e < dimensions; ++e) {
        gram[d][e] += (places_[i][d] - mean[d]) * (places_[i][e] - mean[e]);
        products[d][e] += places_[steps_.next[i]][d] * (places_[i][e] - mean[e]);
      }
    }
  }
  const Cholesky factor(std::move(gram),
                        std::vector(dimensions, 1e-6 * static_cast<double>(rows.size())));
  for (size_t d = 0; d < dimensions; ++d) {
    const std::vector<double> solved = factor.solve({products[d].begin(), products[d].end()});
    std::ranges::transform(solved, slopes_[d].begin(),
                           [](double slope) { return static_cast<float>(slope); });
  }
}

Place Replay::next_from(const Place& place, Row like) const {
  Place next = places_[steps_.next[like]];
  for (size_t d = 0; d < kMostDimensions; ++d) {
    for (size_t e = 0; e < kMostDimensions; ++e)
      next[d] += slopes_[d][e] * (place[e] - places_[like][e]);
  }
  return next;
}

bool Replay::calibrate() {
  std::vector<NearestPoints::Point> all(steps_.steps());
  for (Row i = 0; i < all.size(); ++i) all[i] = {places_[i], i, steps_.episode[i]};
  std::array<double, kMostDimensions> errors{};
  std::array<double, kMostDimensions> changes{};
  std::vector<float> distances;
  for (const Row i : rows_up_to(steps_.steps(), fitted::kCalibrationSteps)) {
    const auto found = by_choice_[steps_.actions[i]].nearest(places_[i], steps_.episode[i]);
    if (steps_.next[i] == Trajectories::kNone || std::isinf(found.squared_distance) ||
        steps_.next[found.number] == Trajectories::kNone)
      continue;
    const Place guess = next_from(places_[i], found.number);
    for (size_t d = 0; d < kMostDimensions; ++d) {
      errors[d] += std::abs(guess[d] - places_[steps_.next[i]][d]);
      changes[d] += std::abs(places_[i][d] - places_[steps_.next[i]][d]);
    }
    distances.push_back(found.squared_distance);
    reward_noise_ += std::pow(steps_.rewards[i] - steps_.rewards[found.number], 2) / 2;
  }
  for (size_t d = 0; d < kMostDimensions; ++d) {
    if (distances.empty() || errors[d] > fitted::kNearlyExact * changes[d] + 1e-3) return false;
  }
  reward_noise_ /= static_cast<double>(distances.size());
  if (std::sqrt(reward_noise_) > 2 * fitted::kNearlyExact * deviation_of(steps_.rewards))
    return false;
  std::ranges::sort(distances);
  far_ = fitted::kFarMultiple * fitted::kFarMultiple * distances[distances.size() * 99 / 100];
  all_ = NearestPoints(std::move(all));
  return true;
}

// Whether the nearest neighbours of terminal steps are often terminal too. Some differ at the edge
// of a terminal region, but hardly any agree if endings are random.
bool Replay::foretells_terminations() const {
  double ended = 0;
  double foretold = 0;
  for (Row i = 0; i < steps_.steps() && ended < fitted::kCalibrationSteps; ++i) {
    if (!steps_.terminated[i] || steps_.is_last(i)) continue;
    const auto found = by_choice_[steps_.actions[i]].nearest(places_[i], steps_.episode[i]);
    ++ended, foretold += steps_.terminated[found.number] ? 1 : 0;
  }
  return foretold + 2 >= fitted::kNearlyExact * ended;
}

Replay::Episode Replay::run(Row start, const StagedActions* policy, std::span<double> uses) const {
  Episode total;
  Place place = places_[start];
  const size_t longest = steps_.uncut.size();
  const size_t end =
      steps_.piece > 0 ? std::min<size_t>(longest, steps_.time[start] + steps_.piece) : longest;
  double share = 1;  // the share of episodes not yet truncated
  for (size_t time = steps_.time[start]; time < end && share > 0; ++time) {
    const Row here = all_.nearest(place).number;
    const Code choice = policy == nullptr
                            ? steps_.actions[here]
                            : (*policy)[stage_at(time, longest, policy->size())][here];
    const auto [like, distance] = by_choice_[choice].nearest(place);
    total.reward += share * steps_.rewards[like];
    uses[like] += policy == nullptr ? -share : share;
    total.steps += share, total.far_steps += distance > far_ ? share : 0;
    if (steps_.next[like] == Trajectories::kNone) break;
    place = next_from(place, like);
    share *= steps_.uncut[time];
  }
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
    checkpoint();
    const Episode judged = run(steps_.starts[episode], &policies[episode % policies.size()], uses);
    const Episode logging = run(steps_.starts[episode], nullptr, uses);
    double logged = 0;
    for (Row i = steps_.starts[episode]; i < steps_.steps() && steps_.episode[i] == episode; ++i)
      logged += steps_.rewards[i];
    found.scores.push_back(unit * (judged.reward - logging.reward));
    drift += unit * (logging.reward - logged) / static_cast<double>(count);
    found.unsupported += judged.far_steps, steps += judged.steps;
    // Give up early: far neighbours are slow to find, and so many already rule out an estimate.
    if (episode >= fitted::kFewestEpisodes &&
        found.unsupported > 2 * fitted::kMostUnsupported * steps)
      return {.unsupported = found.unsupported / steps};
  }
  found.gain = sum_of(found.scores) / static_cast<double>(count);
  // Episodes that come to use the same logged steps share those steps' reward noise.
  const double luck =
      2 * unit * std::sqrt(reward_noise_ * dot(uses, uses)) / static_cast<double>(count);
  found.margin = std::hypot(margin_of(found.scores), luck) + std::abs(drift) +
                 fitted::kReplayError * std::abs(found.gain);
  found.unsupported /= steps;
  set_limits(steps_, found);
  return found;
}

}  // namespace fsee
