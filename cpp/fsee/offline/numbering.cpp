#include "fsee/offline/numbering.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "fsee/base/parallel.hpp"
#include "fsee/fitted_q/constants.hpp"
#include "fsee/offline/constants.hpp"
#include "fsee/offline/inputs.hpp"

namespace fsee {
namespace {

// The outcomes of one value in one stratum. Each episode counts once, with its mean.
struct Cell {
  void add(Row episode, double outcome) {
    if (episode != open_episode) close();
    open_episode = episode, open_sum += outcome, ++open_steps;
  }
  void close() {
    if (open_steps == 0) return;
    const double episode_mean = open_sum / open_steps;
    ++count, sum += episode_mean, squares += episode_mean * episode_mean, open_sum = open_steps = 0;
  }
  double mean() const { return sum / count; }
  double scatter() const { return count > 0 ? squares - sum * mean() : 0; }

  double count = 0, sum = 0, squares = 0;
  Row open_episode = 0;
  double open_sum = 0, open_steps = 0;
};

// A sum of squares less what noise would give it, with its variance under noise alone.
struct Excess {
  void add(double square, double noise, double added_weight) {
    sum += square - noise, variance += 2 * noise * noise, weight += added_weight;
  }
  double mean() const { return sum / weight; }
  bool is_clear() const { return sum > offline::kNumberingErrors * std::sqrt(2 * variance); }

