#include "fsee/offline/inputs.hpp"

#include <cmath>

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"
#include "fsee/data/cohorts.hpp"
#include "fsee/fitted_q/features.hpp"
#include "fsee/logger/choice_tree.hpp"
#include "fsee/logger/constants.hpp"
#include "fsee/offline/constants.hpp"
#include "fsee/terms/constants.hpp"

namespace fsee {
namespace {

// One component of the action, by step: its rank, or indicators of its commonest labels. Each is
// centred on its mean at that time step, so that it carries no information about time.
std::vector<std::vector<double>> centred_codes(const Observations& seen, int part) {
  const Trajectories& steps = seen.trajectories();
  const Observed column = seen.read(part);
  const Coded coded(std::span(column.values).first(steps.steps()), kMaxArity - 1);
  if (coded.levels.size() < 2) return {};
  std::vector<std::vector<double>> series;
  if (!column.labels) series.emplace_back(coded.codes.begin(), coded.codes.end());
  const size_t indicators =
      column.labels ? std::min(coded.levels.size() - 1, offline::kTracedLabels) : 0;
  for (const int label : commonest_codes(coded.codes, indicators)) {
    std::ranges::transform(coded.codes, std::back_inserter(series.emplace_back()),
                           [&](Code code) { return code == label ? 1 : 0; });
  }
  for (std::vector<double>& values : series) {
    // Each time step's mean is shrunk to the overall mean, since there may be only one episode.
    const double mean = mean_of(values);
    std::vector by_time(steps.uncut.size(),
                        Average{offline::kPriorEpisodes * mean, offline::kPriorEpisodes});
    for (size_t i = 0; i < values.size(); ++i) by_time[steps.time[i]].add(values[i]);
    for (size_t i = 0; i < values.size(); ++i) values[i] -= by_time[steps.time[i]].mean();
  }
  return series;
}

}  // namespace

std::vector<Trace> action_traces(const Observations& seen) {
  const Trajectories& steps = seen.trajectories();
  const int deepest = static_cast<int>(steps.uncut.size()) - 1;
  std::vector<Trace> traces;
  for (const int part : deepest < offline::kShortestTrace ? Subset() : seen.action()) {
    for (const std::vector<double>& values : centred_codes(seen, part)) {
      for (const int window : offline::kTraceWindows) {
        std::vector<double> sums(values.size());
        for (Row i = 0; i < sums.size(); ++i) {
          Row before = steps.previous[i];
          for (int weight = window; weight > 0 && before != Trajectories::kNone; --weight)
            sums[i] += weight * values[before], before = steps.previous[before];
        }
        traces.push_back({std::min(window, deepest) * seen.width() + part, std::move(sums)});
      }
    }
  }
  return traces;
}

Coded::Coded(std::span<const double> values, size_t most_levels)
    : levels(few_values(values, most_levels)) {
  if (levels.empty()) return;
  codes.reserve(values.size());
  for (const double value : values) {
    const auto place = std::isnan(value) ? levels.end() : std::ranges::lower_bound(levels, value);
    codes.push_back(static_cast<Code>(place - levels.begin()));
  }
}

Inputs::Inputs(const Observations& seen, int feature_lags, int action_lags, const Subset& clocks,
               int threads)
    : seen_(seen), threads_(threads) {
  require(feature_lags >= 0 && action_lags >= feature_lags, "the lags are out of range");
  const Trajectories& steps = seen.trajectories();
  Subset wanted;
  for (int column = 0; column < seen.width(); ++column) {
    const bool acts = seen.is_action(column);
    const int lags = acts ? action_lags : seen.is_static(column) ? 0 : feature_lags;
    for (int lag = 0; lag <= lags; ++lag) wanted.push_back(lag * seen.width() + column);
  }
  std::ranges::sort(wanted);
  variables_ = Variables(wanted.back() + 1);
  for (const Trace& trace : action_lags > 0 ? action_traces(seen) : std::vector<Trace>()) {
    if (few_values(trace.values, 2).empty())
      traces_[variables_.add(Variable(trace.values))] = trace.input;
  }
  require_features(clocks, steps.clocks.size());
  const auto add_confounder = [&](std::span<const double> values) {
    values = values.first(steps.steps());
    if (few_values(values, 2).empty()) confounders_.push_back(variables_.add(Variable(values)));
  };
  for (const int clock : clocks) add_confounder(steps.clocks[clock]);
  if (const Cohorts cohorts(steps, clocks); cohorts.differ_in(steps.rewards))
    add_confounder(cohorts.means_of_others(steps.rewards));
  codes_.resize(wanted.size());
  std::vector<char> varies(wanted.size());
  parallel_for(wanted.size(), threads, [&](size_t i, int) {
    const int input = wanted[i];
    const Observed column = seen.read(input);
    const auto values = std::span(column.values).first(steps.steps());
    const auto missing = [](double value) { return std::isnan(value); };
    if (std::ranges::all_of(values, missing)) return;
    Coded coded(values, column.labels ? kMaxArity - 1 : offline::kFewValues);
    // A missing lag only marks the start of an episode, so it does not count as variation.
    varies[i] =
        static_cast<char>(coded.levels.size() != 1 ||
                          (seen.lag_of(input) == 0 && std::ranges::any_of(values, missing)));
    variables_[input] = coded.levels.empty() ? Variable(values)
                                             : coded_variable(input, std::move(coded), codes_[i]);
  });
  for (size_t i = 0; i < wanted.size(); ++i) {
    if (varies[i] != 0) varying_.push_back(wanted[i]);
  }
  action_ = common(varying_, seen.action());
}

Variable Inputs::coded_variable(int input, Coded coded, std::vector<Code>& storage) const {
  const bool chosen = seen_.is_action(input) && seen_.lag_of(input) == 0;
  const int arity = coded.outcome().classes;
  if (seen_.has_labels(input) || (chosen && coded.levels.size() <= offline::kFewClasses))
    coded.levels.clear();
  storage = std::move(coded.codes);
  return {{storage, arity}, coded.levels, terms::kMostLabels};
}

std::optional<int> Inputs::habit_of(int action, const Subset& given) {
  const size_t steps = seen_.trajectories().steps();
  const Observed taken = seen_.read(action);
  Coded coded(std::span(taken.values).first(steps), offline::kFewValues);
  if (coded.levels.empty() || given.empty()) return std::nullopt;
  const auto columns = mapped(
      given, [&](int input) { return TreeColumn{input, seen_.read(input), logger::kSplitAlpha}; });
  const ChoiceTree tree =
      ChoiceTree::grow(columns, std::span(coded.codes).first(std::min(steps, offline::kRuleSteps)),
                       logger::kMostNodes);
  const std::vector<Row> leaves = tree.leaves(values_of(seen_, tree.inputs()), steps);
  Matrix counts(tree.nodes.size(), coded.levels.size() + 1);
  for (size_t i = 0; i < steps; ++i) ++counts[leaves[i]][coded.codes[i]];
  for (size_t i = 0; i < steps; ++i) {
    const auto tried = counts[leaves[i]].first(coded.levels.size());
    if (!std::isnan(taken.values[i]))
      coded.codes[i] = static_cast<Code>(std::ranges::max_element(tried) - tried.begin());
  }
  Variable habit = coded_variable(action, std::move(coded), habit_codes_);
  if (habit.values() < 2) return std::nullopt;
  return variables_.set_scratch(std::move(habit));
}

Predictors Inputs::predictors() {
  return {variables_,          confounders_, keys_of(traces_), offline::kParentAlpha,
          offline::kTolerance, threads_};
}

Sum Inputs::in_inputs(Sum sum) const {
  for (Term& term : sum)
    std::erase_if(term, [&](ShapedFeature factor) { return !contains(varying_, factor.feature); });
  return sum;
}

Subset Inputs::candidates(int max_lag) const {
  Subset found = without(varying_, action_);
  std::erase_if(found, [&](int input) { return seen_.lag_of(input) > max_lag; });
  return found;
}

std::optional<Response> response_for(const Observed& outcome, std::vector<Row> rows) {
  std::erase_if(rows, [&](Row r) { return std::isnan(outcome.values[r]); });
  if (std::ranges::all_of(rows,
                          [&](Row r) { return outcome.values[r] == outcome.values[rows[0]]; }))
    return std::nullopt;
  const Coded coded(outcome.values, outcome.labels ? kMaxArity - 1 : offline::kFewClasses);
  if (coded.levels.empty()) return Response::of_numbers(outcome.values, std::move(rows));
  std::vector<Code> codes(rows.size());
  std::ranges::transform(rows, codes.begin(), [&](Row r) { return coded.codes[r]; });
  const Subset order = commonest_codes(codes, offline::kFewClasses);
  return Response::of_classes(coded.outcome(), order, std::move(rows));
}

}  // namespace fsee
