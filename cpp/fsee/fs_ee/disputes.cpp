#include "fsee/fs_ee/disputes.hpp"

#include <algorithm>
#include <cmath>

#include "fsee/fs_ee/constants.hpp"

namespace fsee {
namespace {

size_t pairs_among(size_t experts) { return experts * (experts - 1) / 2; }

}  // namespace

double Disputes::bytes(double experts, size_t width, Row m) {
  return experts * std::min(experts / 2, static_cast<double>(width) * m) * sizeof(double);
}

bool Disputes::apart(size_t sample, size_t later, size_t earlier) const {
  const double* a = forecast(sample, later);
  const double* b = forecast(sample, earlier);
  double farthest = 0;
  for (size_t v = 0; v < width_; ++v) farthest = std::max(farthest, std::abs(a[v] - b[v]));
  return farthest >= apart_;
}

double Disputes::squared_error(size_t sample, size_t expert) const {
  const double* outcome = &state_.forecasts[sample * stride()];
  const double* means = forecast(sample, expert);
  double error = 0;
  for (size_t v = 0; v < width_; ++v) error += (means[v] - outcome[v]) * (means[v] - outcome[v]);
  return error;
}

Disputes::Tally Disputes::summed(size_t later, size_t earlier) const {
  if (state_.counts.empty()) return {};
  const size_t pair = pairs_among(later) + earlier;
  return {state_.counts[pair], state_.error_gaps[pair]};
}

Disputes::Tally Disputes::tally(size_t later, size_t earlier) const {
  Tally total = summed(later, earlier);
  for (size_t sample = 0, end = samples(); sample < end; ++sample) {
    if (!apart(sample, later, earlier)) continue;
    ++total.count;
    total.error_gap +=
        static_cast<float>(squared_error(sample, later) - squared_error(sample, earlier));
  }
  return total;
}

// Whether the latest sample, which is the `last`, is a pair's m-th dispute.
bool Disputes::is_decided(size_t later, size_t earlier, size_t last) const {
  const size_t most = summed(later, earlier).count + last + 1;
  if (most < m_ || !apart(last, later, earlier)) return false;
  for (size_t sample = last, agreed = 0; sample-- > 0;) {
    if (!apart(sample, later, earlier) && most - ++agreed < m_) return false;
  }
  return true;
}

std::vector<int> Disputes::settle(std::span<const double> outcome,
                                  std::span<const double> forecasts) {
  const size_t last = samples();
  state_.forecasts.insert(state_.forecasts.end(), outcome.begin(), outcome.end());
  state_.forecasts.insert(state_.forecasts.end(), forecasts.begin(), forecasts.end());
  const bool may_decide = !state_.counts.empty() || last + 1 >= m_;
  std::vector<int> standing;
  for (int later = 0; later < static_cast<int>(experts_); ++later) {
    bool lost = false;
    if (may_decide) {
      std::erase_if(standing, [&](int earlier) {
        if (lost || !is_decided(later, earlier, last)) return false;
        lost = tally(later, earlier).error_gap >= 0;
        return !lost;
      });
    }
    if (!lost) standing.push_back(later);
  }
  keep(standing);
  if (should_sum_up()) sum_up();
  return standing;
}

void Disputes::keep(const std::vector<int>& experts) {
  if (experts.size() == experts_) return;
  State kept;
  for (size_t i = 1; !state_.counts.empty() && i < experts.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      const Tally pair = summed(experts[i], experts[j]);
      kept.counts.push_back(pair.count);
      kept.error_gaps.push_back(pair.error_gap);
    }
  }
  const auto copy = [&](const double* from) {
    kept.forecasts.insert(kept.forecasts.end(), from, from + width_);
  };
  for (size_t sample = 0, end = samples(); sample < end; ++sample) {
    copy(&state_.forecasts[sample * stride()]);
    for (const int expert : experts) copy(forecast(sample, expert));
  }
  state_ = std::move(kept);
  experts_ = experts.size();
}

// Tallies pay once they take less room than the forecasts. They also pay once those have been read
// again about as often as summing them would, which takes the root of m samples past the m-th.
bool Disputes::should_sum_up() const {
  const size_t pairs = pairs_among(experts_);
  return !state_.counts.empty() || pairs <= state_.forecasts.size() ||
         (pairs <= fs_ee::kMostTallies && static_cast<double>(samples()) > m_ + std::sqrt(m_));
}

void Disputes::sum_up() {
  state_.counts.resize(pairs_among(experts_));
  state_.error_gaps.resize(state_.counts.size());
  std::vector<double> errors(experts_);
  for (size_t sample = 0, end = samples(); sample < end; ++sample) {
    for (size_t later = 0, pair = 0; later < experts_; ++later) {
      errors[later] = squared_error(sample, later);
      for (size_t earlier = 0; earlier < later; ++earlier, ++pair) {
        const bool counts = apart(sample, later, earlier);
        state_.counts[pair] += counts ? 1 : 0;
        state_.error_gaps[pair] += counts ? static_cast<float>(errors[later] - errors[earlier]) : 0;
      }
    }
  }
  state_.forecasts = {};
}

void Disputes::restore(State state, size_t experts) {
  const size_t pairs = state.counts.size();
  require(state.error_gaps.size() == pairs && (pairs == 0 || pairs == pairs_among(experts)) &&
              state.forecasts.size() % ((experts + 1) * width_) == 0,
          "the disputes do not fit the candidates");
  require(all_finite(state.error_gaps) && all_finite(state.forecasts),
          "the disputes must hold finite numbers");
  state_ = std::move(state);
  experts_ = experts;
}

}  // namespace fsee
