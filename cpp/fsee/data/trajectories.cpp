#include "fsee/data/trajectories.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "fsee/base/random.hpp"
#include "fsee/bits/kernels.hpp"
#include "fsee/data/log.hpp"

namespace fsee {
namespace {

// Judging a policy costs a pass over the log for each step of an episode, so longer ones are split.
constexpr size_t kLongestEpisode = 1000;
// A few runs that never terminate are split into about this many pieces, to have something to hold
// out. Pieces must outlast the effects of an action, and gain little from being longer.
constexpr size_t kFewRuns = 20, kPiecesOfFewRuns = 40;
constexpr size_t kShortestPiece = 50, kLongestPiece = 250;
// Terminations show a time limit if the longest length is this many times as common as the next.
constexpr size_t kTimeLimitSpike = 3;
// The standard errors by which the step at the horizon pays apart. If it does not, the other steps
// stand in for it. So it always does in episodes this short, where it is much of the return and has
// many rows.
constexpr double kTellingLastStep = 3;
constexpr Row kShortHorizon = 5;

using Run = std::vector<Row>;

void require_steps(const LoggedSteps& log) {
  const size_t steps = log.actions.size();
  require(steps > 0 && steps <= kMaxRows && log.endings.size() == steps &&
              log.rewards.size() == steps &&
              (log.following.empty() || log.following.size() == steps) &&
              (log.propensities.empty() || log.propensities.size() == steps),
          "the parts of the log differ in length");
  require(std::ranges::all_of(log.actions, [&](Code action) { return action < log.choices; }) &&
              std::ranges::all_of(log.endings, [](Code end) { return end <= Log::kNextUnknown; }) &&
              std::ranges::all_of(log.rewards, [](double r) { return std::isfinite(r); }) &&
              std::ranges::all_of(log.propensities, [](double p) { return p > 0 && p <= 1; }),
          "an action, ending, reward or propensity is out of range");
}

std::vector<Run> runs_of(const LoggedSteps& log) {
  std::vector<Run> runs;
  std::vector<bool> seen(log.actions.size());
  for (size_t first = 0; first < seen.size(); ++first) {
    if (seen[first]) continue;
    Run& run = runs.emplace_back();
    for (auto step = static_cast<std::int64_t>(first); step >= 0;) {
      require(step < std::ssize(seen) && !seen[step], "the steps do not form episodes");
      seen[step] = true;
      run.push_back(static_cast<Row>(step));
      step = log.following.empty() || log.endings[step] != 0 ? -1 : log.following[step];
    }
  }
  return runs;
}

Row horizon_of(const LoggedSteps& log, const std::vector<Run>& runs, size_t longest) {
  size_t full = 0;
  size_t full_and_cut = 0;
  size_t one_short = 0;
  size_t cut_early = 0;
  for (const Run& run : runs) {
    const bool cut = log.endings[run.back()] != 1;
    if (run.size() == longest) {
      ++full, full_and_cut += static_cast<size_t>(cut);
    } else {
      one_short += static_cast<size_t>(run.size() + 1 == longest);
      cut_early += static_cast<size_t>(cut);
    }
  }
  const bool limited = full_and_cut > 1 || full > kTimeLimitSpike * (one_short + 1);
  return longest == 1 || (limited && full > cut_early) ? static_cast<Row>(longest) : 0;
}

// By the size and the square of the rewards, paired within episodes.
bool pays_apart(const LoggedSteps& log, const std::vector<Run>& runs, Row horizon) {
  // Only its own rewards show what a confounder added to it.
  if (horizon <= kShortHorizon || !log.propensities.empty()) return horizon > 0;
  const auto [lowest, highest] = std::ranges::minmax(log.rewards);
  const double unit = highest > lowest ? highest / 2 - lowest / 2 : 1;
  return std::ranges::any_of(std::array{1, 2}, [&](int power) {
    double sum = 0;
    double squares = 0;
    for (const Run& run : runs) {
      if (run.size() != horizon) continue;
      const double change = std::pow(log.rewards[run[horizon - 1]] / unit, power) -
                            std::pow(log.rewards[run[horizon - 2]] / unit, power);
      sum += change, squares += change * change;
    }
    return std::abs(sum) > kTellingLastStep * std::sqrt(squares);
  });
}

size_t piece_length(const LoggedSteps& log, size_t runs, size_t longest) {
  if (std::ranges::count(log.endings, 1) > 0 && runs > 1)
    return longest > kLongestEpisode ? kLongestEpisode : 0;
  const size_t piece =
      std::clamp(log.actions.size() / kPiecesOfFewRuns, kShortestPiece, kLongestPiece);
  return longest > kLongestEpisode || (runs < kFewRuns && longest > 2 * piece) ? piece : 0;
}

std::vector<std::span<const Row>> pieces_of(const std::vector<Run>& runs, size_t length) {
  std::vector<std::span<const Row>> pieces;
  for (const Run& run : runs) {
    const size_t count = length == 0 ? 1 : ceil_div(run.size(), length);
    for (size_t i = 0; i < count; ++i) {
      const size_t first = i * run.size() / count;
      pieces.push_back(std::span(run).subspan(first, (i + 1) * run.size() / count - first));
    }
  }
  return pieces;
}

}  // namespace

Trajectories::Trajectories(const LoggedSteps& log, size_t most_steps, std::uint64_t seed)
    : choices(log.choices), ordered(!log.following.empty()) {
  require_steps(log);
  const std::vector<Run> runs = runs_of(log);
  const size_t longest = std::ranges::max_element(runs, {}, &Run::size)->size();
  if (ordered) {
    piece = static_cast<Row>(piece_length(log, runs.size(), longest));
    horizon = piece == 0 ? horizon_of(log, runs, longest) : 0;
    last_pays_apart = pays_apart(log, runs, horizon);
    for (const Run& run : runs) {
      if (run.size() < longest && log.endings[run.back()] != 1) early_cuts.push_back(run.back());
    }
    std::ranges::sort(early_cuts);
  }
  auto pieces = pieces_of(runs, piece);
  logged_episodes = runs.size(), logged_pieces = pieces.size();
  logged_return = std::accumulate(log.rewards.begin(), log.rewards.end(), 0.0) /
                  static_cast<double>(runs.size());

  Random(seed).shuffle(std::span(pieces));
  std::vector<Row> place(log.actions.size(), kNone);
  for (const auto own : pieces) {
    if (steps() >= std::max<size_t>(most_steps, 1)) break;
    starts.push_back(static_cast<Row>(steps()));
    for (const Row step : own) {
      place[step] = static_cast<Row>(steps());
      source.push_back(step);
      time.push_back(place[step] - starts.back());
      episode.push_back(static_cast<Row>(episodes() - 1));
      actions.push_back(log.actions[step]);
      rewards.push_back(log.rewards[step]);
      if (!log.propensities.empty()) propensities.push_back(log.propensities[step]);
    }
  }

  previous.assign(steps(), kNone);
  next.assign(steps(), kNone);
  for (Row i = 0; i < steps(); ++i) {
    const std::int64_t step = source[i];
    const std::int64_t later = ordered && log.endings[step] == 0 ? log.following[step] : -1;
    terminated.push_back(log.endings[step] == 1);
    if (log.endings[step] != 0 || is_last(i)) continue;
    if (later >= 0 && place[later] != kNone) {
      previous[next[i] = place[later]] = i;
    } else {
      next[i] = static_cast<Row>(points());
      source.push_back(step), previous.push_back(i), time.push_back(time[i] + 1);
    }
  }
}

}  // namespace fsee
