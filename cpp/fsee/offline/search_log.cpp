#include "fsee/offline/search_log.hpp"

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"

namespace fsee {
namespace {

// The `kept` features at the steps that are not `left_out`, with `endings` in place of the log's.
Log part_of(const Log& log, const Subset& kept, const std::vector<bool>& left_out,
            std::span<const Code> endings) {
  std::vector<int> arities;
  for (const int feature : kept) arities.push_back(log.arities()[feature]);
  if (kept.empty()) arities.push_back(1);
  Log part(arities, log.actions());
  part.reserve(log.steps());
  constexpr size_t kChunk = 4096;  // steps copied at a time, to bound memory
  for (size_t first = 0; first < log.steps(); first += kChunk) {
    checkpoint();
    std::vector<Code> states;
    std::vector<Code> next_states;
    std::vector<Code> actions;
    std::vector<Code> kept_endings;
    std::vector<double> rewards;
    for (size_t step = first; step < std::min(first + kChunk, log.steps()); ++step) {
      if (left_out[step]) continue;
      for (const int feature : kept) {
        states.push_back(log.table().column(feature)[step]);
        next_states.push_back(log.next(feature).codes[step]);
      }
      actions.push_back(log.action(step)), kept_endings.push_back(endings[step]);
      rewards.push_back(log.total_rewards()[step]);
    }
    states.resize(actions.size() * arities.size()), next_states.resize(states.size());
    if (!actions.empty()) part.append(states, actions, rewards, next_states, kept_endings);
  }
  return part;
}

}  // namespace

Network search_log(const Log& log, double work, int max_order, std::uint64_t seed, int threads) {
  require(log.steps() > 0, "there are no steps to search");
  Network network;
  NetworkSearch search(log, network, work, threads);
  search.max_order = max_order;
  search.clause_seed = seed;
  const Subset necessary = search.find_necessary();
  std::erase_if(network.dynamics,
                [&](const auto& item) { return !contains(necessary, item.first); });
  return network;
}

Log without_steps(const Log& log, const std::vector<bool>& left_out) {
  return part_of(log, first_features(log.features()), left_out, log.endings());
}

std::pair<Log, Network> narrowed(const Log& log, const Network& network,
                                 const std::vector<size_t>& cuts) {
  network.validate(log);
  const Subset kept = network.necessary();
  std::vector<Code> endings(log.endings().begin(), log.endings().end());
  for (const size_t step : cuts) endings.at(step) = Log::kNextUnknown;
  Log narrow = part_of(log, kept, std::vector<bool>(log.steps()), endings);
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
    for (Subset& term : conditional.terms) std::ranges::for_each(term, renumber);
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
