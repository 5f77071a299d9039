#include "fsee/offline/inputs.hpp"

#include <cmath>

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"
#include "fsee/data/cohorts.hpp"
#include "fsee/offline/constants.hpp"
#include "fsee/terms/constants.hpp"

namespace fsee {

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
  std::ranges::sort(wanted);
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
    const Observed column = seen.read(input);
    const auto values = std::span(column.values).first(steps.steps());
    const auto missing = [](double value) { return std::isnan(value); };
    if (std::ranges::all_of(values, missing)) return;
    Coded coded(values, column.labels ? kMaxArity - 1 : offline::kFewValues);
    // That a lag is missing only tells the time, which is no column's doing.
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
  std::vector<Row> counts(coded.levels.size());
  for (const Row r : rows) ++counts[coded.codes[r]];
  Subset order = first_features(counts.size());
  std::erase_if(order, [&](int code) { return counts[code] == 0; });
  std::ranges::stable_sort(order, std::greater(), [&](int code) { return counts[code]; });
  order.resize(std::min(order.size(), offline::kFewClasses));
  return Response::of_classes(coded.outcome(), order, std::move(rows));
}

}  // namespace fsee
