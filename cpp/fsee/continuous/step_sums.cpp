#include "fsee/continuous/step_sums.hpp"

#include <numeric>

#include "fsee/base/indexing.hpp"
#include "fsee/continuous/constants.hpp"
#include "fsee/network/constants.hpp"

namespace fsee {
namespace {

StepSums::Result result_of(std::span<const double> values, const std::vector<Row>& rows,
                           double margin_share) {
  if (rows.empty()) return result_of(std::vector<double>(values.size()), {0}, 0);
  const auto [low, high] = std::ranges::minmax(rows, {}, [&](Row r) { return values[r]; });
  const double margin = margin_share * (values[high] - values[low]);
  StepSums::Result result{Response::of_numbers(values, rows),
                          values[low] - margin,
                          values[high] + margin,
                          {values.begin(), values.end()}};
  result.response.tolerance = continuous::kTolerance;
  return result;
}

}  // namespace

StepSums::StepSums(const AgentLog& log, const Subset& features, size_t most, const Extra& extra)
    : log_(log), steps_(rows_up_to(log.steps(), most)), variables_(log.features() + 1) {
  for (const int feature : features) {
    std::vector<double> values;
    values.reserve(steps_.size());
    for (const Row t : steps_) values.push_back(log.now(feature)[t]);
    if (std::ranges::min(values) == std::ranges::max(values)) continue;
    variables_[feature] = Variable(values);
    if (const auto more = extra.values.find(feature); more != extra.values.end())
      variables_[feature].append(values, more->second);
    candidates_.push_back(feature);
  }
  moving_ = filtered(rows_up_to(steps_.size()), [&](Row r) {
    const auto moved = [&](int f) { return log.now(f)[steps_[r]] != log.next(f)[steps_[r]]; };
    return log.endings()[steps_[r]] == 0 ||
           std::ranges::any_of(first_features(log.features()), moved);
  });
  for (const Row t : steps_) actions_.push_back(log.actions_taken()[t]);
  if (std::ranges::min(actions_) < std::ranges::max(actions_)) candidates_.push_back(action());
  actions_.insert(actions_.end(), extra.actions.begin(), extra.actions.end());
  variables_[action()] = Variable({actions_, log.actions()}, {}, log.actions());
}

StepSums::Result StepSums::change(int feature, const Subset& given) const {
  std::vector<double> changes;
  changes.reserve(steps_.size());
  for (const Row t : steps_) changes.push_back(log_.next(feature)[t] - log_.now(feature)[t]);
  std::vector<Row> rows = moving_;
  Result all = result_of(changes, rows, continuous::kResultMargin);
  const std::vector<double> left = errors(all, lines(all, joined(given, {action()})));
  std::erase_if(rows, [&](Row r) {
    return std::abs(left[r]) > continuous::kJumpDeviations * all.response.deviation;
  });
  if (rows.empty()) return all;
  Result smooth = result_of(changes, rows, continuous::kResultMargin);
  // If the change is constant apart from the outliers, keep the outliers.
  return smooth.response.deviation > 0 ? smooth : all;
}

StepSums::Result StepSums::next(int feature) const {
  return result_of(mapped(steps_, [&](Row t) { return log_.next(feature)[t]; }), moving_, 0);
}

StepSums::Result StepSums::on_steps(std::span<const double> values,
                                    std::optional<bool> terminal) const {
  const auto rows = filtered(rows_up_to(steps_.size()), [&](Row r) {
    return !terminal || *terminal == (log_.endings()[steps_[r]] == 1);
  });
  return result_of(gathered(values, steps_), rows, 0);
}

Sum StepSums::line_terms(const Subset& features) const {
  Sum sum;
  for (const int feature : common(features, candidates_))
    sum = with(sum, term_of(variables_, {feature}, Shape::kLine));
  return sum;
}

Regression StepSums::lines(const Result& result, const Subset& features) const {
  return Regression(variables_, result.response).refitted(line_terms(features));
}

Regression StepSums::fit(const Result& result, const Subset& given, const Subset& others) {
  const Subset fixed = common(joined(given, {action()}), candidates_);
  if (result.response.deviation == 0 || candidates_.empty()) return lines(result, {});
  Regression model = find_sum(variables_, result.response,
                              {.candidates = without(common(others, candidates_), fixed),
                               .start = line_terms(fixed),
                               .fixed = fixed,
                               .partners = fixed,
                               .alpha = network::kNewFeatureAlpha,
                               .refine_start = true})
                         .model;
  // Drops each product that explains too little, with the terms that contain it, widest first.
  Sum products = model.sum();
  std::erase_if(products, [](const Term& term) { return term.size() == 1; });
  std::ranges::stable_sort(products, std::greater(), &Term::size);
  for (const Term& product : products) {
    Sum rest = model.sum();
    std::erase_if(
        rest, [&](const Term& term) { return within(features_of(product), features_of(term)); });
    if (rest.size() == model.sum().size()) continue;
    Regression simpler = model.refitted(rest);
    if (simpler.deviance() - model.deviance() <
        continuous::kLeastProductShare * result.response.rows())
      model = std::move(simpler);
  }
  return model;
}

std::vector<Link> StepSums::parents(const Result& result, const Subset& given, const Subset& likely,
                                    const Subset& state) {
  if (result.response.deviation == 0 || candidates_.empty()) return {};
  const Subset fixed = common(joined(given, {action()}), candidates_);
  const Subset known = common(joined(likely, given), candidates_);
  const double spread = lines(result, given).deviance() / lines(result, {}).deviance();
  Dependence found({variables_, {}, {}, network::kNewFeatureAlpha, continuous::kTolerance, 1},
                   result.response, fixed, spread);
  const BoundarySettings settings{.alpha = network::kNewFeatureAlpha, .max_order = 2};
  InteractionProposer proposer(variables_, joined(known, fixed), settings);
  found.search(without(candidates_, fixed), &proposer, line_terms(known));
  found.drop_echoes(common(joined(given, state), candidates_), action() + 1);
  found.drop_faint();
  return found.links();
}

std::vector<double> StepSums::errors(const Result& result, const Regression& model) const {
  const std::vector<Row>& rows = result.response.equations[0].rows;
  const Matrix fitted = model.predict(rows);
  std::vector<double> found(steps_.size(), NAN);
  for (size_t i = 0; i < rows.size(); ++i)
    found[rows[i]] =
        result.values[rows[i]] - result.response.mean - result.response.deviation * fitted[0][i];
  return found;
}

std::vector<double> StepSums::noise(const Result& result, const Regression& model,
                                    size_t count) const {
  const auto all = sorted(gathered(errors(result, model), result.response.equations[0].rows));
  return mapped(numbers_below<size_t>(count),
                [&](size_t k) { return all[(2 * k + 1) * all.size() / (2 * count)]; });
}

std::vector<double> StepSums::predict(const Result& result, const Regression& model) const {
  std::vector<Row> rows(actions_.size() - steps_.size());
  std::iota(rows.begin(), rows.end(), static_cast<Row>(steps_.size()));
  const Matrix standardised = model.predict(rows);
  std::vector<double> values;
  values.reserve(rows.size());
  for (const double value : standardised[0]) {
    values.push_back(std::clamp(result.response.mean + result.response.deviation * value,
                                result.low, result.high));
  }
  return values;
}

}  // namespace fsee
