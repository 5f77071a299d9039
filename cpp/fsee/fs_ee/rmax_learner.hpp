// An R-max agent's state between steps: its DBNs, and its cached plans from rmax.hpp.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "fsee/fs_ee/rmax.hpp"

namespace fsee {

class RMaxLearner {
 public:
  // Raise `AutoFsee::Checkpoint::kVersion`, which all agents save under, when this layout changes.
  struct DatedPlan {
    // What the plan is for: the DBN count, the target's number or -1, then the features asked for.
    std::vector<std::int64_t> goal;
    size_t made_at = 0;  // the log's length at planning
    Subset features;
    std::vector<double> q;  // by action, then joint value of `features`; empty if over budget
  };
  using Plans = std::map<bool, DatedPlan>;  // keyed by whether the plan explores

  // The log must outlive this.
  RMaxLearner(const Log& log, Row m, double epsilon, double r_max, double discount);

  void catch_up();

  // Adds a DBN whose candidates are all parent sets of size `k`. Earlier DBNs stay as fallbacks.
  void add_dbn(size_t k);
  // Each `use_` call replaces the DBNs with one whose candidates are all sets of size `k`, the
  // given `parents`, or the significant ones. Over the memory budget, it returns false instead.
  bool use_all_sets(size_t k);
  bool use_parents(const std::vector<Subset>& parents);
  bool use_shown_parents(double alpha);

  // The next four throw if there is no DBN. `superset_test` and `refutation` use the newest DBN.
  void superset_test(const Subset& features, const SupersetSettings& settings);
  const std::optional<Refutation>& refutation(int feature) const;
  // Repeatedly drops each feature that has no unrefuted parent set among the features still kept.
  Subset survivors(Subset features) const;
  Graph graph(const Subset& within, const Subset& also, double alpha) const;

  // Each action's value, from a plan renewed when due: for the reward on `features`, or for any
  // `target` if `explore` is set. Empty if there is no DBN, or planning was over budget.
  std::vector<double> action_values(std::span<const Code> state, bool explore,
                                    const Subset& features,
                                    const std::optional<ExplorationTarget>& target,
                                    bool trust_refuted);

  const Log& log() const { return log_; }
  size_t dbns() const { return dbns_.size(); }
  // Why there is no plan, if a budget is the reason.
  const std::string& refusal() const { return refusal_; }
  const Plans& plans() const { return plans_; }
  // Loads saved plans. Throws, and changes nothing, if they do not fit the log.
  void restore(std::string refusal, Plans plans);

 private:
  template <class Candidates>
  std::unique_ptr<DbnLearner> new_dbn(const Candidates& candidates);
  template <class Candidates>
  bool use(const Candidates& candidates);
  const DbnLearner& dbn_for(const Subset& features) const;
  bool is_due(const DatedPlan& plan) const;
  const DatedPlan& current_plan(bool explore, const Subset& features,
                                const std::optional<ExplorationTarget>& target, bool trust_refuted);

  const Log& log_;
  DbnSettings settings_;
  double discount_;
  std::vector<std::unique_ptr<DbnLearner>> dbns_;  // newest first
  size_t learned_ = 0;
  size_t changed_at_ = 0;  // the log's length when the set of known cells last changed
  double lowest_reward_ = 0;
  Plans plans_;
  std::string refusal_;
};

}  // namespace fsee
