#include "fsee/boundary/effects.hpp"

#include <functional>

#include "fsee/base/indexing.hpp"
#include "fsee/boundary/constants.hpp"
#include "fsee/terms/regression.hpp"

namespace fsee {
namespace {

using namespace boundary;

// The quantile of `sorted` at the probability whose logit is `logit`.
double value_at(std::span<const double> sorted, double logit) {
  const double place = static_cast<double>(sorted.size()) / (1 + std::exp(-logit));
  return sorted[std::min(static_cast<size_t>(place), sorted.size() - 1)];
}

// A grid value of a column: one row that has the value, and all the rows that it stands for.
struct Point {
  size_t count() const { return rows.size(); }

  Row row = 0;
  bool by_code = true;
  std::vector<Row> rows;
};
using Grid = std::vector<Point>;

// Grid points spread evenly over a real column's ranks, then a point for missing values.
Grid real_grid(const Variable& variable, Strided<double> values) {
  const auto ranks = variable.first_function(Shape::kRank);
  Grid grid(kGridValues + 1);
  std::vector<double> distances(grid.size(), INFINITY);
  for (Row r = 0; r < ranks.size(); ++r) {
    const double place = (ranks[r] / (1 - 2 * kGridMargin) + 1) / 2 * (kGridValues - 1);
    const double slot = std::clamp<double>(std::round(place), 0, kGridValues - 1);
    const size_t point = std::isnan(values[r]) ? kGridValues : static_cast<size_t>(slot);
    grid[point].rows.push_back(r), grid[point].by_code = point == kGridValues;
    if (std::abs(place - slot) < distances[point])
      distances[point] = std::abs(place - slot), grid[point].row = r;
  }
  std::erase_if(grid, [](const Point& point) { return point.rows.empty(); });
  return grid;
}

// A grid point for each of the column's `most` commonest codes, in the order of the codes.
Grid coded_grid(Outcome column, size_t most) {
  Grid grid(column.classes);
  for (Row r = 0; r < column.codes.size(); ++r) {
    grid[column.codes[r]].rows.push_back(grid[column.codes[r]].row = r);
  }
  std::erase_if(grid, [](const Point& point) { return point.rows.empty(); });
  grid = highest_by(grid, &Point::count, most);
  std::ranges::sort(grid, {}, [&](const Point& point) { return column.codes[point.row]; });
  return grid;
}

// Each point's contribution to the curve's sum of squares about its mean, weighted by rows.
std::vector<double> squares_of(std::vector<double> curve, const Grid& grid) {
  double sum = 0;
  double rows = 0;
  for (size_t i = 0; i < grid.size(); ++i) {
    sum += static_cast<double>(grid[i].count()) * curve[i];
    rows += static_cast<double>(grid[i].count());
  }
  for (size_t i = 0; i < grid.size(); ++i)
    curve[i] = static_cast<double>(grid[i].count()) * std::pow(curve[i] - sum / rows, 2);
  return curve;
}

// For each grid point, the mean prediction over the sampled rows: all, or the `wanted` ones.
std::vector<double> mean_curve(const Matrix& curves,
                               const std::function<bool(size_t)>& wanted = {}) {
  std::vector<double> means(curves.rows());
  double count = 0;
  for (size_t i = 0; i < curves.columns(); ++i) {
    if (wanted && !wanted(i)) continue;
    ++count;
    for (size_t point = 0; point < means.size(); ++point) means[point] += curves[point][i];
  }
  for (double& mean : means) mean /= std::max(count, 1.0);
  return means;
}

void drop_rare_points(Grid& grid, Matrix& curves, size_t rows) {
  const size_t fewest =
      std::min(kFewestShownRows, static_cast<size_t>(kGridMargin * static_cast<double>(rows)));
  const auto squares = squares_of(mean_curve(curves), grid);
  const double enough = kRareShare * mean_of(squares) * static_cast<double>(squares.size());
  Subset shown = first_features(grid.size());
  std::erase_if(shown, [&](int i) {
    return grid[i].by_code && grid[i].count() < fewest && squares[i] < enough;
  });
  if (shown.size() < 2) return;
  Matrix rest(shown.size(), curves.columns());
  for (size_t i = 0; i < shown.size(); ++i) std::ranges::copy(curves[shown[i]], rest[i].begin());
  grid = gathered(grid, shown);
  curves = std::move(rest);
}

// Clears `possible` for each of the `sample` rows whose value of `partner` is unlike any in `rows`:
// a label that they lack, or a number outside their range, if more are than chance explains.
void rule_out(const Table& table, const Variable& variable, int partner, std::span<const Row> rows,
              std::span<const Row> sample, std::vector<bool>& possible) {
  const auto codes = table.column(partner);
  std::vector<bool> seen(table.arity(partner));
  for (const Row row : rows) seen[codes[row]] = true;
  const auto values = table.values(partner);
  const auto value = [&](Row row) { return values ? (*values)[row] : codes[row]; };
  double low = INFINITY;
  double high = -INFINITY;
  for (const Row row : rows) {
    if (!variable.missing(row)) low = std::min(low, value(row)), high = std::max(high, value(row));
  }
  const auto unlike = filtered(numbers_below<size_t>(sample.size()), [&](size_t i) {
    const Row row = sample[i];
    return variable.ordered() && !variable.missing(row) ? value(row) < low || value(row) > high
                                                        : !seen[codes[row]];
  });
  if (variable.ordered() && unlike.size() * rows.size() <= kUnlikeByChance * sample.size()) return;
  for (const size_t i : unlike) possible[i] = false;
}

class Describer {
 public:
  // `sorted` holds the target's values, to turn a rank into a median or to bound a mean.
  Describer(const Table& table, const Regression& model, Quantity quantity,
            std::span<const double> sorted)
      : table_(table),
        model_(model),
        quantity_(quantity),
        sorted_(sorted),
        sample_(rows_up_to(table.rows(), kAveragedRows)),
        own_(model.predict(sample_)),
        offset_(quantity == Quantity::kChance ? 0 : mean_of(own_[0])) {}

