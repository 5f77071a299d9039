#include "fsee/offline/narrow.hpp"

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"

namespace fsee {
namespace {

Log narrowed_log(const Log& log, const Subset& kept) {
  std::vector<int> arities;
  for (const int feature : kept) arities.push_back(log.arities()[feature]);
  if (kept.empty()) arities.push_back(1);
  Log narrow(arities, log.actions());
  narrow.reserve(log.steps());
  constexpr size_t kChunk = 4096;  // steps; bounds the copies in flight
  for (size_t first = 0; first < log.steps(); first += kChunk) {
    checkpoint();
    const size_t count = std::min(kChunk, log.steps() - first);
    std::vector<Code> states(count * arities.size());
    std::vector<Code> next_states(states.size());
    for (size_t i = 0; i < kept.size(); ++i) {
      for (size_t t = 0; t < count; ++t) {
        states[t * kept.size() + i] = log.table().column(kept[i])[first + t];
        next_states[t * kept.size() + i] = log.next(kept[i]).codes[first + t];
      }
    }
    narrow.append(states, log.table().column(log.action_column()).subspan(first, count),
                  log.total_rewards().subspan(first, count), next_states,
                  log.endings().subspan(first, count));
  }
  return narrow;
}

}  // namespace

std::pair<Log, Network> narrowed(const Log& log, const Network& network) {
  network.validate(log);
  const Subset kept = network.necessary();
  Log narrow = narrowed_log(log, kept);
  const auto renumber = [&](int& column) {
    column = column >= log.features()
                 ? column - log.features() + narrow.features()
                 : static_cast<int>(std::ranges::lower_bound(kept, column) - kept.begin());
  };
  const auto renumber_all = [&](std::vector<Link>& parents) {
    for (Link& parent : parents) renumber(parent.feature);
  };
  const auto renumbered = [&](Conditional conditional) {
    conditional.columns.clear();
    renumber_all(conditional.untabled);
    for (ActionGroup& group : conditional.groups) renumber_all(group.parents);
    return conditional;
  };
  Network result{.reward_is_sum = network.reward_is_sum,
                 .termination = renumbered(network.termination)};
  if (network.reward_is_sum) {
    result.reward_sum = network.reward_sum;
    renumber_all(result.reward_sum.parents);
    for (Subset& term : result.reward_sum.terms) std::ranges::for_each(term, renumber);
  } else {
    result.reward_table = renumbered(network.reward_table);
  }
  for (int i = 0; i < std::ssize(kept); ++i)
    result.dynamics[i] = renumbered(network.dynamics.at(kept[i]));
  return {std::move(narrow), std::move(result)};
}

}  // namespace fsee
