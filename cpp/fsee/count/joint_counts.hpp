// A log's counts of rewards, transitions and endings, in each joint state of some features.
#pragma once

#include <unordered_map>

#include "fsee/count/cell_counts.hpp"
#include "fsee/count/model_weights.hpp"
#include "fsee/data/log.hpp"

namespace fsee {

// A tabular model that corrects a factored one where visits are many. The factored model
// generalises, but misses parents not yet found, and features that change together within a step.
class JointCounts {
 public:
  static constexpr Row kEnded = kNoVisit;  // where a transition leads if it ends the episode

  struct Transition {
    Row from, to;
    double count;
  };

  // The log must outlive this.
  JointCounts(const Log& log, Subset features);

  // Counts the steps logged since the last call. Returns the lowest visit count that any of them
  // brought its state-action pair to, or `kNoVisit` if there were none.
  Row catch_up();

  size_t states() const { return departures_.size(); }
  Row visits(size_t state) const { return departures_[state]; }
  Row visits(int action, size_t state) const { return pairs_.visits(action * states() + state); }
  double mean_reward(int action, size_t state) const {
    return pairs_.mean(action * states() + state, 0);
  }
  std::span<const Transition> transitions(int action) const { return transitions_[action]; }

  // The standard deviation of the reward among steps with one state and action.
  double reward_noise() const;

  // Mixes one action's counts into a factored model's Q-values `q`, in place. With n visits, the
  // reward (the model's is in `rewards`) and the discounted next value each become
  //   (weight * the model's + the sum over the visits) / (weight + n).
  void blend(int action, std::span<const double> rewards, std::span<const double> values,
             double discount, ModelWeights weights, std::span<double> q) const;

  // Zeroes the Q-values of states seen only at an episode's end. A factored model can reach them as
  // live states, and nothing is ever learned there, so optimism would chase them for good.
  void close_terminal_states(std::span<double> q) const;

 private:
  const Log& log_;
  Subset features_;
  CellCounts pairs_;                                  // visits and rewards by action and state
  std::vector<std::vector<Transition>> transitions_;  // by action
  std::unordered_map<std::uint64_t, size_t> places_;  // each transition's index in its list
  std::vector<Row> departures_;                       // steps taken from each state
  std::vector<bool> ended_in_;                        // by state, if an episode ended there
  std::vector<Row> ends_;                             // the states with `ended_in_` set
  double squared_error_ = 0, repeats_ = 0;            // for the rewards' pooled variance
  size_t counted_ = 0;
};

}  // namespace fsee