  // The returned `outcome` indexes the classes by descending frequency; it is not yet a class code.
  Effect effect_of(int feature) const {
    Effect effect{.feature = feature, .quantity = quantity_};
    const Variable& variable = model_.variables()[feature];
    const auto values = table_.values(feature);
    Grid grid = values ? real_grid(variable, *values)
                       : coded_grid(table_.outcome(feature), variable.unpooled_labels());
    const auto holds_it = [&](const Term& term) { return contains(features_of(term), feature); };
    effect.partners = without(features_of(filtered(model_.sum(), holds_it)), {feature});
    Matrix curves = curves_of(feature, effect.partners, grid, effect.outcome);
    drop_rare_points(grid, curves, table_.rows());
    for (const Point& point : grid) {
      effect.codes.push_back(table_.column(feature)[point.row]);
      effect.values.push_back(values ? (*values)[point.row] : NAN);
    }
    effect.predictions = mean_curve(curves);
    if (!effect.partners.empty()) split(curves, effect);
    for (auto* curve : {&effect.predictions, &effect.lower, &effect.upper}) {
      for (double& prediction : *curve) prediction = in_units(prediction);
    }
    return effect;
  }

 private:
  // The sample's predictions with `feature` at `point`. The model knows nothing of a row that could
  // not have that value, given its `partners`, so such a row moves as the others do on average.
  Matrix fitted_at(int feature, const Subset& partners, const Point& point) const {
    Matrix fitted = model_.predict(sample_, feature, point.row);
    std::vector possible(sample_.size(), true);
    for (const int partner : partners)
      rule_out(table_, model_.variables()[partner], partner, point.rows, sample_, possible);
    for (size_t e = 0; e < fitted.rows(); ++e) {
      Average move;
      for (size_t i = 0; i < sample_.size(); ++i)
        move.add(fitted[e][i] - own_[e][i], possible[i] ? 1 : 0);
      for (size_t i = 0; i < sample_.size(); ++i) {
        if (!possible[i]) fitted[e][i] = own_[e][i] + (move.count > 0 ? move.mean() : 0);
      }
    }
    return fitted;
  }

  // Predictions by grid point and sampled row, for the class (`place`) whose chance varies most.
  Matrix curves_of(int feature, const Subset& partners, const Grid& grid, int& place) const {
    const bool classes = quantity_ == Quantity::kChance;
    std::vector<Matrix> curves(model_.fits().size() + static_cast<size_t>(classes),
                               Matrix(grid.size(), sample_.size()));
    for (size_t point = 0; point < grid.size(); ++point) {
      checkpoint();
      const Matrix fitted = fitted_at(feature, partners, grid[point]);
      const Matrix predictions = classes ? chances_of(fitted) : fitted;
      for (size_t c = 0; c < curves.size(); ++c)
        std::ranges::copy(predictions[c], curves[c][point].begin());
    }
    const auto moves = [&](const Matrix& of_class) {
      return mean_of(squares_of(mean_curve(of_class), grid));
    };
    // Of two classes, the rarer is the one that people ask about.
    const auto best =
        curves.size() == 2 ? curves.begin() + 1 : std::ranges::max_element(curves, {}, moves);
    place = static_cast<int>(best - curves.begin());
    return std::move(*best);
  }

