#include "fsee/auto_fsee/real_change_point.hpp"

#include "fsee/auto_fsee/constants.hpp"
#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"
#include "fsee/continuous/constants.hpp"
#include "fsee/continuous/step_sums.hpp"

namespace fsee {
namespace {

using namespace auto_fsee;
using Numbers = std::vector<double>;

// By sampled step, what a linear fit leaves of each outcome, in the outcome's standard deviations.
std::vector<Numbers> residuals_of(const AgentLog& log, const StepSums& sums,
                                  const Subset& features) {
  const Numbers ended = mapped(log.endings(), [](Code ending) { return ending == 1 ? 1.0 : 0.0; });
  std::vector results{sums.on_steps(log.total_rewards()), sums.on_steps(ended)};
  for (const int feature : features) results.push_back(sums.change(feature, features));
  std::erase_if(results, [](const auto& result) { return result.response.deviation == 0; });
  return mapped(results, [&](const StepSums::Result& result) {
    Numbers left = sums.errors(result, sums.lines(result, joined(features, {sums.action()})));
    for (double& error : left) error /= result.response.deviation;
    return left;
  });
}

// How much better an outcome is told by neighbours in a step's own period than by nearer ones in
// the other: each gain is the fall in the squared difference.
struct Gains {
  void add(double gain) { sum += gain, squares += gain * gain, ++count; }
  double mean() const { return sum / std::max(count, 1.0); }
  double error() const { return std::sqrt(squares) / std::max(count, 1.0); }
  // By Hoeffding's bound on a sum with random signs.
  bool are_decisive() const {
    return sum * sum > -2 * kDecisiveLogP * squares && mean() > 2 * kDecisiveNats;
  }

  double sum = 0, squares = 0, count = 0;
};

// Each sampled step's nearest step with the same action, in each block of time. The blocks are
// `kEras` before the first split, and then one from each split on.
class Neighbours {
 public:
  Neighbours(const AgentLog& log, std::span<const Row> steps, const Subset& features,
             std::span<const size_t> splits)
      : blocks_(kEras + splits.size()), nearest_(steps.size() * blocks_) {
    block_of_ = mapped(steps, [&](Row t) {
      return t < splits[0] ? t * kEras / splits[0]
                           : kEras - 1 + (std::ranges::upper_bound(splits, t) - splits.begin());
    });
    const auto columns = mapped(features, [&](int feature) {
      const Numbers values = gathered(log.now(feature), steps);
      const double unit = deviation_of(values);
      return mapped(values, [&](double value) { return unit > 0 ? value / unit : 0; });
    });
    std::vector<std::vector<Row>> by_action(log.actions());
    for (Row i = 0; i < steps.size(); ++i) by_action[log.actions_taken()[steps[i]]].push_back(i);
    for (const std::vector<Row>& rows : by_action) {
      checkpoint();
      for (const Row i : rows) {
        // Steps close in time are always near, and alike in whatever the state leaves out.
        for (auto j = rows.begin(); steps[*j] + kSettledVisits < steps[i]; ++j) {
          const double distance = sum_of(
              columns, [&](const Numbers& column) { return std::pow(column[i] - column[*j], 2); });
          offer(i, {distance, *j}), offer(*j, {distance, i});
        }
      }
    }
  }

  // By outcome, the gains of the period of blocks `first` to `end` against the earlier blocks.
  std::vector<Gains> gains(const std::vector<Numbers>& outcomes, size_t first, size_t end) const {
    std::vector<Gains> found(outcomes.size());
    std::vector<bool> used(block_of_.size());  // gains that shared a neighbour would be correlated
    for (size_t i = 0; i < block_of_.size() && block_of_[i] < end; ++i) {
      const auto blocks = std::span(nearest_).subspan(i * blocks_, end);
      Near own = std::ranges::min(blocks.first(first), {}, &Near::distance);
      Near other = std::ranges::min(blocks.subspan(first), {}, &Near::distance);
      if (block_of_[i] >= first) std::swap(own, other);
      if (other.distance > own.distance || std::isinf(own.distance) || used[other.row] ||
          used[own.row])
        continue;
      used[other.row] = used[own.row] = true;
      for (size_t k = 0; k < outcomes.size(); ++k) {
        const Numbers& y = outcomes[k];
        const double gain = std::pow(y[i] - y[other.row], 2) - std::pow(y[i] - y[own.row], 2);
        if (!std::isnan(gain)) found[k].add(gain);
      }
    }
    return found;
  }

 private:
  struct Near {
    double distance = INFINITY;
    Row row = 0;
  };

  void offer(Row row, Near near) {
    Near& held = nearest_[row * blocks_ + block_of_[near.row]];
    if (near.distance < held.distance) held = near;
  }

  size_t blocks_;
  std::vector<size_t> block_of_;
  std::vector<Near> nearest_;  // by sampled step, then block
};

// The change in the outcomes of `features`, among steps that are alike in `state`; 0 if none.
size_t change_given(const AgentLog& log, const Subset& features, const Subset& state,
                    std::span<const size_t> splits) {
  const StepSums sums(log, features,
                      std::min(continuous::kFitRows, continuous::kSearchRows * log.actions()));
  const std::vector<Numbers> outcomes = residuals_of(log, sums, features);
  const Neighbours neighbours(log, sums.steps(), state, splits);
  // Hidden state makes any two periods differ, so the earlier ones set the bar.
  Numbers among_earlier(outcomes.size());
  for (size_t era = kEras / 2; era < kEras; ++era) {
    for (size_t k = 0; const Gains& gains : neighbours.gains(outcomes, era, era + 1))
      among_earlier[k++] += (gains.mean() - gains.error()) * 2 / kEras;
  }
  std::pair<double, size_t> best;
  for (size_t split = 0; split < splits.size(); ++split) {
    const auto found = neighbours.gains(outcomes, kEras + split, kEras + splits.size());
    for (size_t k = 0; k < found.size(); ++k) {
      if (found[k].are_decisive() && found[k].mean() > kChangeRatio * among_earlier[k])
        best = std::max(best, {found[k].mean(), splits[split]});
    }
  }
  return best.second;
}

}  // namespace

size_t real_change_point(const AgentLog& log, const Subset& features,
                         std::span<const size_t> splits) {
  const size_t first = splits.empty() ? 0 : change_given(log, features, features, splits);
  if (first == 0) return 0;
  // A feature that shifted then may be the cause, so steps must be alike in such features too.
  const Subset shifted = filtered(first_features(log.features()), [&](int feature) {
    const Numbers values = log.now(feature).all();
    const std::span all(values);
    return std::abs(mean_of(all.first(first)) - mean_of(all.subspan(first))) > deviation_of(all);
  });
  return change_given(log, features, joined(features, shifted), splits);
}

}  // namespace fsee
