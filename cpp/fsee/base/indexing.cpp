#include "fsee/base/indexing.hpp"

#include <cmath>
#include <iterator>
#include <numeric>
#include <string>

namespace fsee {

double choose(size_t n, size_t k) {
  if (k > n) return 0;
  double ways = 1;
  for (size_t i = 1; i <= k; ++i) {
    ways = std::round(ways * static_cast<double>(n - k + i) / static_cast<double>(i));
  }
  return ways;
}

std::vector<Subset> subsets_of(const Subset& features, size_t size) {
  std::vector<Subset> all;
  if (size > features.size()) return all;
  const size_t slack = features.size() - size;
  for (Subset places = first_features(size);;) {
    all.push_back(gathered(features, places));
    size_t open = size;
    while (open > 0 && static_cast<size_t>(places[open - 1]) == slack + open - 1) --open;
    if (open == 0) return all;
    std::iota(&places[open - 1], places.data() + size, places[open - 1] + 1);
  }
}

Subset joined(const Subset& a, const Subset& b) {
  Subset both;
  std::set_union(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(both));
  return both;
}

Subset common(const Subset& a, const Subset& b) {
  Subset both;
  std::set_intersection(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(both));
  return both;
}

Subset without(const Subset& a, const Subset& b) {
  Subset rest;
  std::set_difference(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(rest));
  return rest;
}

void require_features(const Subset& features, size_t count) {
  Subset sorted = features;
  std::sort(sorted.begin(), sorted.end());
  for (size_t i = 0; i < sorted.size(); ++i) {
    if (sorted[i] < 0 || static_cast<size_t>(sorted[i]) >= count) {
      throw std::invalid_argument("there is no feature " + std::to_string(sorted[i]) + " among " +
                                  std::to_string(count));
    }
    if (i > 0 && sorted[i] == sorted[i - 1]) {
      throw std::invalid_argument("feature " + std::to_string(sorted[i]) + " is given twice");
    }
  }
}

void require_arities(std::span<const int> arities) {
  require(arities.size() <= kMaxFeatures, "fsee takes at most 1,000,000 features");
  for (const int arity : arities) {
    require(arity >= 1 && arity <= kMaxArity, "a feature must have from 1 to 65,535 values");
  }
}

void require_state(std::span<const Code> state, std::span<const int> arities) {
  if (state.size() != arities.size()) {
    throw std::invalid_argument("expected " + std::to_string(arities.size()) + " features, not " +
                                std::to_string(state.size()));
  }
  int too_high = 0;  // found without a branch, so that the loop runs on vectors
  for (size_t f = 0; f < state.size(); ++f) too_high |= static_cast<int>(state[f] >= arities[f]);
  for (size_t f = 0; too_high != 0; ++f) {
    if (state[f] < arities[f]) continue;
    throw std::invalid_argument("feature " + std::to_string(f) + " has codes 0 to " +
                                std::to_string(arities[f] - 1) + ", not " +
                                std::to_string(state[f]));
  }
}

double cell_count(const Subset& scope, std::span<const int> arities) {
  double cells = 1;
  for (const int feature : scope) cells *= arities[feature];
  return cells;
}

double total_cells(const Subset& features, size_t size, std::span<const int> arities) {
  std::vector<double> by_size(size + 1);
  by_size[0] = 1;
  for (const int feature : features) {
    for (size_t k = size; k > 0; --k) by_size[k] += by_size[k - 1] * arities[feature];
  }
  return by_size[size];
}

void write_cell(size_t cell, const Subset& scope, std::span<const int> arities,
                std::span<Code> state) {
  for (size_t i = scope.size(); i-- > 0;) {
    state[scope[i]] = static_cast<Code>(cell % arities[scope[i]]);
    cell /= arities[scope[i]];
  }
}

Projection::Projection(const Subset& axes, const Subset& scope, std::span<const int> arities) {
  constexpr size_t kLowCells = 256;
  for (size_t i = axes.size(); i-- > 0;) {
    const auto place = std::find(scope.begin(), scope.end(), axes[i]);
    const double stride = place == scope.end() ? 0 : cell_count({place + 1, scope.end()}, arities);
    auto& part = low_.size() < kLowCells ? low_ : high_;
    const size_t faster = part.size();
    part.resize(faster * arities[axes[i]]);
    for (size_t cell = faster; cell < part.size(); ++cell) {
      part[cell] = part[cell - faster] + static_cast<size_t>(stride);
    }
  }
}

}  // namespace fsee
