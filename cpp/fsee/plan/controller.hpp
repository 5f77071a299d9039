// Chooses actions on an estimated model, by one rule for exploring and for being careful.
#pragma once

#include <optional>

#include "fsee/count/joint.hpp"
#include "fsee/plan/estimate.hpp"

namespace fsee {

// With a chance equal to its doubt, an action leads somewhere unknown. The stance says what that
// is worth: more than the best state, as the model has it, or less than the worst state.
enum class Stance : std::uint8_t { kOptimistic, kNeutral, kCautious };

struct Plan {
  std::vector<double> values;        // of each state
  std::vector<double> plain_values;  // the same with no doubt
  std::vector<double> q;             // by action and then state, before the first step's doubt
  double unknown_value = 0;
};

class Controller {
 public:
  // With `cover`, whole states count as cells too, if the features can be steered at all.
  Controller(const Log& log, const Network& network, const Subset& features, size_t steps,
             bool cover, double discount);

  // Returns whether the new steps call for a new plan.
  bool catch_up();

  // Whether the features' joint space is small enough to solve. If not, there are no plans.
  bool exact() const { return joint_.has_value(); }
  // The arithmetic in one iteration of planning.
  double operations() const { return operations_; }

  // Improves on `before`, which may be empty, by at most `iterations`.
  Plan plan(Stance stance, const Plan& before, size_t iterations);

  // The value of each action: from `plan` if exact, else by sampling from `seed`.
  std::vector<double> action_values(std::span<const Code> state, Stance stance, const Plan& plan,
                                    std::uint64_t seed);

  std::vector<double> doubts(std::span<const Code> state, Stance stance) const;

 private:
  std::vector<double> margins(Stance stance, const JointCounts& joint) const;
  double abyss(Stance stance) const;
  double joint_doubt(Stance stance, int action, size_t state) const;

  Estimate estimate_;
  std::optional<JointCounts> joint_;
  double discount_;
  double operations_ = 0;
  double model_weight_ = 0;    // against the joint counts, in visits
  double cautious_trust_ = 1;  // multiplies that
  bool covers_ = false;
  double joint_enough_ = kEnoughIfCertain;
};

}  // namespace fsee
