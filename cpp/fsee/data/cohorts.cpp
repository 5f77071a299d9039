#include "fsee/data/cohorts.hpp"

#include <algorithm>
#include <cmath>

#include "fsee/base/indexing.hpp"

namespace fsee {
namespace {

// The least mean size of a cohort (steps taken at one time), since fitting its mean uses up about
// one step; and the number of successive one-step episodes that form a cohort.
constexpr size_t kSmallestCohort = 5, kRunOfEpisodes = 24;
// In episodes this long, the step number may be a date that all the episodes share.
constexpr size_t kCalendarSteps = 30;
constexpr double kDispersion = 1.5, kDispersionErrors = 4;

// Each value's rank among the distinct values[0..steps), or the next lower one's if it is absent.
std::vector<Row> places_among_steps(std::span<const double> values, size_t steps) {
  const auto distinct = sorted_distinct(std::vector(values.data(), values.data() + steps));
  return mapped(values, [&](double value) {
    return static_cast<Row>(std::ranges::upper_bound(distinct, value) - distinct.begin() - 1);
  });
}

std::vector<Row> cohorts_of(const Trajectories& steps, const Subset& clocks) {
  const auto if_large = [&](std::vector<Row> places) {
    if (kSmallestCohort * (std::ranges::max(places) + size_t{1}) > steps.steps()) places.clear();
    return places;
  };
  std::vector<Row> places;
  if (steps.dated()) places = if_large(places_among_steps(steps.dates, steps.steps()));
  if (places.empty() && steps.uncut.size() >= kCalendarSteps) {
    places = if_large(places_among_steps(std::vector<double>(steps.time.begin(), steps.time.end()),
                                         steps.steps()));
  }
  if (places.empty() && steps.horizon == 1 && contains(clocks, 0)) {
    places = places_among_steps(steps.clocks[0], steps.steps());
    for (Row& place : places) place /= kRunOfEpisodes;
  }
  return places;
}

}  // namespace

Cohorts::Cohorts(const Trajectories& steps, const Subset& clocks)
    : cohorts_(cohorts_of(steps, clocks)) {
  if (cohorts_.empty()) return;
  sizes_.resize(std::ranges::max(cohorts_) + 1);
  for (size_t i = 0; i < steps.steps(); ++i) ++sizes_[cohorts_[i]];
}

std::vector<double> Cohorts::sums(std::span<const double> values) const {
  std::vector<double> totals(sizes_.size());
  for (size_t i = 0; i < values.size(); ++i) totals[cohorts_[i]] += values[i];
  return totals;
}

bool Cohorts::differ_in(std::span<const double> values) const {
  if (sizes_.size() < 2) return false;
  const double mean = mean_of(values);
  double between = 0;
  for (size_t k = 0; const double sum : sums(values))
    between += std::pow(sum - mean * sizes_[k], 2) / sizes_[k], ++k;
  const auto freedom = static_cast<double>(sizes_.size() - 1);
  const double bar = std::max(kDispersion, 1 + kDispersionErrors * std::sqrt(2 / freedom));
  return between > bar * freedom * variance_of(values) &&
         std::ranges::min(values) < std::ranges::max(values);
}

std::vector<double> Cohorts::means(std::span<const double> values) const {
  const std::vector<double> totals = sums(values);
  return mapped(cohorts_, [&](Row k) { return totals[k] / sizes_[k]; });
}

// Averages over the other half of each cohort, since a leave-one-out mean would leak the step's own
// value. The overall mean counts as one more member of each half, so that no half is empty.
std::vector<double> Cohorts::means_of_others(std::span<const double> values) const {
  const double mean = mean_of(values);
  std::vector<double> totals(2 * sizes_.size(), mean);
  std::vector<double> counts(totals.size(), 1);
  std::vector<size_t> seen(sizes_.size());
  std::vector<size_t> halves(cohorts_.size());
  for (size_t i = 0; i < halves.size(); ++i) {
    halves[i] = 2 * size_t{cohorts_[i]} + seen[cohorts_[i]]++ % 2;
    if (i < values.size()) totals[halves[i]] += values[i], ++counts[halves[i]];
  }
  return mapped(halves, [&](size_t half) { return totals[half ^ 1] / counts[half ^ 1]; });
}

}  // namespace fsee
