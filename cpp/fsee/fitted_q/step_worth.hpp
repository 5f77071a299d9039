// Whether a policy gains enough from knowing the time step to make its user keep count of steps.
#pragma once

#include "fsee/fitted_q/constants.hpp"

namespace fsee {

class StepWorth {
 public:
  // Adds one logged step's Q values: of the action chosen knowing how many steps are left, of the
  // action chosen without, and of the logged one. `doubt` is their differences' standard error.
  void add(double knowing, double blind, double logged, double doubt) {
    lost_ += std::max(0.0, knowing - blind - doubt), gained_ += knowing - logged, ++steps_;
  }

  bool is_needed(double reward_deviation) const {
    return lost_ > fitted::kStepWorth * gained_ &&
           lost_ > fitted::kLeastStepWorth * reward_deviation * steps_;
  }

 private:
  double lost_ = 0, gained_ = 0, steps_ = 0;
};

}  // namespace fsee
