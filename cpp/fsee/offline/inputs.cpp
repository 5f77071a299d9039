#include "fsee/offline/inputs.hpp"

#include <cmath>

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"
#include "fsee/data/cohorts.hpp"
#include "fsee/math/cholesky.hpp"
#include "fsee/offline/constants.hpp"
#include "fsee/terms/constants.hpp"

namespace fsee {
namespace {

// A part of the action as series by step: its rank, or indicators of its commonest labels. Each is
// centred on its mean at that step of the episodes, so that it carries no information about time.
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
    // The mean of all steps counts as a few more episodes, since there may be only one.
    const double mean = sum_of(values) / static_cast<double>(values.size());
    std::vector by_time(steps.uncut.size(),
                        std::pair(offline::kPriorEpisodes * mean, offline::kPriorEpisodes));
    for (size_t i = 0; i < values.size(); ++i)
      by_time[steps.time[i]].first += values[i], ++by_time[steps.time[i]].second;
    for (size_t i = 0; i < values.size(); ++i)
      values[i] -= by_time[steps.time[i]].first / by_time[steps.time[i]].second;
  }
  return series;
}

}  // namespace

std::map<int, Observed> action_traces(const Observations& seen, int action_lags) {
  const Trajectories& steps = seen.trajectories();
  std::map<int, Observed> traces;
  if (!steps.ordered || std::ssize(steps.uncut) <= action_lags + 1) return traces;
  for (const int part : seen.action()) {
    const std::vector<std::vector<double>> series = centred_codes(seen, part);
    int lag = static_cast<int>(steps.uncut.size());
    for (const int window : offline::kTraceWindows) {
      for (const std::vector<double>& values : series) {
        lag = std::min(lag - 1, window);
        if (lag <= action_lags) break;
        std::vector<double>& sums = traces[lag * seen.width() + part].values;
        sums.resize(values.size());
        for (Row i = 0; i < sums.size(); ++i) {
          Row before = steps.previous[i];
          for (int weight = window; weight > 0 && before != Trajectories::kNone; --weight)
            sums[i] += weight * values[before], before = steps.previous[before];
        }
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
    : seen_(seen) {
  require(feature_lags >= 0 && action_lags >= feature_lags, "the lags are out of range");
  const Trajectories& steps = seen.trajectories();
  Subset wanted;
  for (int column = 0; column < seen.width(); ++column) {
    const bool acts = seen.is_action(column);
    const int lags = acts ? action_lags : seen.is_static(column) ? 0 : feature_lags;
    for (int lag = 0; lag <= lags; ++lag) wanted.push_back(lag * seen.width() + column);
  }
  const auto traces =
      action_lags > 0 ? action_traces(seen, action_lags) : std::map<int, Observed>();
  for (const auto& [input, trace] : traces) traces_.push_back(input);
  std::ranges::sort(wanted);
  wanted = joined(wanted, traces_);
  variables_.resize(wanted.back() + 1);
  require_features(clocks, steps.clocks.size());
  variables_.emplace_back();
  for (const int clock : clocks) add_confounder(steps.clocks[clock]);
  if (const Cohorts cohorts(steps, clocks); cohorts.differ_in(steps.rewards))
    add_confounder(cohorts.means_of_others(steps.rewards));
  codes_.resize(wanted.size());
  std::vector<char> varies(wanted.size());
  parallel_for(wanted.size(), threads, [&](size_t i, int) {
    const int input = wanted[i];
    const Observed column = traces.contains(input) ? traces.at(input) : seen.read(input);
    const auto values = std::span(column.values).first(steps.steps());
    const auto missing = [](double value) { return std::isnan(value); };
    if (std::ranges::all_of(values, missing)) return;
    Coded coded(values, column.labels ? kMaxArity - 1 : offline::kFewValues);
    // A missing lag only marks the start of an episode, so it does not count as variation.
    varies[i] =
        static_cast<char>(coded.levels.size() != 1 ||
                          (seen.lag_of(input) == 0 && std::ranges::any_of(values, missing)));
    if (coded.levels.empty()) {
      variables_[input] = Variable(values);
      return;
    }
    const bool chosen = seen.is_action(input) && seen.lag_of(input) == 0;
    const bool labels = column.labels || (chosen && coded.levels.size() <= offline::kFewClasses);
    const int arity = coded.outcome().classes;
    codes_[i] = std::move(coded.codes);
    if (labels) coded.levels.clear();
    variables_[input] = Variable({codes_[i], arity}, coded.levels, terms::kMostLabels);
  });
  for (size_t i = 0; i < wanted.size(); ++i) {
    if (varies[i] != 0) varying_.push_back(wanted[i]);
  }
  action_ = common(varying_, seen.action());
}

void Inputs::add_confounder(std::span<const double> values) {
  values = values.first(seen_.trajectories().steps());
  if (!few_values(values, 2).empty()) return;
  confounders_.push_back(static_cast<int>(variables_.size()) - 1);
  variables_.back() = Variable(values);
  variables_.emplace_back();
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
