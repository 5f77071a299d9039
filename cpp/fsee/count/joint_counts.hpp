// A log's counts of rewards, transitions and endings, in each joint state of some features.
#pragma once

#include <unordered_map>

#include "fsee/count/cell_counts.hpp"
#include "fsee/data/log.hpp"

namespace fsee {

// A factored model generalises, but it misses parents that the search has not found yet, and
// features that move together within a step. These plain counts correct it where they are many.
class JointCounts {
 public:
  // The log must outlive this.
  JointCounts(const Log& log, Subset features);

  // Counts the log's new steps. Returns the lowest visit count, just after its step, of any new
  // step's state and action, or `kNoVisit` if there was no step.
  Row catch_up();

  size_t states() const { return departures_.size(); }
  Row visits(size_t state) const { return departures_[state]; }
  Row visits(int action, size_t state) const { return pairs_.visits(action * states() + state); }

  // The standard deviation of the reward among steps with one state and action.
  double reward_noise() const;

  // Shrinks the counted values of one action towards the model's values `q`, in place:
  //   q <- (weight * q + sum over the n visits of (reward + discount * next value)) / (weight + n)
  void blend(int action, std::span<const double> values, double discount, double weight,
             std::span<double> q) const;

  // Zeroes states seen only as the end of an episode. Independent features can reach them in a
  // model, and nothing is ever learned there, so optimism would chase them for good.
  void close_dead_ends(std::span<double> q) const;

 private:
  struct Transition {
    Row from, to;
    double count;
  };

  const Log& log_;
  Subset features_;
  CellCounts pairs_;                                  // by action and state; sums the reward
  std::vector<std::vector<Transition>> transitions_;  // by action
  std::unordered_map<std::uint64_t, size_t> places_;  // of each transition in its action's list
  std::vector<Row> departures_;                       // by state
  std::vector<bool> ended_in_;                        // by state
  std::vector<Row> ends_;                             // the states with `ended_in_` set
  double squared_error_ = 0, repeats_ = 0;            // of rewards, within state and action
  size_t counted_ = 0;
};

}  // namespace fsee
