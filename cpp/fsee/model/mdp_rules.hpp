// Builds a factored MDP from a user's tables. Later dynamics or termination override earlier ones.
#pragma once

#include <optional>

#include "fsee/model/factored_mdp.hpp"

namespace fsee {

struct MdpRule {
  Factor factor;
  std::vector<int> actions;  // the actions under which the rule applies, ascending
};

// Collects an MDP's tables. Actions with equal tables share one, which saves the planner work, and
// a table that later rules override under all its actions is dropped.
class MdpRules {
 public:
  struct Kept {
    std::shared_ptr<const FixedFactor> table;
    std::vector<int> actions;
  };
  using Rules = std::vector<Kept>;

  MdpRules(std::vector<int> arities, int actions);

  void set_dynamics(int feature, MdpRule rule);
  void add_reward(MdpRule rule);
  void set_termination(MdpRule rule);

  // The first (feature, action) pair that no rule gives dynamics, if there is one.
  std::optional<std::pair<int, int>> first_missing() const;
  FactoredMdp model() const;

  const std::vector<int>& arities() const { return arities_; }
  const std::vector<Rules>& dynamics() const { return dynamics_; }
  const Rules& rewards() const { return rewards_; }
  const Rules& termination() const { return termination_; }

 private:
  Kept checked(MdpRule rule, int width) const;

  std::vector<int> arities_;
  int actions_;
  std::vector<Rules> dynamics_;
  Rules rewards_, termination_;
};

}  // namespace fsee
