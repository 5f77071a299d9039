#include "fsee/terms/variable.hpp"

#include <cmath>
#include <ranges>
#include <utility>

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"
#include "fsee/data/ranks.hpp"
#include "fsee/terms/constants.hpp"

namespace fsee {
namespace {

using namespace terms;

size_t pieces(Shape curve) {
  return size_t{1} << (static_cast<int>(curve) - static_cast<int>(Shape::kRank));
}

bool is_curve(Shape shape) { return shape >= Shape::kCurve2 && shape <= Shape::kCurve16; }

// Standardised values, with `median` for NaN. They run from `low` to `high`, and scaling by that
// range first keeps squares finite.
template <class Count>
std::vector<float> standardised(std::span<const double> values, double low, double median,
                                double high, Count count) {
  std::vector<float> line(values.size());
  const double centre = median / 2;  // values are halved so that differences cannot overflow
  const double range = high / 2 - low / 2;
  if (!(range > 0)) return line;
  std::vector<double> shrunk =
      mapped(values, [=](double value) { return (value / 2 - centre) / range; });
  double rows = 0;
  double sum = 0;
  double squares = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    if (std::isnan(shrunk[i])) shrunk[i] = 0;
    rows += count(i), sum += count(i) * shrunk[i], squares += count(i) * shrunk[i] * shrunk[i];
  }
  const double mean = sum / rows;
  const double variance = squares / rows - mean * mean;
  const double scale = variance > 0 ? 1 / std::sqrt(variance) : 0;
  for (size_t i = 0; i < values.size(); ++i)
    line[i] = static_cast<float>((shrunk[i] - mean) * scale);
  return line;
}

}  // namespace

bool contains(Shape whole, Shape part) {
  return whole == part || whole == Shape::kLevels || (part >= Shape::kRank && whole > part) ||
         (whole == Shape::kParabola && part == Shape::kLine);
}

Variable::Variable(const Table& table, int feature, size_t most_labels) {
  if (const auto view = table.values(feature)) {
    scale(view->to_vector(), {});
  } else {
    *this = Variable(table.outcome(feature), table.levels(feature), most_labels);
  }
}

Variable::Variable(Outcome codes, std::span<const double> levels, size_t most_labels)
    : codes_(codes.codes) {
  std::vector<Row> counts(codes.classes);
  for (const Code code : codes_) ++counts[code];
  number_levels(counts, most_labels);
  std::vector<double> values(counts.size(), NAN);
  size_t seen = 0;
  for (size_t code = 0; code < std::min(levels.size(), counts.size()); ++code) {
    if (counts[code] > 0) values[code] = levels[code], ++seen;
  }
  if (seen > 2) scale(values, counts);
}

Variable::Variable(std::span<const double> values) { scale(values, {}); }

void Variable::append(std::span<const double> values, std::span<const double> more) {
  std::vector<Row> order = numbers_below<Row>(values.size());
  const auto value_of = [&](Row row) { return values[row]; };
  std::ranges::sort(order, {}, value_of);
  const auto between = [&](const std::vector<float>& scaled, Row low, Row high, double value) {
    if (values[low] == values[high]) return scaled[low];
    const double share = (value - values[low]) / (values[high] - values[low]);
    return static_cast<float>(scaled[low] + share * (scaled[high] - scaled[low]));
  };
  for (const double value : more) {
    const auto above =
        std::ranges::lower_bound(order.begin(), order.end() - 1, value, {}, value_of);
    const Row below = above == order.begin() ? *above : *(above - 1);
    rank_.push_back(between(rank_, below, *above, std::min(value, values[*above])));
    line_.push_back(between(line_, order.front(), order.back(), value));
  }
}

void Variable::number_levels(std::span<const Row> counts, size_t most_labels) {
  const auto count = [&](int code) { return counts[code]; };
  const Subset order = highest_by(filtered(first_features(counts.size()), count), count);
  values_ = order.size();
  level_.assign(counts.size(), 0);
  size_t unpooled = std::min(order.size(), most_labels);
  while (order.size() > kFewLabels && unpooled > 1 &&
         counts[order[unpooled - 1]] < kFewestLabelRows)
    --unpooled;
  for (size_t i = 0; i < order.size(); ++i)
    level_[order[i]] = static_cast<float>(std::min(i, unpooled));
  levels_ = std::min(order.size(), unpooled + 1);
  unpooled_ = levels_ == values_ ? levels_ : unpooled;
  too_many_labels_ = unpooled_ < values_ && counts[order[unpooled]] >= kFewestLabelRows;
}

