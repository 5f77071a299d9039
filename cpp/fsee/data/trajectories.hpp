// A log's steps arranged in episodes, or a sample of whole episodes if the log is large.
#pragma once

#include <span>

#include "fsee/base/types.hpp"

namespace fsee {

struct LoggedSteps {
  // The later step that continues each one's episode, or -1. Empty if the order is not known.
  std::span<const std::int64_t> following;
  std::span<const Code> actions;
  std::span<const Code> endings;  // as `Log::append` takes them
  std::span<const double> rewards;
  std::span<const double> propensities;  // the chance that each action had, or empty
  int choices = 1;                       // the number of actions
  std::span<const std::int64_t> places;  // of each step among the user's rows, or empty
  std::span<const double> times;         // when each step was taken, or empty
};

// A point is a state that was seen. Step i is taken at point i. After those come the points that a
// step led to, but at which the sample has no step.
//
// Long or few episodes are split into pieces, which are sampled and held out as episodes are.
struct Trajectories {
  static constexpr Row kNone = ~Row{0};

  // Takes episodes at random until it has `most_steps`.
  Trajectories(const LoggedSteps& log, size_t most_steps, std::uint64_t seed);

  size_t steps() const { return actions.size(); }
  size_t points() const { return previous.size(); }
  size_t episodes() const { return starts.size(); }
  size_t length(size_t episode) const {
    return (episode + 1 < episodes() ? starts[episode + 1] : steps()) - starts[episode];
  }
  bool dated() const { return !dates.empty(); }
  // Whether the horizon ends the episode after this step, whatever happens in it.
  bool is_last(size_t step) const { return time[step] + 1 == horizon; }
  // Whether the step after it is in its episode.
  bool goes_on(size_t step) const {
    return step + 1 < steps() && episode[step + 1] == episode[step];
  }

  double mean_length() const {
    return static_cast<double>(steps() * logged_pieces) /
           static_cast<double>(episodes() * logged_episodes);
  }
  // Takes a value for each step. An action that no step took gets NaN.
  std::vector<double> means_by_action(std::span<const double> values) const;
  // By step, the discounted sum of `values` from that step to the end of its episode.
  std::vector<double> returns(std::span<const double> values, double discount) const;
  // Whether the propensities are the chances of the choices themselves.
  bool has_chances() const { return !propensities.empty() && !pooled; }

  // Of the whole log.
  int choices;
  bool pooled = false;           // whether a choice stands for several actions
  bool ordered;                  // if not, each step is an episode of its own
  Row horizon = 0;               // the common length at which episodes are cut, or 0
  bool last_pays_apart = false;  // whether the step at the horizon pays unlike any before it
  Row piece = 0;                 // the most steps in a piece, or 0 if no episode was split
  double logged_return = 0;      // the mean over whole episodes
  size_t logged_episodes = 0, logged_pieces = 0;
  // The last steps, ascending, of episodes that are shorter than the longest and do not terminate.
  std::vector<std::int64_t> early_cuts;
  // By time: of the episodes that reach it and do not terminate there, the share not truncated.
  std::vector<double> uncut;

  // By point.
  std::vector<std::int64_t> source;  // the log's step that was taken there, or that led there
  std::vector<Row> previous;         // the step before, or kNone
  std::vector<Row> time;             // the steps before it in its episode
  // What the world may drift with: the order of the episodes, if there are several, and the time of
  // the step, if episodes are dated or in pieces.
  std::vector<std::vector<double>> clocks;
  std::vector<double> dates;  // empty unless the log says when its steps were taken

  // By step.
  std::vector<Code> actions;
  std::vector<double> rewards, propensities;
  std::vector<Row> next;  // a point, or kNone
  std::vector<bool> terminated;
  std::vector<Row> episode;

  std::vector<Row> starts;  // each episode's first step
};

}  // namespace fsee
