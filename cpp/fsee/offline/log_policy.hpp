// A cautious policy, planned once on the model of a fixed log.
#pragma once

#include <optional>

#include "fsee/offline/penalty.hpp"
#include "fsee/plan/planner.hpp"
#include "fsee/search/network.hpp"

namespace fsee {

// Nothing changes after construction, so threads may share it.
class LogPolicy {
 public:
  // `log` and `network` are those of `narrowed`, and the log must outlive this. Given the `q` and
  // `unknown_value` of an earlier policy as `saved`, it answers as that did and does not plan.
  LogPolicy(const Log& log, const Network& network, double discount, std::uint64_t seed,
            std::optional<ValueFunction> saved = std::nullopt);
  LogPolicy(const LogPolicy&) = delete;  // its parts refer to each other
  LogPolicy& operator=(const LogPolicy&) = delete;

  bool exact() const { return planner_->kind() == Planner::Kind::kExact; }
  const ValueFunction& planned() const { return planned_; }
  // The codes in a state, which may be none.
  size_t width() const { return model_.features().size(); }
  int actions() const { return model_.log().actions(); }

  // Each takes `count` states laid end to end. Uncertainty is by state and then action.
  std::vector<Code> act(std::span<const Code> states, size_t count) const;
  std::vector<double> uncertainty(std::span<const Code> states, size_t count) const;

 private:
  template <class Visit>
  void for_states(std::span<const Code> states, size_t count, Visit visit) const;

  LearnedMdp model_;
  UncertaintyPenalty penalty_;
  std::unique_ptr<Planner> planner_;
  ValueFunction planned_;
  std::uint64_t seed_;
};

}  // namespace fsee