void Variable::scale(std::span<const double> values, std::span<const Row> counts) {
  const Ranking ranking(values);
  values_ = ranking.runs();
  const auto first_in = [&](size_t run) { return ranking.run(run)[0]; };
  // By run of equal values: the rows in it and below it.
  std::vector<Row> ends = ranking.ends;
  for (size_t i = 0; !counts.empty() && i < ends.size(); ++i)
    ends[i] = (i == 0 ? 0 : ends[i - 1]) +
              sum_of<Row>(ranking.run(i), [&](Row code) { return counts[code]; });
  const Row rows = ends.empty() ? 0 : ends.back();
  // A run's place is twice its middle, in rows, with no run wider than `widest`.
  const double widest = kWidestTie * rows;
  std::vector<double> places(ends.size());
  double taken = 0;
  for (size_t i = 0; i < ends.size(); ++i) {
    const double room = std::min<double>(ends[i] - (i == 0 ? 0 : ends[i - 1]), widest);
    places[i] = 2 * taken + room, taken += room;
  }
  const double unit = values_ > 1 ? 2 / (places.back() - places[0]) : 0;
  const auto rank_of = [&](size_t run) {
    return static_cast<float>(values_ > 1 ? (places[run] - places[0]) * unit - 1 : 0);
  };
  rank_.assign(values.size(), 0);
  for (size_t i = 0, run = 0; i < ranking.rows.size(); ++i) {
    run += i == ranking.ends[run] ? 1 : 0;
    rank_[ranking.rows[i]] = rank_of(run);
  }
  // The rank of the last run whose middle is below the share `parts` / 6 of the rows.
  const auto rank_below = [&](std::uint64_t parts) {
    const auto runs = std::views::iota(size_t{0}, ends.size());
    const size_t above =
        std::ranges::partition_point(
            runs,
            [&](size_t i) {
              return 3 * (std::uint64_t{ends[i]} + (i == 0 ? 0 : ends[i - 1])) < parts * rows;
            }) -
        runs.begin();
    return above == 0 ? -1 : rank_of(above - 1);
  };
  thirds_ = {rank_below(2), rank_below(4)}, median_ = rank_below(3);
  const size_t median_run = std::ranges::upper_bound(ends, rows / 2) - ends.begin();
  line_.resize(values.size());
  if (values_ > 0) {
    const auto scaled = [&](auto count) {
      return standardised(values, values[first_in(0)], values[first_in(median_run)],
                          values[first_in(values_ - 1)], count);
    };
    line_ = counts.empty() ? scaled([](size_t) { return 1.0; })
                           : scaled([&](size_t code) -> double { return counts[code]; });
  }
  for (size_t i = 0; i < values.size() && ranking.rows.size() < values.size(); ++i) {
    if (!std::isnan(values[i]) || (!counts.empty() && counts[i] == 0)) continue;
    missing_.resize(values.size());
    missing_[i] = 1, rank_[i] = values_ > 0 ? rank_of(median_run) : 0;
  }
}

Shape Variable::resolve(Shape shape) const {
  if (!ordered()) return Shape::kLevels;
  if (real()) return std::min(shape, Shape::kCurve16);
  const size_t values = levels_ - static_cast<size_t>(!missing_.empty());
  const bool saturated =
      shape == Shape::kParabola ? values <= 3 : is_curve(shape) && pieces(shape) + 1 >= values;
  return saturated ? Shape::kLevels : shape;
}

size_t Variable::width(Shape resolved) const {
  if (resolved == Shape::kLevels) return levels_ - 1;
  const size_t size = is_curve(resolved) ? pieces(resolved) : resolved == Shape::kParabola ? 2 : 1;
  return size + static_cast<size_t>(!missing_.empty());
}

void Variable::load(const std::vector<float>& entries, std::span<const Row> rows,
                    Strip& out) const {
  if (!real()) {
    for (size_t i = 0; i < rows.size(); ++i) out.value[i] = entries[codes_[rows[i]]];
  } else if (rows.back() - rows.front() + 1 == rows.size()) {  // sorted, so contiguous
    std::copy_n(&entries[rows.front()], rows.size(), out.value.begin());
  } else {
    for (size_t i = 0; i < rows.size(); ++i) out.value[i] = entries[rows[i]];
  }
}

