// The transitions that an agent has seen, where states are real numbers.
#pragma once

#include <span>

#include "fsee/data/masks.hpp"

namespace fsee {

class RealLog {
 public:
  RealLog(size_t features, int actions);

  // Adds a batch of steps, laid out as for `Log::append`. Bad input throws, and adds nothing.
  void append(std::span<const double> states, std::span<const Code> actions,
              std::span<const double> rewards, std::span<const double> next_states,
              std::span<const Code> terminated);
  void require_state(std::span<const double> state) const;

  size_t steps() const { return actions_.size(); }
  int features() const { return static_cast<int>(now_.size()); }
  int actions() const { return action_count_; }
  size_t reward_factors() const { return steps() == 0 ? 0 : rewards_.size() / steps(); }

  std::span<const double> now(int feature) const { return now_[feature]; }
  std::span<const double> next(int feature) const { return next_[feature]; }
  std::span<const Code> actions_taken() const { return actions_; }
  std::span<const Code> terminated() const { return terminated_; }
  std::span<const double> rewards() const { return rewards_; }  // by step, then factor
  std::span<const double> total_rewards() const { return totals_; }
  const Masks& masks() const { return masks_; }
  Masks& masks() { return masks_; }

 private:
  int action_count_;
  Masks masks_;
  std::vector<std::vector<double>> now_, next_;
  std::vector<Code> actions_, terminated_;
  std::vector<double> rewards_, totals_;
};

}  // namespace fsee
