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
      disputes_(live_.size(), width, m, epsilon / 2) {
  require(m >= 1 && epsilon > 0 && width >= 1, "m, epsilon and the outcomes must be positive");
}

double Meteorologists::bytes(double candidates, double cells, size_t width, Row m) {
  constexpr double kBytesPerCandidate = 80;
  return candidates * kBytesPerCandidate + Disputes::bytes(candidates, width, m) +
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
  means.resize(live_.size() * width());
  if (predict(state, live_, std::span(means).first(width()))) return false;
  for (size_t i = 0; i < live_.size(); ++i) {
    const size_t at = counts_.cell(live_[i], state);
    if (counts_.visits(at) < m_) return false;
    for (size_t v = 0; v < width(); ++v) means[i * width() + v] = counts_.mean(at, v);
  }
  const std::vector<int> standing = disputes_.settle(outcome, means);
  if (standing.size() == live_.size()) return false;
  live_ = gathered(live_, standing);
  return true;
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
  require(!state.live.empty() && std::ranges::is_sorted(state.live),
          "the live candidates are missing or out of order");
  require_features(state.live, counts_.tables());
  Disputes disputes = disputes_;
  disputes.restore(std::move(state.disputes), state.live.size());
  counts_.restore(std::move(state.counts), std::move(state.sums));
  disputes_ = std::move(disputes);
  live_ = std::move(state.live);
}

}  // namespace fsee
