// A log's steps arranged in episodes, or a sample of whole episodes if the log is large.
#pragma once

#include <span>

#include "fsee/base/types.hpp"

namespace fsee {

struct LoggedSteps {
  // For each step, the next step of its episode, or -1. Empty if the order is not known.
  std::span<const std::int64_t> following;
  std::span<const Code> actions;
  std::span<const Code> endings;  // 0 goes on, 1 terminated, or `Log::kNextUnknown`
  std::span<const double> rewards;
  std::span<const double> propensities;  // each logged action's probability, or empty
  int choices = 1;                       // the number of actions
  std::span<const std::int64_t> places;  // each step's row in the user's table, or empty
  std::span<const double> times;         // when each step was taken, or empty
};

// Episodes sampled from a log. A point is a visited state: step i is taken at point i, and points
// from `steps()` on are next states at which the sample has no step. Long or few episodes are split
// into pieces, each of which is then sampled and held out as an episode.
struct Trajectories {
  static constexpr Row kNone = ~Row{0};

  // Samples episodes at random until the sample holds at least `most_steps` steps.
  Trajectories(const LoggedSteps& log, size_t most_steps, std::uint64_t seed);

  size_t steps() const { return actions.size(); }
  size_t points() const { return previous.size(); }
  size_t episodes() const { return starts.size(); }
  size_t length(size_t episode) const {
    return (episode + 1 < episodes() ? starts[episode + 1] : steps()) - starts[episode];
  }
  bool dated() const { return !dates.empty(); }
  // Whether `step` is the last that the episodes' time limit allows.
  bool is_last(size_t step) const { return time[step] + 1 == horizon; }
  bool goes_on(size_t step) const {
    return step + 1 < steps() && episode[step + 1] == episode[step];
  }

  double mean_length() const {
    return static_cast<double>(steps() * logged_pieces) /
           static_cast<double>(episodes() * logged_episodes);
  }
  // The mean of per-step `values` under each action. An action that no step took gets NaN.
  std::vector<double> means_by_action(std::span<const double> values) const;
  // By step, the discounted sum of `values` from that step to the end of its episode.
  std::vector<double> returns(std::span<const double> values, double discount) const;
  // Whether propensities were logged and still apply, as they do unless action codes were merged.
  bool has_chances() const { return !propensities.empty() && !pooled; }

  // The fields in this group describe the whole log, not only the sampled episodes.
  int choices;
  bool pooled = false;           // whether one action code stands for several logged actions
  bool ordered;                  // if false, the order is unknown and each step is an episode
  Row horizon = 0;               // the episodes' common time limit, or 0 if none is seen
  bool last_pays_apart = false;  // whether the reward at the horizon is modelled separately
  Row piece = 0;                 // the most steps in a piece of a split episode; 0 if none
  double logged_return = 0;      // the mean undiscounted return of the logged episodes
  size_t logged_episodes = 0, logged_pieces = 0;
  // The last logged step, ascending, of each episode truncated short of the longest one's length.
  std::vector<std::int64_t> early_cuts;
  // By time t: among episodes that reach t and do not terminate there, the share that go on.
  std::vector<double> uncut;

  // The vectors in this group have an entry for each point, or state seen.
  std::vector<std::int64_t> source;  // the logged step taken at the point, or leading to it
  std::vector<Row> previous;         // the step that led to the point, or kNone
  std::vector<Row> time;             // the number of earlier steps in the point's episode
  // Time axes along which the environment may drift: the order of the episodes, if there are
  // several, and the time of the step, if episodes are dated or split into pieces.
  std::vector<std::vector<double>> clocks;
  std::vector<double> dates;  // empty unless the log says when its steps were taken

  // The vectors in this group have an entry for each sampled step.
  std::vector<Code> actions;
  std::vector<double> rewards, propensities;
  std::vector<Row> next;  // the index of each step's next state, or kNone
  std::vector<bool> terminated;
  std::vector<Row> episode;

  std::vector<Row> starts;  // each episode's first step
};

}  // namespace fsee
