#include "fsee/fs_ee/meteorologists.hpp"

#include <algorithm>
#include <cmath>

#include "fsee/base/indexing.hpp"

namespace fsee {

Meteorologists::Meteorologists(std::vector<int> arities, std::vector<Subset> candidates,
                               size_t width, Row m, double epsilon)
    : arities_(std::move(arities)),
      candidates_(std::move(candidates)),
      width_(width),
      m_(m),
      epsilon_(epsilon),
      live_(first_features(candidates_.size())),
      outscored_(candidates_.size()) {
  require(m >= 1 && epsilon > 0 && width >= 1, "m, epsilon and the outcomes must be positive");
  for (const Subset& parents : candidates_) {
    first_cell_.push_back(first_cell_.back() + static_cast<size_t>(cell_count(parents, arities_)));
  }
  counts_.resize(first_cell_.back());
  sums_.resize(first_cell_.back() * width);
}

double Meteorologists::bytes(double candidates, double cells, size_t width) {
  constexpr double kPerCandidate = 80;
  return candidates * (kPerCandidate + candidates / 2 * sizeof(Duel)) +
         cells * static_cast<double>(sizeof(Row) + width * sizeof(double));
}

size_t Meteorologists::cell(int candidate, std::span<const Code> state) const {
  return first_cell_[candidate] + cell_of(candidates_[candidate], arities_, state);
}

bool Meteorologists::update(std::span<const Code> state, std::span<const double> outcome) {
  bool changed = live_.size() > 1 && settle_disputes(state, outcome);
  for (size_t c = 0; c < candidates_.size(); ++c) {
    const size_t at = cell(static_cast<int>(c), state);
    changed |= ++counts_[at] == m_;
    for (size_t v = 0; v < width_; ++v) sums_[at * width_ + v] += outcome[v];
  }
  return changed;
}

bool Meteorologists::predict(std::span<const Code> state, std::span<const int> experts,
                             std::span<double> prediction) const {
  thread_local std::vector<double> highest;
  highest.assign(width_, -INFINITY);
  const std::span lowest = prediction;
  std::fill(lowest.begin(), lowest.end(), INFINITY);
  for (const int expert : experts) {
    const size_t at = cell(expert, state);
    if (counts_[at] < m_) return false;
    for (size_t v = 0; v < width_; ++v) {
      const double mean = sums_[at * width_ + v] / counts_[at];
      lowest[v] = std::min(lowest[v], mean);
      highest[v] = std::max(highest[v], mean);
      if (highest[v] - lowest[v] > epsilon_) return false;
    }
  }
  for (size_t v = 0; v < width_; ++v) prediction[v] = (lowest[v] + highest[v]) / 2;
  return !experts.empty();
}

bool Meteorologists::guess(std::span<const Code> state, int expert,
                           std::span<double> prediction) const {
  const size_t at = cell(expert, state);
  if (counts_[at] == 0) return false;
  for (size_t v = 0; v < width_; ++v) prediction[v] = sums_[at * width_ + v] / counts_[at];
  return true;
}

// Where all experts speak but disagree, each pair far enough apart is scored on the outcome. After
// m such disputes the worse of the pair goes.
bool Meteorologists::settle_disputes(std::span<const Code> state, std::span<const double> outcome) {
  thread_local std::vector<double> means;
  thread_local std::vector<double> errors;
  means.resize(live_.size() * width_);
  errors.assign(live_.size(), 0);
  if (predict(state, live_, std::span(means).first(width_))) return false;
  for (size_t i = 0; i < live_.size(); ++i) {
    const size_t at = cell(live_[i], state);
    if (counts_[at] < m_) return false;
    for (size_t v = 0; v < width_; ++v) {
      const double mean = means[i * width_ + v] = sums_[at * width_ + v] / counts_[at];
      errors[i] += (mean - outcome[v]) * (mean - outcome[v]);
    }
  }
  duels_.resize(candidates_.size() * (candidates_.size() - 1) / 2);
  for (size_t i = 1; i < live_.size(); ++i) {
    const size_t first = live_[i];
    for (size_t j = 0; j < i && !outscored_[first]; ++j) {
      const size_t second = live_[j];
      bool apart = false;
      for (size_t v = 0; v < width_ && !apart; ++v) {
        apart = std::abs(means[i * width_ + v] - means[j * width_ + v]) >= epsilon_ / 2;
      }
      if (!apart || outscored_[second]) continue;
      Duel& duel = duels_[first * (first - 1) / 2 + second];
      duel.error_gap += static_cast<float>(errors[i] - errors[j]);
      if (++duel.disputes >= m_) outscored_[duel.error_gap >= 0 ? first : second] = true;
    }
  }
  return std::erase_if(live_, [&](int candidate) { return outscored_[candidate]; }) > 0;
}

void Meteorologists::set_refuted(const std::vector<bool>& refuted) {
  const auto keep = [&](auto alive) {
    live_ = first_features(candidates_.size());
    std::erase_if(live_, [&](int candidate) { return !alive(candidate); });
    return !live_.empty();
  };
  if (keep([&](int c) { return !refuted[c] && !outscored_[c]; })) return;
  if (!keep([&](int c) { return !refuted[c]; })) keep([&](int c) { return !outscored_[c]; });
  for (const int candidate : live_) outscored_[candidate] = false;
}

int Meteorologists::best(const std::function<bool(int)>& eligible) const {
  int winner = -1;
  double most_explained = -1;
  for (int c = 0; c < static_cast<int>(candidates_.size()); ++c) {
    if (!eligible(c)) continue;
    double explained = 0;
    for (size_t at = first_cell_[c] * width_; at < first_cell_[c + 1] * width_; ++at) {
      explained += sums_[at] * sums_[at] / std::max<Row>(counts_[at / width_], 1);
    }
    if (explained <= most_explained) continue;
    most_explained = explained;
    winner = c;
  }
  return winner;
}

Meteorologists::State Meteorologists::state() const {
  State state{counts_, sums_, live_, {}, {}};
  for (const Duel& duel : duels_) {
    state.error_gaps.push_back(duel.error_gap);
    state.disputes.push_back(duel.disputes);
  }
  return state;
}

void Meteorologists::restore(State state) {
  const size_t pairs = state.disputes.size();
  require(state.counts.size() == counts_.size() && state.sums.size() == sums_.size() &&
              state.error_gaps.size() == pairs &&
              (pairs == 0 || pairs == candidates_.size() * (candidates_.size() - 1) / 2),
          "the tables do not fit the candidates");
  const auto finite = [](double value) { return std::isfinite(value); };
  require(std::ranges::all_of(state.sums, finite) && std::ranges::all_of(state.error_gaps, finite),
          "the tables must hold finite numbers");
  require(!state.live.empty() && std::ranges::is_sorted(state.live),
          "the live candidates are missing or out of order");
  require_features(state.live, candidates_.size());
  duels_.resize(pairs);
  for (size_t i = 0; i < pairs; ++i) duels_[i] = {state.error_gaps[i], state.disputes[i]};
  counts_ = std::move(state.counts);
  sums_ = std::move(state.sums);
  live_ = std::move(state.live);
  outscored_.assign(candidates_.size(), true);
  for (const int candidate : live_) outscored_[candidate] = false;
}

}  // namespace fsee