  void split(const Matrix& curves, Effect& effect) const {
    double total = 0;
    std::vector<double> curve(curves.rows());
    for (size_t i = 0; i < sample_.size(); ++i) {
      for (size_t point = 0; point < curve.size(); ++point) curve[point] = curves[point][i];
      total += variance_of(curve) / static_cast<double>(sample_.size());
    }
    if (!(total > 0)) return;
    effect.shared = std::min(1.0, variance_of(effect.predictions) / total);
    double most = kSplitShare * total;
    for (const int partner : effect.partners) {
      const auto halves = model_.variables()[partner].halves(sample_);
      const auto lower = mean_curve(curves, [&](size_t i) { return !halves[i]; });
      const auto upper = mean_curve(curves, [&](size_t i) { return halves[i]; });
      const double share = static_cast<double>(std::ranges::count(halves, true)) /
                           static_cast<double>(halves.size());
      for (size_t point = 0; point < curve.size(); ++point)
        curve[point] = upper[point] - lower[point];
      const double between = share * (1 - share) * variance_of(curve);
      if (between <= most) continue;
      most = between;
      effect.split = partner, effect.lower = lower, effect.upper = upper;
      effect.split_code =
          table_.column(partner)[sample_[std::ranges::find(halves, false) - halves.begin()]];
    }
  }

  double in_units(double prediction) const {
    if (quantity_ == Quantity::kChance) return prediction;
    const double value =
        model_.response().mean + model_.response().deviation * (prediction - offset_);
    if (quantity_ == Quantity::kError) return std::max(0.0, value);
    if (quantity_ == Quantity::kMedian) return value_at(sorted_, value);
    return sorted_.empty() ? value : std::clamp(value, sorted_.front(), sorted_.back());
  }

  const Table& table_;
  const Regression& model_;
  Quantity quantity_;
  std::span<const double> sorted_;
  std::vector<Row> sample_;
  Matrix own_;     // the predictions for `sample_`, by equation
  double offset_;  // the mean prediction on `sample_`: pure sampling error, as all rows average 0
};

// The absolute residuals, in the target's units. Where ranks were fitted, a few residuals would
// outweigh all others, so they are capped at their 95th percentile.
std::vector<double> distances(const Regression& model, const Target& target,
                              std::span<const double> sorted) {
  const Response& response = model.response();
  const Matrix fitted = model.predict(response.equations[0].rows);
  std::vector<double> sizes(target.values.size());
  for (size_t r = 0; r < sizes.size(); ++r) {
    const double value = response.mean + response.deviation * fitted[0][r];
    sizes[r] = std::abs(target.values[r] - (sorted.empty() ? value : value_at(sorted, value)));
  }
  if (sorted.empty()) return sizes;
  auto ordered = sizes;
  const auto cut = ordered.end() - 1 - std::ssize(ordered) / 20;
  std::ranges::nth_element(ordered, cut);
  for (double& size : sizes) size = std::min(size, *cut);
  return sizes;
}

}  // namespace

std::vector<Effect> effects_of(const Table& table, const Variables& variables, const Target& target,
                               const Boundary& boundary) {
  std::vector<Effect> effects;
  if (boundary.links.empty()) return effects;
  constexpr std::array kQuantities{Quantity::kChance, Quantity::kMean, Quantity::kMedian};
  std::vector<double> sorted;
  if (boundary.scale == Scale::kRanks) {
    sorted.assign(target.values.begin(), target.values.end());
    std::ranges::sort(sorted);
  }
  // If most targets share one value the median seldom moves, so the mean is described.
  const bool tied = !sorted.empty() && !rows_off_the_mode(target.values).empty();
  const Scale scale = tied ? Scale::kValues : boundary.scale;
  const Response response = response_of(table, target, scale, rows_up_to(table.rows()));
  const Regression model = Regression(variables, response).refitted(boundary.sum);
  const Describer describer(table, model, kQuantities[static_cast<size_t>(scale)], sorted);
  const Subset chain = response.logistic ? chain_order(table, target.outcome) : Subset{0};
  for (const int feature : features_of(boundary.sum)) {
    effects.push_back(describer.effect_of(feature));
    effects.back().outcome = chain[std::min<size_t>(effects.back().outcome, chain.size() - 1)];
  }
  if (const Subset others = without(boundary.features(), features_of(boundary.sum));
      !others.empty()) {
    const Response sizes =
        Response::of_numbers(distances(model, target, tied ? std::span<const double>() : sorted),
                             rows_up_to(table.rows()));
    const Regression spread = Regression(variables, sizes).refitted(boundary.spread);
    const Describer of_spread(table, spread, Quantity::kError, {});
    for (const int feature : others) effects.push_back(of_spread.effect_of(feature));
  }
  std::ranges::sort(effects, {}, &Effect::feature);
  return effects;
}

}  // namespace fsee
