#include "fsee/related/clumps.hpp"

#include <cmath>
#include <optional>

#include "fsee/base/parallel.hpp"
#include "fsee/base/random.hpp"
#include "fsee/related/constants.hpp"
#include "fsee/terms/response.hpp"

namespace fsee {
namespace {

using namespace related;
using Point = std::array<float, kClumpColumns>;

float squared_distance(const Point& a, const Point& b) {
  std::array<float, 4> sums{};  // separate sums let the compiler use SIMD
  for (size_t i = 0; i < a.size(); i += sums.size()) {
    for (size_t k = 0; k < sums.size(); ++k)
      sums[k] += (a[i + k] - b[i + k]) * (a[i + k] - b[i + k]);
  }
  return sums[0] + sums[1] + sums[2] + sums[3];
}

// The rows in units of each column's quartiles. Columns with a common value are left out, since
// they put rows on a lattice. Empty if too few columns are left.
std::vector<Point> points_of(const Table& table, const Subset& features) {
  std::vector<Point> points;
  const std::vector<Row> sample = rows_up_to(table.rows(), kProbedRows);
  size_t used = 0;
  for (size_t place = 0; place < features.size() && used < kClumpColumns; ++place) {
    const auto values = table.values(features[place]);
    if (!values) continue;
    const auto seen = sorted_distinct(
        filtered(gathered(*values, sample), [](double value) { return !std::isnan(value); }));
    if (4 * seen.size() < 3 * sample.size()) continue;
    const double middle = seen[seen.size() / 2];
    const double unit = seen[3 * seen.size() / 4] - seen[seen.size() / 4];
    points.resize(table.rows());
    for (size_t row = 0; row < points.size(); ++row) {
      const double value = ((*values)[row] - middle) / unit;
      points[row][used] = std::isnan(value) ? 0 : static_cast<float>(std::clamp(value, -1e6, 1e6));
    }
    ++used;
  }
  return used < kFewestClumpColumns ? std::vector<Point>() : points;
}

// The squared radius of the clump around `probe`, if there is one. Among independent rows in d
// dimensions, j d log(r[j + 1] / r[j]) is exponential with mean 1, where r[j] is the distance to
// the j-th nearest. The further neighbours give d.
std::optional<float> clump_around(Row probe, std::span<const Point> points) {
  checkpoint();
  std::vector<float> nearest(4 * kLargestClump + 1, INFINITY);  // a heap; the probe itself is in it
  for (const Point& point : points) {
    const float distance = squared_distance(point, points[probe]);
    if (distance >= nearest.front()) continue;
    std::ranges::pop_heap(nearest), nearest.back() = distance, std::ranges::push_heap(nearest);
  }
  std::ranges::sort_heap(nearest);
  const auto gap = [&](size_t j) {
    return static_cast<double>(j) * std::log(nearest[j + 1] / nearest[j]);
  };
  if (nearest[1] == 0) return std::nullopt;
  const auto places = numbers_below<size_t>(nearest.size() - 1);
  const double usual = mean_of(mapped(std::span(places).subspan(kLargestClump), gap));
  const size_t widest = std::ranges::max(std::span(places).subspan(1, kLargestClump - 1), {}, gap);
  if (!(gap(widest) > kClumpGap * usual)) return std::nullopt;
  return std::sqrt(nearest[widest] * nearest[widest + 1]);
}

// Joins rows within a radius of each other, comparing only those in one leaf of a random k-d tree.
class Linker {
 public:
  Linker(std::span<const Point> points, float squared_radius)
      : points_(points),
        squared_radius_(squared_radius),
        parents_(numbers_below<Row>(points.size())) {}

  void link(std::span<Row> rows) {
    if (rows.size() > kStripRows) {
      const Point& a = points_[rows[random_.below(rows.size())]];
      const Point& b = points_[rows[random_.below(rows.size())]];
      const size_t axis = std::ranges::max(numbers_below<size_t>(a.size()), {},
                                           [&](size_t i) { return std::abs(a[i] - b[i]); });
      const size_t half = rows.size() / 2;
      std::ranges::nth_element(rows, rows.begin() + std::ssize(rows) / 2, {},
                               [&](Row row) { return std::pair(points_[row][axis], row); });
      link(rows.first(half)), link(rows.subspan(half));
      return;
    }
    checkpoint();
    for (size_t i = 0; i < rows.size(); ++i) {
      for (const Row other : rows.first(i)) {
        if (squared_distance(points_[rows[i]], points_[other]) > squared_radius_) continue;
        const auto [low, high] = std::minmax({first_of(rows[i]), first_of(other)});
        parents_[high] = low;
      }
    }
  }

  Row first_of(Row row) {
    while (parents_[row] != row) row = parents_[row] = parents_[parents_[row]];
    return row;
  }

 private:
  std::span<const Point> points_;
  float squared_radius_;
  std::vector<Row> parents_;
  Random random_{0};
};

}  // namespace

std::vector<Row> clumps_of(const Table& table, const Subset& features) {
  if (table.rows() <= 8 * kLargestClump) return {};
  const std::vector<Point> points = points_of(table, features);
  std::vector<float> radii;
  for (const Row probe : rows_up_to(points.size(), kProbedRows)) {
    if (const auto radius = clump_around(probe, points)) radii.push_back(*radius);
  }
  if (4 * radii.size() < kProbedRows) return {};
  Linker linker(points, sorted(radii)[radii.size() / 2]);
  for (int tree = 0; tree < kClumpTrees; ++tree) {
    std::vector<Row> rows = numbers_below<Row>(points.size());
    linker.link(rows);
  }
  const auto firsts =
      mapped(numbers_below<Row>(points.size()), [&](Row row) { return linker.first_of(row); });
  // Rows along a path, or in a dense core, link up without end.
  std::vector<size_t> sizes(firsts.size());
  for (const Row first : firsts) ++sizes[first];
  return std::ranges::max(sizes) * kFewestUnits > firsts.size() ? std::vector<Row>() : firsts;
}

}  // namespace fsee
