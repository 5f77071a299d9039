#include "fsee/interactions/null_model.hpp"

#include <bit>

#include "fsee/base/indexing.hpp"
#include "fsee/data/ranks.hpp"
#include "fsee/interactions/constants.hpp"

namespace fsee {
namespace {

using enum Shape;

// The curve with the most pieces, up to `pieces`.
Shape curve_of(size_t pieces) {
  const int doublings = static_cast<int>(std::bit_width(std::clamp<size_t>(pieces, 1, 16))) - 1;
  return static_cast<Shape>(static_cast<int>(kRank) + doublings);
}

// The normal quantile, to about 1%, by Tukey's lambda distribution.
double normal_score(double share) {
  return 4.91 * (std::pow(share, 0.14) - std::pow(1 - share, 0.14));
}

std::vector<double> residuals_of(const EquationFit& fit) {
  return mapped(numbers_below<size_t>(fit.equation().rows.size()), [&](size_t i) -> double {
    return fit.residual(i / kStripRows).value[i % kStripRows];
  });
}

}  // namespace

NullModel::NullModel(Study study, const Target& target, const Subset& columns,
                     const std::vector<std::span<const double>>& others, int bins, int threads)
    : study_(std::move(study)),
      target_(target),
      variables_(variables_of(study_.table, first_features(study_.table.features()),
                              target.equations(), threads)),
      smooth_(curve_of(std::max(bins, 2) - 1)),
      threads_(threads),
      covariates_(joined(sorted(columns), sorted(study_.given))) {
  const size_t rows = study_.table.rows();
  study_.validate();
  require_target(target, rows);
  require_features(columns, study_.table.features());
  for (Variable& variable : variables_) variable.use_signs();
  for (const int column : covariates_) fixed_ = with_curve(std::move(fixed_), column);
  for (const auto values : others) {
    require(values.size() == rows && all_finite(values), "each row needs each covariate");
    fixed_.push_back({{covariates_.emplace_back(variables_.add(Variable(values))), kLine}});
  }
  plain_ = response_of(study_.table, target, target.real ? Scale::kValues : Scale::kClasses,
                       rows_up_to(rows));
  constant_deviance_ = plain_fit_.emplace(variables_, plain_).deviance();
  refit();
}

void NullModel::change(const std::vector<Subset>& added, const std::vector<Subset>& removed) {
  if (added.empty() && removed.empty()) return;
  for (const Subset& set : removed) std::erase(sets_, set);
  sets_.insert(sets_.end(), added.begin(), added.end());
  refit();
}

// NOLINTBEGIN(*-unchecked-optional-access): the constructor makes both fits
void NullModel::refit() {
  plain_fit_ = plain_fit_->refitted(terms());
  if (target_.real) {
    normal_scores_ =
        mapped(mid_ranks(cut_back_wild_values(*plain_fit_, tamed_values_)), normal_score);
    normal_ = response(rows_up_to(study_.table.rows()), true);
    fit_ = Regression(variables_, normal_).refitted(plain_fit_->sum());
  } else {
    plain_fit_->settle();
    fit_ = plain_fit_;
  }
}

// Writes the target to `values`, and returns their residuals. This is Huber's iteration, since a
// value that is far out also bends the fit and swells the deviation.
std::vector<double> NullModel::cut_back_wild_values(const Regression& plain,
                                                    std::vector<double>& values) const {
  constexpr int kMostRounds = 12;
  constexpr double kSettled = 0.9;
  values.assign(target_.values.begin(), target_.values.end());
  std::vector<double> errors = residuals_of(plain.fits()[0]);
  double unit = plain_.deviation;
  for (int round = 0; round < kMostRounds && !plain.exact(); ++round) {
    const double variance = variance_of(errors);
    const double limit = interactions::kWildResidual * std::sqrt(variance);
    for (size_t r = 0; r < errors.size(); ++r) {
      const double excess = errors[r] - std::clamp(errors[r], -limit, limit);
      values[r] -= excess * unit, errors[r] -= excess;
    }
    if (variance_of(errors) >= kSettled * variance) break;
    const Response tamed = Response::of_numbers(values, rows_up_to(errors.size()));
    errors = residuals_of(Regression(variables_, tamed).refitted(plain.sum()).fits()[0]);
    unit = tamed.deviation;
  }
  return errors;
}

double NullModel::unexplained() const {
  return plain_fit_->exact() ? 0 : plain_fit_->deviance() / constant_deviance_;
}

std::vector<Scores> NullModel::scores() const {
  std::vector<Scores> all;
  for (const EquationFit& fit : fit_->fits()) {
    // Between Pearson's residuals, which all vary alike, and the plain ones, of which none is wild.
    std::vector<double> values = residuals_of(fit);
    const auto weight = [&](size_t i) { return fit.weight(i / kStripRows).value[i % kStripRows]; };
    const double usual = mean_of(mapped(numbers_below<size_t>(values.size()), weight));
    for (size_t i = 0; i < values.size(); ++i) values[i] /= std::sqrt(weight(i) + usual / 2);
    all.emplace_back(fit.equation().rows, values);
  }
  return all;
}

Response NullModel::response(std::vector<Row> rows, bool normal) const {
  if (!target_.real) return response_of(study_.table, target_, Scale::kClasses, std::move(rows));
  Response some = Response::of_numbers(normal ? normal_scores_ : tamed_values_, std::move(rows));
  some.relation = target_.relation;
  return some;
}

Response NullModel::response_under(const Sum& sum, std::vector<Row> rows) const {
  if (!target_.real) return response(std::move(rows), false);
  std::vector<double> values;
  cut_back_wild_values(plain_fit_->refitted(sum), values);
  return Response::of_numbers(values, std::move(rows));
}

Sum NullModel::terms() const {
  Sum sum = fixed_;
  for (const Subset& found : sets_) {
    const Sum shapes = tested_terms(found);
    if (shapes.empty()) continue;
    for (const int feature : found)
      sum = with_curve(std::move(sum), feature, interactions::kPiecesOfAFinding);
    for (const Term& term : shapes) sum = with(std::move(sum), term);
    // A product of ranks would leave a product of values in the residuals.
    sum = with(std::move(sum), term_of(variables_, found, kLine));
  }
  return sum;
}

Sum NullModel::tested_terms(const Subset& set) const {
  const auto widest =
      static_cast<double>(std::min(interactions::kWidestSet, study_.table.rows() / 2));
  Sum terms;
  const auto offer = [&](auto shape_of) {
    double width = 1;
    const Term term = mapped(set, [&](int feature) {
      const Variable& variable = variables_[feature];
      const Shape shape = variable.resolve(shape_of(variable));
      width *= static_cast<double>(variable.width(shape) + 1);
      return ShapedFeature{feature, shape};
    });
    if (width <= widest && std::ranges::count(terms, term) == 0) terms.push_back(term);
  };
  const Shape smooth = set.size() == 1 ? std::max(smooth_, kCurve4) : smooth_;
  // Ranks tame a column's outliers, but the copies of an allele are evenly spaced as they are.
  if (study_.given.empty())
    offer([](const Variable& each) { return each.resolve(kCurve2) == kLevels ? kLine : kRank; });
  offer([&](const Variable&) { return smooth; });
  offer([&](const Variable& each) { return each.real() ? smooth : kLevels; });
  return terms;
}

Sum NullModel::with_parts(Sum sum, const Subset& set) const {
  if (set.size() == 1) return sum;
  for (const int feature : set) sum = with_curve(std::move(sum), feature);
  for (const Term& term : tested_terms(set)) {
    for (const Term& part : parts_of(term)) {
      if (part.size() + 1 == set.size()) sum = with(std::move(sum), part);
    }
  }
  return sum;
}

Sum NullModel::with_curve(Sum sum, int feature, size_t most_pieces) const {
  // A curve in the ranks is flat in the tails, where a line or a parabola in the values is not.
  const Shape curve =
      curve_of(std::min(most_pieces, study_.table.rows() / interactions::kRowsAPiece));
  for (const Shape shape : {curve, kParabola})
    sum = with(std::move(sum), term_of(variables_, {feature}, shape));
  return sum;
}
// NOLINTEND(*-unchecked-optional-access)

}  // namespace fsee