  double sum = 0, variance = 0, weight = 0;
};

// Standardised and clipped at four deviations, so that no outlier passes for a value's effect.
std::vector<double> clipped(std::span<const double> outcome) {
  Cell all;
  for (Row i = 0; i < outcome.size(); ++i) {
    if (!std::isnan(outcome[i])) all.add(i, outcome[i]);
  }
  all.close();
  const double deviation = std::sqrt(std::max(all.scatter() / all.count, 0.0));
  std::vector<double> held(outcome.size(), NAN);
  for (size_t i = 0; i < held.size() && deviation > 0; ++i)
    held[i] = std::clamp((outcome[i] - all.mean()) / deviation, -4.0, 4.0);
  return held;
}

// Each cell holds the outcomes at one value of a column. Adds its mean's squared difference from
// the stratum's mean to `signal`, and from the midpoint of its two neighbours to `roughness`.
void add_stratum(std::span<const Cell> cells, Excess& signal, std::vector<Excess>& roughness) {
  Cell all;
  double scatter = 0;
  double freedom = 0;
  for (const Cell& cell : cells) {
    all.count += cell.count, all.sum += cell.sum;
    scatter += cell.scatter(), freedom += std::max(cell.count - 1, 0.0);
  }
  if (freedom < offline::kFewValues) return;
  const auto noise = [&](const Cell& cell) {
    return std::max(
        {scatter / freedom, cell.count > 4 ? cell.scatter() / (cell.count - 1) : 0, 1e-6});
  };
  const size_t distance = 1 + cells.size() / offline::kCurvePoints;
  for (size_t value = 0; value < cells.size(); ++value) {
    const Cell& cell = cells[value];
    if (cell.count == 0) continue;
    signal.add(cell.count * std::pow(cell.mean() - all.mean(), 2), noise(cell), cell.count);
    if (value < distance || value + distance >= cells.size()) continue;
    const Cell& below = cells[value - distance];
    const Cell& above = cells[value + distance];
    if (below.count == 0 || above.count == 0) continue;
    const double weight = 1 / (1 / cell.count + (1 / below.count + 1 / above.count) / 4);
    const double error =
        noise(cell) / cell.count + (noise(below) / below.count + noise(above) / above.count) / 4;
    roughness[value].add(weight * std::pow(cell.mean() - (below.mean() + above.mean()) / 2, 2),
                         weight * error, 1.5 * weight);
  }
}

Numbering numbering_of(const Trajectories& steps, Outcome values, Outcome strata,
                       std::span<const double> outcome) {
  checkpoint();
  const auto width = static_cast<size_t>(values.classes);
  std::vector<Cell> cells(width * strata.classes);
  const std::vector<double> held = clipped(outcome.first(steps.steps()));
  for (size_t i = 0; i < held.size(); ++i) {
    if (values.codes[i] >= width || std::isnan(held[i])) continue;
    const size_t stratum = strata.classes > 1 ? strata.codes[i] : 0;
    cells[stratum * width + values.codes[i]].add(steps.episode[i], held[i]);
  }
  for (Cell& cell : cells) cell.close();
  Excess signal;
  std::vector<Excess> by_value(width);
  for (size_t first = 0; first < cells.size(); first += width)
    add_stratum(std::span(cells).subspan(first, width), signal, by_value);
  // A quantity's effect may jump or spike, so the three roughest of many values are ignored.
  std::ranges::sort(by_value, {}, &Excess::sum);
  by_value.resize(width > offline::kFewValues ? width - 3 : width);
  Excess roughness;
  for (const Excess& one : by_value)
    roughness.sum += one.sum, roughness.variance += one.variance, roughness.weight += one.weight;
  if (!signal.is_clear()) return Numbering::kUnknown;
  if (!(roughness.mean() > offline::kRoughShare * signal.mean())) return Numbering::kAmounts;
  return roughness.is_clear() ? Numbering::kLabels : Numbering::kUnknown;
}

// Whether `values` are quantities or labels, judged by the reward and by the discounted return.
Numbering numbering_by_rewards(const Trajectories& steps, Outcome values) {
  const std::vector<double> returns = steps.returns(steps.rewards, fitted::kFitDiscount);
  return std::max(numbering_of(steps, values, {{}, 1}, steps.rewards),
                  numbering_of(steps, values, {{}, 1}, returns));
}

// Whether a value and an action, which recur, always bring the same reward and next value. The
// feature is then a whole state, such as the cell of a maze, and a table of it is exact.
bool is_automaton(const Trajectories& steps, Outcome values) {
  std::map<std::pair<Code, Code>, std::pair<Code, double>> results;
  double moves = 0;
  for (size_t i = 0; i < steps.steps(); ++i) {
    if (steps.next[i] == Trajectories::kNone) continue;
    const std::pair result{values.codes[steps.next[i]], steps.rewards[i]};
    if (results.try_emplace({values.codes[i], steps.actions[i]}, result).first->second != result)
      return false;
    ++moves;
  }
  return moves > offline::kAutomatonVisits * static_cast<double>(results.size());
}

}  // namespace

Numbering numbering_of_feature(const Observations& seen, int feature) {
  const Trajectories& steps = seen.trajectories();
  const Coded coded(seen.read(feature).values, std::min<size_t>(steps.steps() / 4, kMaxArity - 2));
  if (coded.levels.empty()) return Numbering::kUnknown;
  const Outcome values{coded.codes, static_cast<int>(coded.levels.size())};
  if (coded.levels.size() > offline::kFewValues && is_automaton(steps, values))
    return Numbering::kLabels;
  // Rewards are stratified by action or, if there are many, by three ranges of action codes.
  const int groups = steps.choices > static_cast<int>(offline::kFewValues) ? 3 : steps.choices;
  std::vector<Code> strata = steps.actions;
  for (Code& action : strata) action = static_cast<Code>(action * groups / steps.choices);
  return std::max(numbering_of(steps, values, {strata, groups}, steps.rewards),
                  numbering_by_rewards(steps, values));
}

Numbering numbering_of_action(const Observations& seen) {
  const Trajectories& steps = seen.trajectories();
  const Outcome actions{steps.actions, steps.choices};
  Numbering found = numbering_by_rewards(steps, actions);
  for (int feature = 0; feature < seen.features() && found != Numbering::kLabels; ++feature) {
    const Observed column = seen.read(feature);
    Coded coded(column.values, offline::kFewValues);
    if (coded.levels.empty())
      coded.codes = Variable(column.values).coarse(3), coded.levels.resize(3);
    found = std::max(found, numbering_of(steps, actions, coded.outcome(), steps.rewards));
    if (found == Numbering::kUnknown && !column.labels &&
        numbering_of(steps, actions, {{}, 1}, column.values) == Numbering::kAmounts)
      found = Numbering::kAmounts;
  }
  return found;
}

}  // namespace fsee
