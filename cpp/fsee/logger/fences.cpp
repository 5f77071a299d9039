#include "fsee/logger/fences.hpp"

#include <algorithm>
#include <cmath>

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"
#include "fsee/fitted_q/constants.hpp"
#include "fsee/fitted_q/features.hpp"
#include "fsee/logger/constants.hpp"
#include "fsee/logger/empty_boxes.hpp"
#include "fsee/logger/hull.hpp"
#include "fsee/terms/response.hpp"

namespace fsee {
namespace {

using Actions = std::pair<Code, Code>;  // an inclusive range of actions

// The ranges of actions to bound: each common one or, if continuous, those past a few quantiles.
std::vector<Actions> fenced_actions(const Trajectories& steps, bool amounts) {
  std::vector<Actions> found;
  if (!amounts) {
    for (const int action : commonest_codes(steps.actions, logger::kMostFenced))
      found.emplace_back(action, action);
    return found;
  }
  std::vector<Code> sorted = steps.actions;
  std::ranges::sort(sorted);
  const auto highest = static_cast<Code>(steps.choices - 1);
  for (size_t k = 1; k < logger::kFencedQuantiles; ++k) {
    const Code edge = sorted[k * sorted.size() / logger::kFencedQuantiles];
    if (edge < highest) found.emplace_back(edge + 1, highest);
    if (edge > 0) found.emplace_back(0, edge - 1);
  }
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

std::vector<double> sums_of(const Fence& fence, const InputValues& values, size_t points) {
  std::vector<double> sums(points);
  for (size_t k = 0; k < fence.weights.size(); ++k) {
    const std::vector<double>& column = values.at(fence.inputs[k]);
    const double fill = fence.fills[k];
    const double weight = fence.weights[k];
    for (size_t i = 0; i < points; ++i)
      sums[i] += std::isnan(column[i]) ? 0 : weight * (column[i] - fill);
  }
  return sums;
}

std::vector<bool> above(std::span<const double> sums, double threshold) {
  std::vector<bool> found(sums.size());
  for (size_t i = 0; i < sums.size(); ++i) found[i] = sums[i] > threshold;
  return found;
}

// A numeric column's median, which stands in for missing values, and a robust measure of spread.
struct Axis {
  Axis(int input, std::span<const double> raw) : input(input) {
    std::vector<double> sorted;
    std::ranges::copy_if(raw, std::back_inserter(sorted), [](double v) { return !std::isnan(v); });
    std::ranges::sort(sorted);
    if (sorted.empty()) return;
    median = sorted[sorted.size() / 2];
    const size_t tail = sorted.size() / 20;
    unit = sorted[sorted.size() - 1 - tail] / 2 - sorted[tail] / 2;
    if (unit == 0) unit = sorted.back() / 2 - sorted[0] / 2;
  }

  int input;
  double median = 0, unit = 0;
};

class Fencer {
 public:
  Fencer(const Observations& seen, const Subset& inputs, const std::vector<int>& others,
         std::span<const double> usual, bool of_amounts)
      : steps_(seen.trajectories()), inputs_(inputs), usual_(usual), of_amounts_(of_amounts) {
    if (of_amounts_) usual_groups_ = rank_bins(usual_.first(steps_.steps()), logger::kUsualGroups);
    std::vector<int> all = inputs;
    for (const int input : others) {
      if (all.size() < logger::kMostFencedColumns && !contains(inputs, input)) all.push_back(input);
    }
    for (const int input : all) {
      Observed column = seen.read(input);
      column.values.resize(steps_.steps());
      if (contains(inputs, input) && !few_values(column.values, logger::kMostFencedLabels).empty())
        labelled_.emplace_back(input, column.labels);
      if (const Axis axis(input, column.values); !column.labels && axis.unit > 1e-300)
        axes_.push_back(axis);
      values_[input] = std::move(column.values);
    }
    all.resize(std::min(all.size(), logger::kMostFencedColumns));
    boxes_ = EmptyBoxes(values_, all);
    for (const Axis& axis :
         std::span(axes_).first(std::min(axes_.size(), logger::kMostFencedColumns))) {
      std::vector<float>& coordinates = cloud_.emplace_back();
      for (const double value : values_[axis.input]) {
        const double scaled = std::isnan(value) ? 0 : (value - axis.median) / axis.unit;
        coordinates.push_back(static_cast<float>(std::clamp(scaled, -1e6, 1e6)));
      }
    }
  }

  void add_fences(Actions actions) {
    checkpoint();
    actions_ = actions;
    tries_ = rows_up_to(steps_.steps());
    std::erase_if(tries_, [&](Row i) { return !is_try(i); });
    if (tries_.empty()) return;
    stratum_rates_ = stratum_rates();
    fenced_.assign(steps_.steps(), false);
    for (const Axis& axis : axes_) {
      if (!contains(inputs_, axis.input)) continue;
      for (const double sign : {1, -1})
        add({.inputs = {axis.input}, .weights = {sign}, .fills = {axis.median}}, 0,
            logger::kClearTries);
    }
    for (const auto& [input, labels] : labelled_) add_values(input, labels);
    const auto is_read = [&](const Axis& axis) { return contains(inputs_, axis.input); };
    const size_t read = std::min<size_t>(cloud_.size(), std::ranges::count_if(axes_, is_read));
    if (read > 1) add_faces(read, 1);
    if (cloud_.size() > std::max<size_t>(read, 1))
      add_faces(cloud_.size(), logger::kUnreadFaceMultiple);
    add_boxes();
  }

  std::vector<Fence> fences;

 private:
  bool is_try(Row i) const {
    return actions_.first <= steps_.actions[i] && steps_.actions[i] <= actions_.second;
  }

  // How often the current actions were expected in a region's unbarred steps, at one rate pooled
  // over all unbarred steps. Unlike `stratum_rates`, it changes as fences are added. It omits
  // outside steps where a discrete action was the likeliest, since they show no exploration.
  double tries_at_pooled_rate(const std::vector<bool>& region) const {
    double inside = 0;
    double others = 0;
    double tries = 0;
    for (Row i = 0; i < region.size(); ++i) {
      if (fenced_[i]) continue;
      inside += region[i] ? 1 : 0;
      if (region[i] || (!of_amounts_ && usual_[i] == actions_.first)) continue;
      ++others, tries += is_try(i) ? 1 : 0;
    }
    return inside * tries / std::max(others + inside, 1.0);
  }

  // Whether a fence would make the policy read a new column for too little: if its region is mostly
  // barred already, or if the actions were expected there under `least` times.
  bool is_idle(const Fence& fence, const std::vector<bool>& region, double least) const {
    const auto is_read = [&](int input) {
      return contains(inputs_, input) || std::ranges::any_of(fences, [&](const Fence& other) {
               return std::ranges::count(other.inputs, input) > 0;
             });
    };
    if (std::ranges::all_of(fence.inputs, is_read)) return false;
    int lead = 0;  // the region's steps that are already fenced, less those that are not
    double expected = 0;
    for (size_t i = 0; i < region.size(); ++i) {
      if (region[i]) lead += fenced_[i] ? 1 : -1, expected += stratum_rates_[i];
    }
    return lead > 0 || expected < least;
  }

  // Sets the fence's threshold just past the furthest step that took its actions. Keeps it if those
  // were expected `least` times in newly barred steps, and sets `is_clear` if `clear` times.
  bool add(Fence fence, double least, double clear) {
    std::vector<bool> region;
    if (fence.weights.empty()) {
      region = fence.beyond(values_, steps_.steps());
    } else {
      double last = -INFINITY;
      const std::vector<double> sums = sums_of(fence, values_, steps_.steps());
      for (const Row i : tries_) last = std::max(last, sums[i]);
      fence.threshold = last + 1e-9 * std::abs(last);
      region = above(sums, fence.threshold);
    }
    if (is_idle(fence, region, least)) return false;
    const double expected = tries_at_pooled_rate(region);
    // Skip tiny regions: by chance, some action is absent from the last few steps along any column.
    if (expected < logger::kExpectedTries &&
        std::ranges::count(region, true) < logger::kFewestFenced)
      return false;
    bool adds = false;
    for (size_t i = 0; i < region.size() && expected >= least; ++i)
      adds |= region[i] && !fenced_[i], fenced_[i] = fenced_[i] || region[i];
    if (!adds) return false;
    fence.first = actions_.first, fence.last = actions_.second, fence.is_clear = expected >= clear;
    if (of_amounts_) widen(fence, region);
    fences.push_back(std::move(fence));
    return true;
  }

  // Widens the barred range of a continuous action to all beyond the extreme logged in `region`.
  void widen(Fence& fence, const std::vector<bool>& region) const {
    std::vector<Code> given;
    for (size_t i = 0; i < region.size(); ++i) {
      if (region[i]) given.push_back(steps_.actions[i]);
    }
    if (given.size() < logger::kStepsToWiden) return;
    const auto [lowest, highest] = std::ranges::minmax(given);
    fence.first > 0 ? fence.first = highest + 1 : fence.last = lowest - 1;
  }

  // Bars the actions at input values where they never occur. Numeric values need more evidence.
  void add_values(int input, bool are_labels) {
    std::map<double, std::pair<double, bool>> labels;  // by value: (steps, any took the actions)
    for (Row i = 0; i < steps_.steps(); ++i) {
      if (std::isnan(values_[input][i])) continue;
      auto& [count, tried] = labels[values_[input][i]];
      ++count, tried |= is_try(i);
    }
    const double rate = static_cast<double>(tries_.size()) / static_cast<double>(steps_.steps());
    const double clear = logger::kClearTries + std::log(static_cast<double>(labels.size()));
    for (const auto& [label, tally] : labels) {
      if (!tally.second && rate * tally.first >= logger::kExpectedTries)
        add({.inputs = {input}, .lows = {label}, .highs = {label}}, are_labels ? 0 : clear, clear);
    }
  }

  Fence along(std::span<const float> direction) const {
    Fence fence;
    for (size_t k = 0; k < direction.size(); ++k) {
      fence.inputs.push_back(axes_[k].input), fence.fills.push_back(axes_[k].median);
      fence.weights.push_back(direction[k] / axes_[k].unit);
    }
    return fence;
  }

  // Adds oblique fences at faces of the convex hull of the steps that took the actions. A forbidden
  // region's true edge may lie at any angle that those allow, so nearby faces are fenced too.
  void add_faces(size_t axes, double multiple) {
    const double least = logger::kFaceTries + logger::kFaceTriesAnAxis * static_cast<double>(axes);
    Hull hull{std::span{cloud_}.first(axes), tries_};
    for (size_t face = 0; face < logger::kMostFaces; ++face) {
      const std::vector<float> direction = hull.emptiest_direction(fenced_);
      if (!add(along(direction), multiple * least, 2 * least)) return;
      for (const std::vector<float>& beside : hull.directions_beside(direction, fenced_))
        add(along(beside), 0, INFINITY);
    }
  }

  // Each step's chance of taking the actions being fenced: their rate among steps with a like
  // predicted action, ignoring fences. For a continuous action the rate can fall steeply between
  // strata, so the least of three adjacent ones is taken. The logging policy's tree would not do
  // for strata, since a leaf that straddles an untried region would hide it.
  std::vector<float> stratum_rates() const {
    std::vector<size_t> groups(steps_.steps());
    for (Row i = 0; i < groups.size(); ++i)
      groups[i] = of_amounts_ ? usual_groups_[i] + 1 : usual_[i] == actions_.first ? 1 : 0;
    std::vector<std::pair<float, float>> tallies(std::ranges::max(groups) + 2);
    for (Row i = 0; i < groups.size(); ++i)
      tallies[groups[i]].first += is_try(i) ? 1 : 0, ++tallies[groups[i]].second;
    std::vector<float> found(groups.size(), 1);
    const size_t reach = of_amounts_ ? 1 : 0;
    for (Row i = 0; i < found.size(); ++i) {
      for (const auto& [tries, count] :
           std::span(tallies).subspan(groups[i] - reach, 2 * reach + 1))
        found[i] = count > 0 ? std::min(found[i], tries / count) : found[i];
    }
    return found;
  }

  void add_boxes() {
    Expectations rows{std::vector<bool>(steps_.steps()), stratum_rates_};
    for (const Row i : tries_) rows.marked[i] = true;
    for (size_t count = 0; count < logger::kMostBoxes; ++count) {
      rows.covered = fenced_;
      const auto box = boxes_.best(rows, logger::kBoxAlpha);
      if (!box) return;
      if (!add({.inputs = box->inputs, .lows = box->lows, .highs = box->highs}, 0, 0)) return;
    }
  }

  const Trajectories& steps_;
  Subset inputs_;
  std::span<const double> usual_;
  std::vector<Code> usual_groups_;  // by step, the quantile bin of the predicted action
  bool of_amounts_;
  InputValues values_;
  std::vector<std::pair<int, bool>> labelled_;  // (input with few values, whether labels)
  std::vector<Axis> axes_;
  Cloud cloud_;
  EmptyBoxes boxes_;
  // The members below are reset for each range of actions that is fenced.
  Actions actions_;
  std::vector<Row> tries_;
  std::vector<float> stratum_rates_;  // by step
  std::vector<bool> fenced_;          // by step
};

}  // namespace

void Fence::validate(size_t actions) const {
  require(first <= last && last < actions && fills.size() == weights.size() &&
              lows.size() == highs.size() &&
              inputs.size() == (weights.empty() ? lows : weights).size(),
          "a fence is malformed");
}

std::vector<bool> Fence::beyond(const InputValues& values, size_t points) const {
  for (const int input : inputs)
    require(values.contains(input) && values.at(input).size() >= points, "an input lacks values");
  if (!weights.empty()) return above(sums_of(*this, values, points), threshold);
  std::vector<bool> found(points, true);
  for (size_t k = 0; k < lows.size(); ++k) {
    const std::vector<double>& column = values.at(inputs[k]);
    for (size_t i = 0; i < points; ++i)
      found[i] = found[i] && lows[k] <= column[i] && column[i] <= highs[k];
  }
  return found;
}

std::vector<Fence> fences_of(const Observations& seen, const Subset& inputs,
                             const std::vector<int>& others, std::span<const double> usual,
                             bool of_amounts) {
  Fencer fencer(seen, inputs, others, usual, of_amounts);
  for (const Actions& actions : fenced_actions(seen.trajectories(), of_amounts))
    fencer.add_fences(actions);
  return std::move(fencer.fences);
}

}  // namespace fsee
