#include "fsee/continuous/novelty.hpp"

#include <cmath>

#include "fsee/continuous/constants.hpp"
#include "fsee/plan/bonus.hpp"
#include "fsee/plan/constants.hpp"

namespace fsee {

size_t StateNovelty::Histogram::cell_of(auto value_of) const {
  const auto count = static_cast<double>(bins);
  size_t cell = 0;
  for (const auto& [feature, low, high] : ranges) {
    const double share = (value_of(feature) - low) / (high - low);
    cell = cell * bins + static_cast<size_t>(std::clamp(share * count, 0.0, count - 1));
  }
  return cell;
}

StateNovelty::Histogram::Histogram(const AgentLog& log, std::vector<Range> ranges, size_t bins,
                                   bool of_endings)
    : ranges(std::move(ranges)),
      bins(bins),
      visits(static_cast<size_t>(std::pow(bins, this->ranges.size()))) {
  for (size_t t = 0; t < log.steps(); ++t) {
    if (!of_endings || log.endings()[t] == 1)
      ++visits[cell_of([&](int feature) { return log.next(feature)[t]; })];
  }
}

double StateNovelty::Histogram::visits_at(std::span<const double> state) const {
  return visits[cell_of([&](int feature) { return state[feature]; })];
}

StateNovelty::StateNovelty(const AgentLog& log, const Subset& features,
                           std::span<const std::vector<double>> axes, double discount)
    : steps_(static_cast<double>(log.steps())),
      discount_(discount),
      has_paid_(std::ranges::max(log.total_rewards()) > 0) {
  std::vector<Range> ranges;
  size_t bins = 1;
  for (size_t place = 0; place < axes.size(); ++place) {
    if (axes[place].size() == 1) continue;
    ranges.push_back({features[place], axes[place].front(), axes[place].back()});
    bins = std::min(continuous::kNoveltyBins, axes[place].size());
    histograms_.emplace_back(log, std::vector{ranges.back()}, bins, false);
  }
  if (ranges.size() > 1) {
    bins = static_cast<size_t>(std::pow(std::sqrt(steps_), 1 / static_cast<double>(ranges.size())));
    histograms_.emplace_back(log, ranges, bins, false);
  }
  histograms_.emplace_back(log, ranges, bins, true);
}

double StateNovelty::of_state(std::span<const double> state) const {
  return sum_of(std::span(histograms_).first(histograms_.size() - 1), [&](const Histogram& each) {
    return uncertainty_after(each.visits_at(state),
                             steps_ / static_cast<double>(each.visits.size()));
  });
}

double StateNovelty::of_step(std::span<const double> next, double ahead,
                             ThresholdTree::Leaf ending) const {
  if (ending.chance == 0 || (has_paid_ && ending.reward < 0)) return (1 - ending.chance) * ahead;
  const double of_end = uncertainty_after(histograms_.back().visits_at(next), kNoiselessVisits);
  return std::lerp(ahead, of_end / (1 - discount_), ending.chance);
}

}  // namespace fsee