void Variable::expand(Shape resolved, std::span<const Row> rows, Strip* out) const {
  const Kernels& simd = kernels();
  const size_t count = width(resolved);
  if (count == 0) return;
  // Each basis function is computed from out[0], so out[0] is loaded first and overwritten last.
  const bool by_value = resolved == Shape::kLine || resolved == Shape::kParabola;
  load(resolved == Shape::kLevels ? level_ : by_value ? line_ : rank_, rows, out[0]);
  if (resolved == Shape::kLevels) {
    for (size_t k = count; k-- > 0;)
      simd.hat(out[0], 1, static_cast<float>(k + 1), rows.size(), out[k]);
    for (size_t i = 0; signs_ && i < rows.size(); ++i) out[0].value[i] = 2 * out[0].value[i] - 1;
    return;
  }
  if (resolved == Shape::kParabola) simd.multiply(out[0], out[0], rows.size(), out[1]);
  if (resolved == Shape::kStep) {
    for (float& value : out[0].value) value = value > median_ ? 0.5F : -0.5F;
  }
  if (is_curve(resolved)) {  // omits the middle knot's hat, which the intercept makes redundant
    const auto half = static_cast<int>(pieces(resolved) / 2);
    for (int k = 2 * half; k-- > 0;) {
      const auto knot = static_cast<float>(k < half ? k - half : k - half + 1);
      simd.hat(out[0], static_cast<float>(half), knot, rows.size(), out[k]);
    }
  }
  if (!missing_.empty()) load(missing_, rows, out[count - 1]);
}

std::vector<double> Variable::first_function(Shape resolved) const {
  return mapped(std::views::iota(size_t{0}, rows()), [&](size_t r) -> double {
    if (resolved == Shape::kLine) return line_[entry_of(r)];
    return resolved == Shape::kRank ? rank_[entry_of(r)]
                                    : static_cast<float>(level_[entry_of(r)] == 1);
  });
}

std::vector<Code> Variable::coarse(int parts) const {
  const bool by_rank = real() || (ordered() && levels_ > static_cast<size_t>(parts) + 1);
  const auto code = [&](size_t entry) {
    if (!by_rank) return std::min(static_cast<int>(level_[entry]), (1 << parts) - 1);
    if (!missing_.empty() && missing_[entry] > 0) return parts;
    const float rank = rank_[entry];
    return parts == 2 ? int{rank > median_} : int{rank > thirds_[0]} + int{rank > thirds_[1]};
  };
  std::vector<Code> codes(rows());
  for (size_t r = 0; r < codes.size(); ++r) codes[r] = static_cast<Code>(code(entry_of(r)));
  return codes;
}

std::vector<bool> Variable::halves(std::span<const Row> rows) const {
  std::vector<bool> upper;
  for (const Row r : rows)
    upper.push_back(ordered() ? rank_[entry_of(r)] > median_ : level_[entry_of(r)] > 0);
  return upper;
}

bool Variable::same_order(const Variable& other) const {
  const auto opposite = [](float a, float b) { return std::abs(a + b) < 1e-7F; };
  return real() && other.real() && missing_ == other.missing_ &&
         (rank_ == other.rank_ || std::ranges::equal(rank_, other.rank_, opposite));
}

Variables variables_of(const Table& table, const Subset& features, size_t equations, int threads) {
  require_features(features, table.features());
  const auto many = std::ranges::count_if(features, [&](int feature) {
    return !table.values(feature) && std::cmp_greater(table.arity(feature), kMostLabels);
  });
  const double shared =
      std::min(kMostSharedLabels,
               std::sqrt(kSharedLabelWork / static_cast<double>(table.rows() * equations)));
  const size_t most_labels =
      std::max(kMostLabels, static_cast<size_t>(shared) / std::max<size_t>(many, 1));
  Variables variables(table.features());
  parallel_for(features.size(), threads, [&](size_t i, int) {
    variables[features[i]] = Variable(table, features[i], most_labels);
  });
  return variables;
}

}  // namespace fsee
