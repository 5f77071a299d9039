#include "fsee/auto_fsee/amounts.hpp"

#include "fsee/auto_fsee/constants.hpp"
#include "fsee/base/random.hpp"
#include "fsee/continuous/constants.hpp"

namespace fsee {
namespace {

using namespace auto_fsee;

// A non-terminal step. `from` and `distance` are in ranks among the feature's distinct values.
struct Move {
  Code action;
  std::ptrdiff_t from;
  double distance, reward;
};

// Whether `outcome` is not smooth in the feature: net of noise, it varies between neighbouring
// values by over kRoughShare of its variance between all. `moves` are sorted by action and value.
bool is_rough(std::span<const Move> moves, double Move::* outcome) {
  Average same;
  Average near;
  for (size_t i = 1; i < moves.size(); ++i) {
    if (moves[i].action != moves[i - 1].action) continue;
    (moves[i].from == moves[i - 1].from ? same : near)
        .add(std::pow(moves[i].*outcome - moves[i - 1].*outcome, 2) / 2);
  }
  const double between = variance_of(mapped(moves, outcome)) - same.mean();
  const double error = same.mean() * std::sqrt(2 / near.count + 2 / same.count);
  return near.mean() - same.mean() > std::max(kRoughShare * between, kRoughErrors * error);
}

// Whether some value is fractional, and two lie closer than their range / kMostLevels.
bool are_fine(std::span<const double> values) {
  const double least = (values.back() - values.front()) / kMostLevels;
  return std::ranges::any_of(values, [](double value) { return value != std::floor(value); }) &&
         std::ranges::adjacent_find(values, [&](double a, double b) { return b - a < least; }) !=
             values.end();
}

}  // namespace

bool is_amount(const AgentLog& log, int feature, std::span<const double> values) {
  if (values.size() <= continuous::kFewestBins) return false;
  if (are_fine(values)) return true;
  const auto rank = [&](double value) {
    return std::ranges::lower_bound(values, value) - values.begin();
  };
  std::vector<Row> arrivals(values.size());
  std::vector<Move> moves;
  for (size_t t = 0; t < log.steps(); ++t) {
    const std::ptrdiff_t from = rank(log.now(feature)[t]);
    if (t == 0 || log.endings()[t - 1] != 0 || log.now(feature)[t] != log.next(feature)[t - 1])
      ++arrivals[from];
    if (log.endings()[t] != 0) continue;
    const std::ptrdiff_t to = rank(log.next(feature)[t]);
    arrivals[to] += to != from ? 1 : 0;
    moves.push_back({log.has_parts() ? Code{0} : log.actions_taken()[t], from,
                     static_cast<double>(to - from), log.total_rewards()[t]});
  }
  if (2 * std::ranges::count(arrivals, 1) > std::ssize(values)) return true;
  if (values.size() <= kFewValues) return false;

  // Shuffled first, since steps that are close in time are alike in other features too.
  Random(0).shuffle(std::span(moves));
  std::ranges::stable_sort(moves, {}, [](const Move& m) { return std::pair(m.action, m.from); });
  // A move to the lowest or highest value may have been cut short there, as when a stock sells out.
  const auto inner = filtered(moves, [&](const Move& m) {
    const double to = static_cast<double>(m.from) + m.distance;
    return to > 0 && to < static_cast<double>(values.size() - 1);
  });
  Average repeats;
  for (size_t i = 1; i < inner.size(); ++i)
    repeats.add(inner[i].distance == inner[i - 1].distance ? 1 : 0);
  return repeats.mean() < kLatticeShare && !is_rough(moves, &Move::distance) &&
         !is_rough(moves, &Move::reward);
}

}  // namespace fsee
