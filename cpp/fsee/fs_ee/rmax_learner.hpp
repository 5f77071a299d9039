// What an R-max agent holds from step to step: its DBNs, and the plans that rmax.hpp makes on them.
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
    // The number of DBNs, the target's number or -1, and then the features that were asked for.
    std::vector<std::int64_t> goal;
    size_t made_at = 0;  // the log's length then
    Subset features;
    std::vector<double> q;  // by action, then joint value of `features`; empty if it was refused
  };
  using Plans = std::map<bool, DatedPlan>;  // by whether it explores

  // The log must outlive this.
  RMaxLearner(const Log& log, Row m, double epsilon, double r_max, double discount);

  // Learns from the log's new steps.
  void catch_up();

  // Adds a DBN of all parent sets of size `k`. Earlier ones stay, to fall back on.
  void add_dbn(size_t k);
  // Each replaces the DBNs with one, unless it would pass the memory budget, and says whether it
  // did: of all parent sets of one size, of those given, or of the parents that the data show.
  bool use_all_sets(size_t k);
  bool use_parents(const std::vector<Subset>& parents);
  bool use_shown_parents(double alpha);

  // These need a DBN. The first two are those of the current one.
  void superset_test(const Subset& features, const SupersetSettings& settings);
  const std::optional<Refutation>& refutation(int feature) const;
  // Drops each feature that is refuted, or has no parent set among the rest, until none is left to.
  Subset survivors(Subset features) const;
  Graph graph(const Subset& within, const Subset& also, double alpha) const;

  // Plans if it is time to, for the reward on `features`, or while exploring for any `target`.
  // Empty if there is no DBN, or planning was refused.
  std::vector<double> action_values(std::span<const Code> state, bool explore,
                                    const Subset& features,
                                    const std::optional<ExplorationTarget>& target,
                                    bool trust_refuted);

  const Log& log() const { return log_; }
  size_t dbns() const { return dbns_.size(); }
  // Why there is no plan, if a budget is the reason.
  const std::string& refusal() const { return refusal_; }
  const Plans& plans() const { return plans_; }
  // Refuses plans that do not fit the log, and then changes nothing.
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
  std::vector<std::unique_ptr<DbnLearner>> dbns_;  // the current one first
  size_t learned_ = 0;
  size_t changed_at_ = 0;  // the log's length when what is known last changed
  double lowest_reward_ = 0;
  Plans plans_;
  std::string refusal_;
};

}  // namespace fsee
