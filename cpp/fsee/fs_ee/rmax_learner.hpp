// An R-max agent's state between steps: its DBNs, and its cached plans from rmax.hpp.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "fsee/fs_ee/focus.hpp"
#include "fsee/fs_ee/rmax.hpp"

namespace fsee {

class RMaxLearner {
 public:
  // Raise `AutoFsee::Checkpoint::kVersion`, which all agents save under, when this layout changes.
  struct DatedPlan {
    // What the plan is for: the DBN count, the target's number or -1, then the features in focus.
    std::vector<std::int64_t> goal;
    size_t made_at = 0;  // the log's length at planning
    Subset features;
    std::vector<double> q;  // by action, then joint value of `features`; empty if over budget
  };
  using Plans = std::map<bool, DatedPlan>;  // keyed by whether the plan explores

  // A parent is significant at level `alpha`. The log must outlive this.
  RMaxLearner(const Log& log, Row m, double epsilon, double r_max, double discount, double alpha);

  void catch_up();

  // Adds a DBN whose candidates are all parent sets of size `k`. Earlier DBNs stay as fallbacks.
  void add_dbn(size_t k);
  // Each `use_` call replaces the DBNs with one whose candidates are all sets of size `k`, the
  // given `parents`, or the significant ones. Over a budget, it returns false instead.
  bool use_all_sets(size_t k);
  bool use_parents(const std::vector<Subset>& parents);
  bool use_shown_parents();

  // The features for directed exploration: those that a plan on all of them would read.
  Subset worth_exploring() const;

  // The next four throw if there is no DBN. `superset_test` and `refutation` use the newest DBN.
  void superset_test(const Subset& features, const SupersetSettings& settings);
  std::optional<Refutation> refutation(int feature) const;
  // Repeatedly drops each feature that has no unrefuted parent set among the features still kept.
  // Only the `explored`, and those that a plan for the reward would read, are tested.
  Subset survivors(Subset features, const Subset& explored) const;
  Graph graph(const Subset& within, const Subset& also) const;

  // Sets what to plan for: the reward on `features`, and any `target` when exploring. The experts
  // depend on what was aimed at when, so call this after every step.
  void aim(const Subset& features, const std::optional<ExplorationTarget>& target);

  // Each action's value, from a plan renewed when due. Empty if there is no DBN, or planning was
  // over budget.
  std::vector<double> action_values(std::span<const Code> state, bool explore, bool trust_refuted);

  const Log& log() const { return log_; }
  size_t dbns() const { return dbns_.size(); }
  // Why there is no plan, if a budget is the reason.
  const std::string& refusal() const { return refusal_; }
  // The features that the plan for the reward reads, if it has had to leave out ancestors.
  std::optional<Subset> partial_plan() const;
  const Plans& plans() const { return plans_; }
  // Loads saved plans. Throws, and changes nothing, if they do not fit the log.
  void restore(std::string refusal, Plans plans);

 private:
  bool use(Candidates candidates);
  std::shared_ptr<const ParentSets> parent_sets(const Subset& features,
                                                std::optional<SupersetSettings> test) const;
  const ParentSets& tested() const;
  void refocus(std::shared_ptr<const ParentSets> sets);
  PlanFocus focus(const Subset& features, const Subset& goal, size_t most) const;
  DbnLearner::Pools pools() const;
  bool is_due(const DatedPlan& plan) const;
  const DatedPlan& current_plan(bool explore, bool trust_refuted);

  const Log& log_;
  DbnSettings settings_;
  double discount_, alpha_;
  std::vector<std::unique_ptr<DbnLearner>> dbns_;  // newest first

  Subset features_;
  std::optional<ExplorationTarget> target_;
  std::shared_ptr<const ParentSets> shown_;  // the parents by which the plans are focused
  size_t refocus_at_ = 0;                    // the log's length at which to find them anew
  int turn_ = 0;
  bool focused_ = false;  // whether the next two follow from the above
  PlanFocus for_reward_, for_target_;

  size_t learned_ = 0;
  size_t changed_at_ = 0;  // the log's length when the set of known cells last changed
  double lowest_reward_ = 0;
  Plans plans_;
  std::string refusal_;
};

}  // namespace fsee
