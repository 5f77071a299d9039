// The transitions that AutoFSEE has seen, with each observation's raw values, before any binning.
#pragma once

#include <array>
#include <span>

#include "fsee/data/masks.hpp"

namespace fsee {

// A column of numbers, which takes two bytes for each while all are small whole numbers.
class NumberColumn {
 public:
  void push_back(double value);
  void forget(size_t count);
  double operator[](size_t row) const { return wide_.empty() ? small_[row] : wide_[row]; }
  std::vector<double> all() const {
    return wide_.empty() ? std::vector<double>(small_.begin(), small_.end()) : wide_;
  }

 private:
  std::vector<Code> small_;
  std::vector<double> wide_;
};

class AgentLog {
 public:
  static constexpr int kLags = 3;
  // An episode's last actions, latest first, each as its index + 1, or 0 where there was none yet.
  using Earlier = std::array<Code, kLags>;

  // `parts` gives the arity of each component of an action. A plain discrete action is one part.
  AgentLog(size_t features, const std::vector<int>& parts);

  // Adds a batch of steps, laid out as for `Log::append`. Bad input throws, and adds nothing.
  void append(std::span<const double> states, std::span<const Code> actions,
              std::span<const double> rewards, std::span<const double> next_states,
              std::span<const Code> endings);
  void require_state(std::span<const double> state) const;
  void require_earlier(Earlier earlier) const;
  // Overrides the actions that preceded `step`. By default they continue from the previous logged
  // step if that led to this step's state, and are otherwise all 0.
  void set_earlier(size_t step, Earlier earlier);
  // Drops the first `count` steps.
  void forget(size_t count);
  // A copy with `lags` more features: the latest actions, each as its index + 1, or 0 for none.
  AgentLog with_lags(int lags) const;
  // A copy with one more feature for each pair: its second feature minus its first.
  AgentLog with_differences(const std::vector<Subset>& pairs) const;

  size_t steps() const { return endings_.size(); }
  int features() const { return static_cast<int>(now_.size()); }
  bool has_parts() const { return masks_.parts().size() > 1; }
  // The number of discrete actions, or 1 if an action has several components.
  int actions() const { return has_parts() ? 1 : masks_.parts()[0]; }
  size_t reward_factors() const { return steps() == 0 ? 0 : rewards_.size() / steps(); }

  Earlier earlier(size_t step) const { return earlier_[step]; }
  Earlier earlier_after(size_t step) const;
  const NumberColumn& now(int feature) const { return now_[feature]; }
  const NumberColumn& next(int feature) const { return next_[feature]; }
  std::span<const Code> actions_taken() const { return actions_; }  // by step, then part
  std::span<const Code> endings() const { return endings_; }        // as in `Log::endings`
  std::span<const double> rewards() const { return rewards_; }      // by step, then factor
  std::span<const double> total_rewards() const { return totals_; }
  const Masks& masks() const { return masks_; }
  Masks& masks() { return masks_; }

 private:
  Masks masks_;
  std::vector<NumberColumn> now_, next_;
  std::vector<Code> actions_, endings_;
  std::vector<Earlier> earlier_;
  std::vector<double> rewards_, totals_;
};

}  // namespace fsee
