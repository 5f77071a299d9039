#include "fsee/data/trajectories.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "fsee/base/random.hpp"
#include "fsee/bits/kernels.hpp"
#include "fsee/data/log.hpp"

namespace fsee {
namespace {

// Episodes longer than this are split into pieces, so that a sample can hold many pieces.
constexpr size_t kLongestEpisode = 1000;
// A log of under `kFewRuns` episodes is cut into about `kPiecesOfFewRuns` pieces, to hold some out.
// Pieces must be long enough to be nearly independent, and gain little from being longer.
constexpr size_t kFewRuns = 20, kPiecesOfFewRuns = 40;
constexpr size_t kShortestPiece = 15, kLongestPiece = 250;
// A time limit is inferred if the longest episodes outnumber those a step shorter by this factor.
constexpr size_t kTimeLimitSpike = 3;
// An episode's last reward is modelled separately if it differs from the one before by this many
// standard errors, or if the horizon is at most `kShortHorizon`, making it much of the return.
constexpr double kTellingLastStep = 3;
constexpr Row kShortHorizon = 5;

using Run = std::vector<Row>;

void require_steps(const LoggedSteps& log) {
  const size_t steps = log.actions.size();
  require(steps > 0 && steps <= kMaxRows && log.endings.size() == steps &&
              log.rewards.size() == steps &&
              (log.following.empty() || log.following.size() == steps) &&
              (log.propensities.empty() || log.propensities.size() == steps) &&
              (log.places.empty() || log.places.size() == steps) &&
              (log.times.empty() || log.times.size() == steps),
          "the parts of the log differ in length");
  require(std::ranges::all_of(log.actions, [&](Code action) { return action < log.choices; }) &&
              std::ranges::all_of(log.endings, [](Code end) { return end <= Log::kNextUnknown; }) &&
              all_finite(log.rewards) &&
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

// Whether the last step's reward differs from the one before: paired tests of rewards and squares.
bool pays_apart(const LoggedSteps& log, const std::vector<Run>& runs, Row horizon) {
  // Logged propensities may reveal a confounder, whose effect on the last step needs its own fit.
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
  const size_t piece =
      std::clamp(log.actions.size() / kPiecesOfFewRuns, kShortestPiece, kLongestPiece);
  return longest > kLongestEpisode || (runs < kFewRuns && longest > piece) ? piece : 0;
}

struct Piece {
  Row run, first, last;
};

std::vector<Piece> pieces_of(const std::vector<Run>& runs, size_t length) {
  std::vector<Piece> pieces;
  for (Row run = 0; run < runs.size(); ++run) {
    const size_t size = runs[run].size();
    const size_t count = length == 0 ? 1 : ceil_div(size, length);
    for (size_t i = 0; i < count; ++i)
      pieces.push_back(
          {run, static_cast<Row>(i * size / count), static_cast<Row>((i + 1) * size / count)});
  }
  return pieces;
}

std::vector<double> uncut_shares(const LoggedSteps& log, const std::vector<Run>& runs,
                                 size_t longest) {
  std::vector<double> cut(longest);
  std::vector<double> ended(longest);
  for (const Run& run : runs) ++(log.endings[run.back()] == 1 ? ended : cut)[run.size() - 1];
  std::vector<double> shares(longest);
  auto going_on = static_cast<double>(runs.size());
  for (size_t t = 0; t + 1 < longest; ++t) {
    going_on -= ended[t] + cut[t];
    shares[t] = going_on / (going_on + cut[t]);
  }
  return shares;
}

// Each episode's rank by the time of its first step, and then by that step's row in the log.
std::vector<double> ranks_of(const LoggedSteps& log, const std::vector<Run>& runs) {
  std::vector<Row> order(runs.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](Row run) {
    const Row first = runs[run][0];
    return std::pair(log.times.empty() ? 0 : log.times[first],
                     log.places.empty() ? 0 : log.places[first]);
  });
  std::vector<double> ranks(runs.size());
  for (Row rank = 0; rank < order.size(); ++rank) ranks[order[rank]] = rank;
  return ranks;
}

}  // namespace

Trajectories::Trajectories(const LoggedSteps& log, size_t most_steps, std::uint64_t seed)
    : choices(log.choices), ordered(!log.following.empty()) {
  const bool dated = !log.times.empty();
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
    uncut = uncut_shares(log, runs, longest);
  }
  auto pieces = pieces_of(runs, piece);
  logged_episodes = runs.size(), logged_pieces = pieces.size();
  logged_return = sum_of(log.rewards) / static_cast<double>(runs.size());

  Random(seed).shuffle(std::span(pieces));
  std::vector<Row> place(log.actions.size(), kNone);
  const std::vector<double> ranks = ranks_of(log, runs);
  clocks.resize(2);
  for (const auto [run, first, last] : pieces) {
    if (steps() >= std::max<size_t>(most_steps, 1)) break;
    starts.push_back(static_cast<Row>(steps()));
    for (Row t = first; t < last; ++t) {
      const Row step = runs[run][t];
      place[step] = static_cast<Row>(steps());
      source.push_back(step);
      time.push_back(t);
      clocks[0].push_back(ranks[run]), clocks[1].push_back(dated ? log.times[step] : t);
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
      for (std::vector<double>& clock : clocks) clock.push_back(clock[i]);
    }
  }
  if (dated) dates = clocks[1];
  if (longest == 1 || (!dated && piece == 0)) clocks.pop_back();
  if (runs.size() == 1) clocks.erase(clocks.begin());
}

std::vector<double> Trajectories::returns(std::span<const double> values, double discount) const {
  std::vector<double> sums(values.begin(), values.end());
  for (size_t i = sums.size(); i-- > 0;) sums[i] += goes_on(i) ? discount * sums[i + 1] : 0;
  return sums;
}

std::vector<double> Trajectories::means_by_action(std::span<const double> values) const {
  std::vector<double> means(choices);
  std::vector<double> counts(choices);
  for (size_t i = 0; i < steps(); ++i) means[actions[i]] += values[i], ++counts[actions[i]];
  std::ranges::transform(means, counts, means.begin(), std::divides());
  return means;
}

}  // namespace fsee
