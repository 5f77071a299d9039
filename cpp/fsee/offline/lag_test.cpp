#include "fsee/offline/lag_test.hpp"

#include "fsee/base/indexing.hpp"
#include "fsee/data/edges.hpp"
#include "fsee/offline/constants.hpp"
#include "fsee/offline/inputs.hpp"
#include "fsee/search/refute.hpp"

namespace fsee {
namespace {

// An outcome at each logged step, and the parents that were found to predict it.
struct Predicted {
  Outcome outcome;
  Subset parents;
  bool needs_next;
};

// Row i holds `columns` at the sample's step `earlier[i]`, or filler where that is kNone.
Table earlier_steps(const Log& log, const Observations& seen, std::span<const Row> earlier,
                    const Subset& columns) {
  const Trajectories& sample = seen.trajectories();
  std::vector<std::vector<Code>> codes;
  std::vector<int> arities;
  for (const int column : columns) {
    std::vector<Code>& lagged = codes.emplace_back(earlier.size());
    std::optional<Coded> part;
    if (seen.is_action(column))
      part.emplace(seen.action_parts()[column - seen.features()].values, kMaxArity - 1);
    for (size_t i = 0; i < lagged.size(); ++i) {
      const auto step = sample.source[earlier[i] == Trajectories::kNone ? i : earlier[i]];
      lagged[i] = part ? part->codes[log.action(step)] : log.table().column(column)[step];
    }
    arities.push_back(part ? static_cast<int>(part->levels.size()) : log.arities()[column]);
  }
  return Table::of_columns(std::move(codes), std::move(arities));
}

Partition given_parents(const Log& log, const Trajectories& sample, const Predicted& predicted,
                        std::span<const Row> earlier) {
  std::vector<Code> codes(sample.steps());
  const auto sampled = [&](Outcome column) {
    for (size_t i = 0; i < codes.size(); ++i) codes[i] = column.codes[sample.source[i]];
    return Outcome{codes, column.classes};
  };
  std::vector<Row> rows;
  for (Row i = 0; i < sample.steps(); ++i) {
    const bool known = !predicted.needs_next || log.continues(sample.source[i]);
    if (earlier[i] != Trajectories::kNone && known && !sample.is_last(i)) rows.push_back(i);
  }
  Partition cells(sampled(predicted.outcome), rows);
  for (const int parent : joined(predicted.parents, {log.action_column()})) {
    Partition finer;
    cells.refine(sampled(log.table().outcome(parent)), finer);
    cells = std::move(finer);
  }
  cells.stratify();
  return cells;
}

}  // namespace

Subset refuting_lags(const Log& log, const Network& network, const Observations& seen,
                     int feature_lags, int action_lags, int threads) {
  network.validate(log);
  const Trajectories& sample = seen.trajectories();
  require(seen.features() == log.features() && sample.choices == log.actions() &&
              std::ranges::max(sample.source) < static_cast<std::int64_t>(log.steps()),
          "the sample is of another log");
  const Levels rewards = levels_of(log.total_rewards(), offline::kRewardLevels);
  Subset reward_parents = features_of(network.reward_parents());
  std::ranges::sort(reward_parents);
  std::vector<Predicted> open{{rewards.outcome(), reward_parents, false},
                              {log.terminated(), network.termination.parents(), false}};
  for (const int feature : network.necessary())
    open.push_back({log.next(feature), network.dynamics.at(feature).parents(), true});
  const ErrorBudget budget =
      ErrorBudget{offline::kParentAlpha}.split(static_cast<double>(open.size()));

  Subset found;
  const auto test = [&](const Table& table, const Subset& inputs, std::span<const Row> earlier) {
    const double bar = budget.split(action_lags + 1).bar(inputs.size());
    std::erase_if(open, [&](const Predicted& predicted) {
      const auto link = refute(table, given_parents(log, sample, predicted, earlier),
                               first_features(inputs.size()), {.bar = bar, .threads = threads});
      if (link) found = joined(found, {inputs[link->feature]});
      return link.has_value();
    });
  };
  std::vector<Row> earlier = rows_up_to(sample.steps());
  for (int lag = 1; lag <= action_lags; ++lag) {
    for (Row& step : earlier) step = step == Trajectories::kNone ? step : sample.previous[step];
    Subset inputs = lag <= feature_lags ? first_features(seen.width()) : seen.action();
    const Table table = earlier_steps(log, seen, earlier, inputs);
    for (int& input : inputs) input += lag * seen.width();
    test(table, inputs, earlier);
  }
  Subset traced;
  std::vector<std::vector<Code>> halves;
  for (const Trace& trace : action_traces(seen))
    traced.push_back(trace.input), halves.push_back(Variable(trace.values).coarse(2));
  if (!traced.empty())
    test(Table::of_columns(std::move(halves), std::vector(traced.size(), 2)), traced,
         sample.previous);
  return found;
}

}  // namespace fsee
