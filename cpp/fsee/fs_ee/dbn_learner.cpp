#include "fsee/fs_ee/dbn_learner.hpp"

#include <cmath>

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"
#include "fsee/fs_ee/constants.hpp"

namespace fsee {

DbnLearner::DbnLearner(const Log& log, Candidates candidates, const DbnSettings& settings,
                       bool is_last_resort)
    : log_(log),
      candidates_(std::move(candidates)),
      settings_(settings),
      is_last_resort_(is_last_resort) {
  require(log.steps() > 0, "the learner needs a step to know the reward's factors");
  const auto& [k, given] = candidates_;
  if (given.empty()) {
    const Subset features = first_features(log.features());
    require(k >= 1 && k <= features.size(), "K must be from 1 to the number of features");
    const double sorting = std::pow(4, std::max(static_cast<int>(k) - 3, 0));
    if (k > kMaxOrder ||
        (k > 1 && total_cells(features, k, log.arities()) * sorting > fs_ee::kMaxSweptCells)) {
      throw OverBudget("the parent sets would be too many to test");
    }
    return;
  }
  require(std::ssize(given) == outputs_of(log), "each reward factor needs one list of parents");
  for (const Subset& parents : given) require_features(parents, log.features());
  require_memory(
      sum_of(first_features(given.size()), [&](int output) { return bytes(output, {}); }),
      fs_ee::kMemoryBudget, "the count tables");
}

double DbnLearner::bytes(int output, const Subset& pool) const {
  const auto& given = candidates_.given;
  const size_t k = std::min(candidates_.k, pool.size());
  const double experts = given.empty() ? choose(pool.size(), k) : 1;
  const double cells = given.empty() ? total_cells(pool, k, log_.arities())
                                     : cell_count(given[output], log_.arities());
  return log_.actions() *
         Meteorologists::bytes(experts, cells, forecast_width(log_, output), settings_.m);
}

bool DbnLearner::cover(const Pools& pools, bool only) {
  const auto& [k, given] = candidates_;
  std::erase_if(by_output_, [&](const auto& entry) {
    const auto wanted = pools.find(entry.first);
    if (wanted == pools.end()) return only;
    const Subset& had = entry.second.pool;
    const bool is_small = is_last_resort_ && wanted->second.size() < k;
    return given.empty() && (is_small ? wanted->second != had : !within(wanted->second, had));
  });
  const auto lacking = filtered(
      std::vector<std::pair<int, Subset>>(pools.begin(), pools.end()), [&](const auto& entry) {
        return !by_output_.contains(entry.first) && (is_last_resort_ || entry.second.size() >= k);
      });
  const double total =
      sum_of(by_output_, [&](const auto& entry) { return bytes(entry.first, entry.second.pool); }) +
      sum_of(lacking, [&](const auto& entry) { return bytes(entry.first, entry.second); });
  if (total > fs_ee::kMemoryBudget) {
    const bool had_some = !by_output_.empty();
    by_output_.clear();
    return had_some && cover(pools, true);
  }
  for (const auto& [output, pool] : lacking) {
    const bool is_reward = output > termination_output(log_);
    const Meteorologists untaught(log_.arities(),
                                  given.empty() ? subsets_of(pool, std::min(k, pool.size()))
                                                : std::vector<Subset>{given[output]},
                                  forecast_width(log_, output), settings_.m,
                                  settings_.epsilon * (is_reward ? settings_.reward_scale : 1));
    teach(output, by_output_[output] = {pool, std::vector(log_.actions(), untaught)});
  }
  return true;
}

bool DbnLearner::teach(int output, Experts& experts) const {
  const int factor = output - termination_output(log_) - 1;
  const Subset& read = candidates_.given.empty() ? experts.pool : candidates_.given[output];
  thread_local std::vector<Code> state;
  thread_local std::vector<double> outcome;
  state.resize(log_.features());
  bool changed = false;
  for (size_t& step = experts.learned; step < log_.steps(); ++step) {
    checkpoint();
    const Code ended = log_.terminated().codes[step];
    outcome.assign(forecast_width(log_, output), 0);
    if (output >= termination_output(log_)) {
      outcome[0] = factor < 0 ? ended : log_.rewards(factor)[step];
    } else if (ended == 0) {
      outcome[log_.next(output).codes[step]] = 1;
    } else {
      continue;
    }
    for (const int feature : read) state[feature] = log_.table().column(feature)[step];
    changed |= experts.by_action[log_.action(step)].update(state, outcome);
  }
  return changed;
}

bool DbnLearner::catch_up() {
  bool changed = false;
  for (auto& [output, experts] : by_output_) changed |= teach(output, experts);
  return changed;
}

const Meteorologists* DbnLearner::learner(int output, int action) const {
  const auto found = by_output_.find(output);
  return found == by_output_.end() ? nullptr : &found->second.by_action[action];
}

}  // namespace fsee
