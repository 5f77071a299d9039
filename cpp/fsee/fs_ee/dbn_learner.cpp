#include "fsee/fs_ee/dbn_learner.hpp"

#include <map>

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"
#include "fsee/data/edges.hpp"
#include "fsee/fs_ee/constants.hpp"

namespace fsee {
namespace {

// Whether adding from |parents| + 1 to `most` features refutes `parents`.
bool refuted_at_higher_order(const Table& table, const Partition& rows, const Subset& parents,
                             const Subset& features, int most, ErrorBudget budget) {
  const Subset others = without(features, parents);
  const Partition given = rows.given(table, parents);
  const auto tested = static_cast<int>(parents.size());
  for (int order = tested + 1; order <= most; ++order) {
    const double bar = budget.bar(others.size(), order, tested);
    if (refute(table, given, others, {.order = order, .bar = bar})) return true;
  }
  return false;
}

// The unrefuted parent sets of the least size below `k`, best first. The best must also survive
// adding `k` features, or an interaction that only order `k` can show would stay hidden.
std::vector<Subset> smallest_unrefuted(const Table& table, const Partition& rows,
                                       const Subset& features, size_t k,
                                       const SupersetSettings& settings) {
  for (size_t size = 1; size < k && size <= features.size(); ++size) {
    const auto sets = subsets_of(features, size);
    const auto verdicts = superset_test(table, rows, sets, features, settings);
    std::multimap<double, Subset> by_loss;
    for (size_t i = 0; i < sets.size(); ++i) {
      if (!verdicts[i]) by_loss.emplace(nats(rows.given(table, sets[i]).loss()), sets[i]);
    }
    if (by_loss.empty() || refuted_at_higher_order(table, rows, by_loss.begin()->second, features,
                                                   static_cast<int>(k), {settings.alpha})) {
      continue;
    }
    return mapped(by_loss, [](const auto& entry) { return entry.second; });
  }
  return {};
}

}  // namespace

DbnLearner::DbnLearner(const Log& log, size_t k, const DbnSettings& settings) : log_(log) {
  const Subset features = first_features(log.features());
  require(k >= 1 && k <= features.size(), "K must be from 1 to the number of features");
  const double cells = total_cells(features, k, log.arities());
  const double bytes = sum_of(first_features(outputs()), [&](int output) {
    return Meteorologists::bytes(choose(features.size(), k), cells, width(output));
  });
  require_memory(bytes * log.actions(), fs_ee::kMemoryBudget, "the meteorologists' tables");
  const auto candidates = subsets_of(features, k);
  for (int output = 0; output < outputs(); ++output) add_learners(output, candidates, settings);
  catch_up();
}

DbnLearner::DbnLearner(const Log& log, const std::vector<Subset>& parents,
                       const DbnSettings& settings)
    : log_(log) {
  require(std::ssize(parents) == outputs(), "each reward factor needs one list of parents");
  double bytes = 0;
  for (int output = 0; output < outputs(); ++output) {
    require_features(parents[output], log.features());
    bytes += Meteorologists::bytes(1, cell_count(parents[output], log.arities()), width(output));
  }
  require_memory(bytes * log.actions(), fs_ee::kMemoryBudget, "the count tables");
  for (int output = 0; output < outputs(); ++output) {
    add_learners(output, {parents[output]}, settings);
  }
  catch_up();
}

void DbnLearner::add_learners(int output, const std::vector<Subset>& candidates,
                              const DbnSettings& settings) {
  require(log_.steps() > 0, "the learner needs a step to know the reward's factors");
  const double epsilon = settings.epsilon * (output > termination() ? settings.reward_scale : 1);
  for (int action = 0; action < log_.actions(); ++action) {
    learners_.emplace_back(log_.arities(), candidates, width(output), settings.m, epsilon);
    refuted_.emplace_back(candidates.size());
    smaller_sets_.emplace_back();
  }
  refutations_.emplace_back();
}

size_t DbnLearner::slot(int output, int action) const {
  require(output >= 0 && output < outputs(), "there is no such output");
  return static_cast<size_t>(output) * log_.actions() + action;
}

const Meteorologists& DbnLearner::learner(int output, int action) const {
  return learners_[slot(output, action)];
}

bool DbnLearner::catch_up() {
  bool changed = false;
  std::vector<Code> state(log_.features());
  std::vector<double> outcome;
  for (; learned_ < log_.steps(); ++learned_) {
    checkpoint();
    log_.read_state(learned_, state);
    const Code ended = log_.terminated().codes[learned_];
    for (int output = ended != 0 ? termination() : 0; output < outputs(); ++output) {
      outcome.assign(width(output), 0);
      if (output < termination()) {
        outcome[log_.next(output).codes[learned_]] = 1;
      } else {
        const int factor = output - termination() - 1;
        outcome[0] = factor < 0 ? ended : log_.rewards(factor)[learned_];
      }
      changed |= learners_[slot(output, log_.action(learned_))].update(state, outcome);
    }
  }
  return changed;
}

std::vector<Partition> DbnLearner::outcomes_by_action(int output) const {
  Levels levels;
  Outcome outcome = output < termination() ? log_.next(output) : log_.terminated();
  if (output > termination()) {
    levels = levels_of(log_.rewards(output - termination() - 1), fs_ee::kRewardLevels);
    outcome = levels.outcome();
  }
  return mapped(log_.steps_by_action(output < termination()),
                [&](const auto& steps) { return Partition(outcome, steps); });
}

void DbnLearner::superset_test(const Subset& features, const SupersetSettings& settings) {
  require_features(features, log_.features());
  SupersetSettings each_action = settings;
  each_action.alpha = ErrorBudget{settings.alpha}.split(log_.actions()).alpha;
  for (int output = 0; output < outputs(); ++output) {
    if (output < termination() && !contains(features, output)) continue;
    const auto& candidates = learner(output, 0).candidates();
    const auto allowed = [&](int c) { return within(candidates[c], features); };
    const std::vector<int> tested = filtered(first_features(candidates.size()), allowed);
    const std::vector<Subset> parent_sets = gathered(candidates, tested);

    refutations_[output].reset();
    const auto partitions = outcomes_by_action(output);
    for (int action = 0; action < log_.actions(); ++action) {
      auto& refuted = refuted_[slot(output, action)];
      refuted.assign(candidates.size(), true);
      auto& smaller = smaller_sets_[slot(output, action)];
      smaller =
          smallest_unrefuted(log_.table(), partitions[action], features,
                             settings.literal_rows > 0 ? 0 : candidates[0].size(), each_action);
      if (!smaller.empty()) {
        for (const int c : tested) {
          refuted[c] = std::none_of(smaller.begin(), smaller.end(),
                                    [&](const Subset& set) { return within(set, candidates[c]); });
        }
        learners_[slot(output, action)].set_refuted(refuted);
        continue;
      }
      const auto verdicts =
          fsee::superset_test(log_.table(), partitions[action], parent_sets, features, each_action);
      for (size_t i = 0; i < tested.size(); ++i) refuted[tested[i]] = verdicts[i].has_value();
      learners_[slot(output, action)].set_refuted(refuted);

      const int best = best_candidate(output, action, features);
      if (best < 0 || refutations_[output]) continue;
      const auto& verdict =
          verdicts[std::find(tested.begin(), tested.end(), best) - tested.begin()];
      if (verdict) refutations_[output] = Refutation{candidates[best], *verdict};
    }
  }
}

int DbnLearner::best_candidate(int output, int action, const Subset& features) const {
  const Meteorologists& experts = learner(output, action);
  const auto& refuted = refuted_[slot(output, action)];
  const auto allowed = [&](int c) { return within(experts.candidates()[c], features); };
  const int best = experts.best([&](int c) { return allowed(c) && !refuted[c]; });
  return best >= 0 ? best : experts.best(allowed);
}

bool DbnLearner::learnable(int output, const Subset& features) const {
  for (int action = 0; action < log_.actions(); ++action) {
    if (!smaller_sets(output, action, features).empty()) continue;
    const int best = best_candidate(output, action, features);
    if (best < 0 || refuted_[slot(output, action)][best]) return false;
  }
  return true;
}

std::vector<Link> DbnLearner::parents(int output, const Subset& features, double alpha) const {
  const std::vector bars(log_.features(),
                         ErrorBudget{alpha}.split(log_.actions()).bar(log_.features()));
  const auto partitions = outcomes_by_action(output);
  std::vector<Link> links;
  for (int action = 0; action < log_.actions(); ++action) {
    auto sets = smaller_sets(output, action, features);
    if (sets.empty()) {
      const int best = best_candidate(output, action, features);
      if (best < 0) continue;
      sets = {learner(output, action).candidates()[best]};
    }
    const auto kept = prune(log_.table(), partitions[action], sets.front(), bars);
    links.insert(links.begin(), kept.begin(), kept.end());  // ties go to the lowest action
  }
  return strongest_links(links);
}

Graph DbnLearner::graph(const Subset& features, const Subset& also, double alpha) const {
  require_features(also, log_.features());
  const auto links_of = [&](int output) { return parents(output, features, alpha); };
  const auto of_reward = concatenated(first_features(log_.reward_factors()), [&](int factor) {
    return links_of(termination() + 1 + factor);
  });
  return ancestors_graph(of_reward, links_of(termination()), links_of, also);
}

std::vector<Subset> DbnLearner::smaller_sets(int output, int action, const Subset& features) const {
  return filtered(smaller_sets_[slot(output, action)],
                  [&](const Subset& set) { return within(set, features); });
}

std::vector<int> DbnLearner::experts(int output, int action, const Subset& features) const {
  const Meteorologists& all = learner(output, action);
  auto experts = filtered(all.live(), [&](int c) { return within(all.candidates()[c], features); });
  if (!experts.empty()) return experts;
  const int best = best_candidate(output, action, features);
  return best < 0 ? experts : std::vector{best};
}

}  // namespace fsee
