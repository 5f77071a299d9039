#include "fsee/fs_ee/meteorologists.hpp"

#include <algorithm>
#include <cmath>

namespace fsee {

Meteorologists::Meteorologists(std::vector<int> arities, std::vector<Subset> candidates,
                               size_t width, Row m, double epsilon)
    : counts_(std::move(arities), std::move(candidates), width),
      m_(m),
      epsilon_(epsilon),
      live_(first_features(counts_.tables())),
      outscored_(counts_.tables()) {
  require(m >= 1 && epsilon > 0 && width >= 1, "m, epsilon and the outcomes must be positive");
}

double Meteorologists::bytes(double candidates, double cells, size_t width) {
  constexpr double kBytesPerCandidate = 80;
  return candidates * (kBytesPerCandidate + candidates / 2 * (sizeof(Row) + sizeof(float))) +
         CellCounts::bytes(cells, width);
}

bool Meteorologists::update(std::span<const Code> state, std::span<const double> outcome) {
  bool changed = live_.size() > 1 && settle_disputes(state, outcome);
  for (size_t c = 0; c < counts_.tables(); ++c) {
    const size_t at = counts_.cell(c, state);
    changed |= counts_.visit(at) == m_;
    const auto sums = counts_.sums(at);
    for (size_t v = 0; v < sums.size(); ++v) sums[v] += outcome[v];
  }
  return changed;
}

bool Meteorologists::predict(std::span<const Code> state, std::span<const int> experts,
                             std::span<double> prediction) const {
  thread_local std::vector<double> highest;
  highest.assign(width(), -INFINITY);
  const std::span lowest = prediction;
  std::fill(lowest.begin(), lowest.end(), INFINITY);
  for (const int expert : experts) {
    const size_t at = counts_.cell(expert, state);
    if (counts_.visits(at) < m_) return false;
    for (size_t v = 0; v < width(); ++v) {
      const double mean = counts_.mean(at, v);
      lowest[v] = std::min(lowest[v], mean);
      highest[v] = std::max(highest[v], mean);
      if (highest[v] - lowest[v] > epsilon_) return false;
    }
  }
  for (size_t v = 0; v < width(); ++v) prediction[v] = (lowest[v] + highest[v]) / 2;
  return !experts.empty();
}

bool Meteorologists::guess(std::span<const Code> state, int expert,
                           std::span<double> prediction) const {
  const size_t at = counts_.cell(expert, state);
  if (counts_.visits(at) == 0) return false;
  for (size_t v = 0; v < width(); ++v) prediction[v] = counts_.mean(at, v);
  return true;
}

// Where all experts predict but disagree, each pair at least epsilon / 2 apart is scored on the
// outcome. After m such disputes, the expert with more squared error is dropped.
bool Meteorologists::settle_disputes(std::span<const Code> state, std::span<const double> outcome) {
  thread_local std::vector<double> means;
  thread_local std::vector<double> errors;
  means.resize(live_.size() * width());
  errors.assign(live_.size(), 0);
  if (predict(state, live_, std::span(means).first(width()))) return false;
  for (size_t i = 0; i < live_.size(); ++i) {
    const size_t at = counts_.cell(live_[i], state);
    if (counts_.visits(at) < m_) return false;
    for (size_t v = 0; v < width(); ++v) {
      const double mean = means[i * width() + v] = counts_.mean(at, v);
      errors[i] += (mean - outcome[v]) * (mean - outcome[v]);
    }
  }
  disputes_.resize(counts_.tables() * (counts_.tables() - 1) / 2);
  error_gaps_.resize(disputes_.size());
  for (size_t i = 1; i < live_.size(); ++i) {
    const size_t first = live_[i];
    for (size_t j = 0; j < i && !outscored_[first]; ++j) {
      const size_t second = live_[j];
      bool apart = false;
      for (size_t v = 0; v < width() && !apart; ++v) {
        apart = std::abs(means[i * width() + v] - means[j * width() + v]) >= epsilon_ / 2;
      }
      if (!apart || outscored_[second]) continue;
      const size_t pair = first * (first - 1) / 2 + second;
      error_gaps_[pair] += static_cast<float>(errors[i] - errors[j]);
      if (++disputes_[pair] >= m_) outscored_[error_gaps_[pair] >= 0 ? first : second] = true;
    }
  }
  return std::erase_if(live_, [&](int candidate) { return outscored_[candidate]; }) > 0;
}

void Meteorologists::set_refuted(const std::vector<bool>& refuted) {
  const auto keep = [&](auto alive) {
    live_ = filtered(first_features(counts_.tables()), alive);
    return !live_.empty();
  };
  if (keep([&](int c) { return !refuted[c] && !outscored_[c]; })) return;
  if (!keep([&](int c) { return !refuted[c]; })) keep([&](int c) { return !outscored_[c]; });
  for (const int candidate : live_) outscored_[candidate] = false;
}

// An expert's squared error is a constant minus the total of (outcome sum)^2 / count over cells.
int Meteorologists::best(const std::function<bool(int)>& eligible) const {
  int winner = -1;
  double most_explained = -1;
  for (int c = 0; c < static_cast<int>(counts_.tables()); ++c) {
    if (!eligible(c)) continue;
    double explained = 0;
    for (size_t at = counts_.first_cell(c); at < counts_.first_cell(c + 1); ++at) {
      const Row n = std::max<Row>(counts_.visits(at), 1);
      for (const double sum : counts_.sums(at)) explained += sum * sum / n;
    }
    if (explained <= most_explained) continue;
    most_explained = explained;
    winner = c;
  }
  return winner;
}

void Meteorologists::restore(State state) {
  const size_t pairs = state.disputes.size();
  require(state.error_gaps.size() == pairs &&
              (pairs == 0 || pairs == counts_.tables() * (counts_.tables() - 1) / 2),
          "the tables do not fit the candidates");
  require(all_finite(state.error_gaps), "the tables must hold finite numbers");
  require(!state.live.empty() && std::ranges::is_sorted(state.live),
          "the live candidates are missing or out of order");
  require_features(state.live, counts_.tables());
  counts_.restore(std::move(state.counts), std::move(state.sums));
  disputes_ = std::move(state.disputes);
  error_gaps_ = std::move(state.error_gaps);
  live_ = std::move(state.live);
  outscored_.assign(counts_.tables(), true);
  for (const int candidate : live_) outscored_[candidate] = false;
}

}  // namespace fsee
