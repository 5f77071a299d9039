// AutoFSEE's schedule: when it searches for structure, and when it plans. The log is coded as in
// coding.hpp, the choice of features is in focus.hpp, and exploration is in exploration_bonus.hpp.
#pragma once

#include <array>
#include <optional>

#include "fsee/auto_fsee/coding.hpp"
#include "fsee/auto_fsee/exploration_bonus.hpp"
#include "fsee/auto_fsee/focus.hpp"
#include "fsee/base/random.hpp"
#include "fsee/continuous/real_plan.hpp"
#include "fsee/network/network_mdp.hpp"
#include "fsee/plan/planner.hpp"
#include "fsee/search/graph.hpp"

namespace fsee {

// The online agent. It is not thread-safe. An interrupted call leaves it usable.
class AutoFsee {
 public:
  struct DatedPlan {
    size_t made_at = 0;  // the log's length at planning; 0 if there is no plan yet
    ValueFunction planned;
  };

  // The agent's schedule and plans. Restoring also needs the log, network and `Network::Scratch`.
  struct Checkpoint {
    static constexpr int kVersion = 3;  // raise when a saved plan or scratch would not fit

    size_t deep_search_at = 0;
    size_t novel_at = 0;
    std::array<DatedPlan, 2> plans;  // greedy, then exploring
  };

  // The log must outlive this, and loses its old steps if the environment's dynamics or reward
  // change. With `select` off, every feature is planned on.
  AutoFsee(AgentLog& log, bool select, double discount, std::uint64_t seed);

  // Call after each step joins the log. Returns whether it ran a structure search.
  bool learn();
  // Runs a structure search with the whole log's work budget, as after adding many steps at once.
  void search_deeply();

  // Each action's value; minus infinity if the mask forbids it. Here and in `best_parts`, an
  // empty mask means the predicted one. If the agent wants a random action, all values are equal.
  std::vector<double> action_values(std::span<const double> state, bool explore, Mask mask = {},
                                    AgentLog::Earlier earlier = {});
  // The best multi-part action, by a search over its parts, for actions too many to list.
  std::vector<Code> best_parts(std::span<const double> state, bool explore, Mask mask = {});

  const Coding& coding() const { return coding_; }
  const Network& network() const { return focus_.network; }
  // The features that the agent plans on and explores.
  Subset features() const;
  // The features that the agent added (earlier actions, differences), numbered after the log's.
  std::vector<Coding::Feature> derived() const;
  // The features in the tabular model, where a one-hot group counts as its first member.
  const Subset& focus() const { return focus_.features; }
  // The real-valued features that are planned on as bins, since the plan is tabular.
  Subset binned() const { return control_ ? common(focus_.features, coding_.amounts()) : Subset(); }
  // The dependency graph of the necessary features, or of all features if `select` is off.
  Graph graph() const;
  size_t searched_at() const { return searched_at_; }
  // The number of steps dropped from the log because the environment changed after them.
  size_t forgotten() const { return forgotten_; }
  Planner::Kind planner() const {
    if (on_reals_) return on_reals_->plan->kind();
    return control_ ? control_->planner->kind() : Planner::Kind::kExact;
  }

  const Checkpoint& checkpoint() const { return schedule_; }
  // Restores a saved agent. The log must hold exactly `searched_at` steps, since a model's noise is
  // judged when it is made. Then append the rest, and call `catch_up`. Bad input changes nothing.
  void restore(Coding coding, Network network, const Subset& features, size_t searched_at,
               size_t forgotten, std::optional<Checkpoint> checkpoint);
  // Learns the new steps with no search or plan. True if one hit a rare cell or an extreme reward.
  bool catch_up();

 private:
  // The model, bonus and planner, which are rebuilt after each structure search.
  struct Control {
    std::unique_ptr<LearnedMdp> model;
    ExplorationBonus bonus;
    std::unique_ptr<Planner> planner;
  };
  // The model and plan that replace the tabular ones (`Control`) if a real-valued feature matters.
  struct OnReals {
    RealStructure structure;
    std::unique_ptr<RealPlan> plan;
    // The features appended to the state: differences of pairs, and then some earlier actions.
    std::vector<Subset> differences;
    int lags;
  };

  // Builds the model and planner. Narrows `focus` to its fallback if no tabular planner suits it.
  std::unique_ptr<Control> make_control(const Log& coded, Focus& focus,
                                        const WeakCauses& causes) const;
  // Null unless a real-valued feature matters or is worth exploring, and the actions are few.
  std::unique_ptr<OnReals> make_on_reals(const Coding& coding, const Focus& focus) const;
  bool acts_at_random(Random& random, double half_life) const;

  double search_gap() const;  // the steps between structure searches, when the plan is tabular
  bool search_is_due() const;
  bool bonus_is_myopic() const;
  double steps_a_plan() const;  // the steps whose work budget pays for one plan
  bool plan_is_due(const DatedPlan& last) const;
  size_t first_step_of_new_rules() const;  // 0 if the rules have not changed
  // Drops the steps from before a change in the environment's dynamics or reward, if one is found.
  void forget_old_rules();
  // Searches and plans on real values alone. Returns false, and changes nothing, if that will not
  // do.
  bool stays_on_reals(bool deep);
  void search();
  std::vector<double> with_derived(std::span<const double> state, AgentLog::Earlier earlier) const;
  // Checks the state and the mask, fills in an empty mask, and codes the state.
  std::vector<Code> prepare(std::span<const double> state, AgentLog::Earlier earlier, Mask& mask);
  const Bonus* bonus(bool explore) const { return explore ? &control_->bonus : nullptr; }
  const ValueFunction& fresh_plan(bool explore);

  AgentLog& log_;
  bool select_;
  double discount_;
  std::uint64_t seed_;
  Focus focus_{.seeking = true};
  size_t searched_at_ = 0, forgotten_ = 0;
  Coding coding_;
  std::unique_ptr<Log> coded_;  // null before the first search
  Subset uncoded_;              // features with a value unseen at the last structure search
  std::unique_ptr<Control> control_;
  std::unique_ptr<OnReals> on_reals_;
  Checkpoint schedule_;
};

}  // namespace fsee
