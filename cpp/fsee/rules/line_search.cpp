#include "fsee/rules/line_search.hpp"

#include <algorithm>
#include <array>

#include "fsee/base/parallel.hpp"
#include "fsee/rules/constants.hpp"

namespace fsee {
namespace {

// Sums over rows, of the residual r and the curvature h times powers of a value x.
struct RampSums {
  double r = 0, rx = 0, h = 0, hx = 0, hxx = 0;

  // Adds the rows of `other`, whose values become `shift + scale * x`.
  void add(const RampSums& other, double shift, double scale) {
    r += other.r, h += other.h;
    rx += shift * other.r + scale * other.rx;
    hx += shift * other.h + scale * other.hx;
    hxx += shift * (shift * other.h + 2 * scale * other.hx) + scale * scale * other.hxx;
  }

  double chi_squared() const {
    const double spread = hxx - hx * hx / h;
    return spread > 0 ? std::pow(rx - r * hx / h, 2) / spread : 0;
  }
};

}  // namespace

LineSearch::LineSearch(std::span<const LineColumn> columns, std::span<const Row> rows)
    : columns_(columns) {
  for (const auto& [index, values, knots] : columns) {
    checkpoint();
    require(knots.size() >= 2 && knots.size() <= UINT8_MAX && all_finite(knots) &&
                std::ranges::adjacent_find(knots, std::greater_equal()) == knots.end() &&
                (rows.empty() || rows.back() < values.size()),
            "a line needs ascending knots, and a value in each row");
    auto& [of_row, places] = stretches_.emplace_back();
    of_row.assign(rows.size(), static_cast<std::uint8_t>(knots.size() - 1));
    places.resize(rows.size());
    for (size_t i = 0; i < rows.size(); ++i) {
      const double value = values[rows[i]];
      if (std::isnan(value)) continue;
      size_t stretch = 0;
      for (size_t k = 1; k + 1 < knots.size(); ++k) stretch += value > knots[k] ? 1 : 0;
      const double place = (value - knots[stretch]) / (knots[stretch + 1] - knots[stretch]);
      of_row[i] = static_cast<std::uint8_t>(stretch);
      places[i] = static_cast<float>(std::clamp(place, 0.0, 1.0));
    }
  }
}

// The score tests that adjust only for the intercept: the whole line's, and then each hinge's.
std::vector<LineSearch::Shape> LineSearch::rough_scores(size_t column, const RuleTest& test) const {
  const auto& knots = columns_[column].knots;
  const auto& [of_row, places] = stretches_[column];
  std::vector<RampSums> by_stretch(knots.size());
  for (size_t i = 0; i < of_row.size(); ++i) {
    RampSums& sums = by_stretch[of_row[i]];
    const double r = test.residuals()[i];
    const double h = test.curvatures()[i];
    const double x = places[i];
    sums.r += r, sums.rx += r * x, sums.h += h, sums.hx += h * x, sums.hxx += h * x * x;
  }
  const size_t last = knots.size() - 1;
  std::vector<Shape> shapes{{0, column, 0, last}};
  for (size_t k = 1; k < last; ++k)
    shapes.insert(shapes.end(), {{0, column, 0, k}, {0, column, k, last}});
  for (auto& [score, same, from, to] : shapes) {
    RampSums sums;
    for (size_t s = 0; s < last; ++s) {
      sums.add(by_stretch[s], knots[std::clamp(s, from, to)] - knots[from],
               from <= s && s < to ? knots[s + 1] - knots[s] : 0);
    }
    score = sums.chi_squared();
  }
  return shapes;
}

RuleTerm LineSearch::term_of(const Shape& shape) const {
  const auto& [index, raw, knots] = columns_[shape.column];
  const auto& [of_row, places] = stretches_[shape.column];
  const size_t blank = knots.size() - 1;
  std::vector<std::array<double, 3>> pieces(knots.size());  // each stretch's start, rise and count
  for (size_t s = 0; s < blank; ++s) {
    const bool rises = shape.from <= s && s < shape.to;
    pieces[s] = {knots[std::clamp(s, shape.from, shape.to)] - knots[shape.from],
                 rises ? knots[s + 1] - knots[s] : 0, 1};
  }
  std::vector<double> values(of_row.size());
  double count = 0;
  double sum = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    const auto& [start, rise, counts] = pieces[of_row[i]];
    sum += values[i] = start + rise * places[i];
    count += counts;
  }
  const double mean = sum / std::max(count, 1.0);
  for (size_t i = 0; i < values.size(); ++i) values[i] -= mean * pieces[of_row[i]][2];
  const double variance = dot(values, values) / static_cast<double>(values.size());
  const double scale = variance > 0 ? 2 * std::sqrt(variance) : 1;
  for (const double inverse = 1 / scale; double& value : values) value *= inverse;
  const Ramp ramp{index, knots[shape.from], knots[shape.to], knots[shape.from] + mean};
  return {.line = std::make_shared<RampValues>(RampValues{ramp, scale, std::move(values)})};
}

ScoredTerm LineSearch::best(const RuleTest& test, bool hinges) const {
  std::vector<Shape> lines;
  std::vector<Shape> bent;
  for (size_t column = 0; column < columns(); ++column) {
    checkpoint();
    const std::vector<Shape> shapes = rough_scores(column, test);
    lines.push_back(shapes[0]);
    if (hinges) bent.insert(bent.end(), shapes.begin() + 1, shapes.end());
  }
  // A line that is nearly one in the model has a low rough score whatever it adds. So as many get
  // the exact test as can be afforded.
  const double work = static_cast<double>(test.residuals().size() * test.terms());
  const auto afforded =
      std::max(rules::kLineShortlist, static_cast<size_t>(rules::kLineWork / work));
  ScoredTerm best;
  const auto try_best_of = [&](const std::vector<Shape>& shapes, size_t most, double cost) {
    for (const Shape& shape :
         highest_by(shapes, [](const Shape& each) { return each.score; }, most)) {
      checkpoint();
      RuleTerm term = term_of(shape);
      const double score = net_gain(test.exact(term), 1) - cost;
      if (score > best.score) best = {score, std::move(term)};
    }
  };
  try_best_of(lines, afforded, 0);
  try_best_of(bent, std::min(afforded, rules::kShortlist), rules::kChangeCost);
  return best;
}

}  // namespace fsee
