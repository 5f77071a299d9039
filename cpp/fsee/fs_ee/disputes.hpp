// The score between each two meteorologists, on the samples where their forecasts were apart.
#pragma once

#include <span>

#include "fsee/base/types.hpp"

namespace fsee {

// Most experts lose at their first chance, so the forecasts are kept, and a pair is scored from
// them when it may have had `m` disputes. They are summed into a tally for each pair only once few
// experts remain, or those that do are too alike to be told apart soon.
class Disputes {
 public:
  struct State {
    // For each pair of experts, or none: the samples on which they were apart, and the later one's
    // squared error on those minus the earlier one's.
    std::vector<Row> counts;
    std::vector<float> error_gaps;
    // For each sample not in the tallies: its outcome, and then each expert's forecast.
    std::vector<double> forecasts;
  };

  // Forecasts have `width` numbers, and are apart if any two differ by `apart` or more.
  Disputes(size_t experts, size_t width, Row m, double apart)
      : experts_(experts), width_(width), m_(m), apart_(apart) {}

  // About the most memory that the disputes of so many experts take.
  static double bytes(double experts, size_t width, Row m);

  // Records one sample, and drops each expert that has more squared error than a rival after `m`
  // disputes with it. Returns the former places of those that remain.
  std::vector<int> settle(std::span<const double> outcome, std::span<const double> forecasts);

  const State& state() const { return state_; }
  // Throws, and changes nothing, if `state` does not fit so many experts.
  void restore(State state, size_t experts);

 private:
  struct Tally {
    Row count = 0;
    float error_gap = 0;
  };

  size_t stride() const { return (experts_ + 1) * width_; }
  size_t samples() const { return state_.forecasts.size() / stride(); }
  const double* forecast(size_t sample, size_t expert) const {
    return &state_.forecasts[sample * stride() + (expert + 1) * width_];
  }
  bool apart(size_t sample, size_t later, size_t earlier) const;
  double squared_error(size_t sample, size_t expert) const;
  Tally summed(size_t later, size_t earlier) const;
  Tally tally(size_t later, size_t earlier) const;
  bool is_decided(size_t later, size_t earlier, size_t last) const;
  void keep(const std::vector<int>& experts);
  bool should_sum_up() const;
  void sum_up();

  size_t experts_, width_;
  Row m_;
  double apart_;
  State state_;
};

}  // namespace fsee
