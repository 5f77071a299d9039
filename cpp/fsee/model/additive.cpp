#include "fsee/model/additive.hpp"

#include <numeric>

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"

namespace fsee {
namespace {

using Vector = std::vector<double>;

double dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

// Conjugate gradients with a diagonal preconditioner. Terms overlap, so the system is singular,
// but it is consistent.
template <class Multiply>
Vector solve_normal_equations(const Vector& diagonal, Vector residual, Multiply multiply) {
  const size_t size = residual.size();
  Vector solution(size);
  Vector direction(size);
  Vector scaled(size);
  Vector product(size);
  double first = 0;
  double previous = 1;
  constexpr int kMostSteps = 300;
  for (int step = 0; step < kMostSteps; ++step) {
    for (size_t i = 0; i < size; ++i) scaled[i] = residual[i] / std::max(diagonal[i], 1.0);
    const double error = dot(residual, scaled);
    if (step == 0) first = error;
    if (error <= 1e-15 * first) break;
    for (size_t i = 0; i < size; ++i) direction[i] = scaled[i] + error / previous * direction[i];
    for (size_t i = 0; i < size; ++i) product[i] = diagonal[i] * direction[i];
    multiply(direction, product);
    const double curvature = dot(direction, product);
    if (curvature <= 1e-9 * error) break;  // only rounding error is left
    for (size_t i = 0; i < size; ++i) {
      solution[i] += error / curvature * direction[i];
      residual[i] -= error / curvature * product[i];
    }
    previous = error;
  }
  return solution;
}

}  // namespace

const AdditiveFit::Term& AdditiveFit::term(const Subset& scope, std::span<const double> targets) {
  Term& term = terms_[scope];
  term.counts.resize(static_cast<size_t>(cell_count(scope, table_.arities())));
  term.sums.resize(term.counts.size());
  for (size_t r = term.cell.size(); r < targets.size(); ++r) {
    const Row cell = term.cell.emplace_back(cell_of(scope, table_.arities(), table_.row(r)));
    ++term.counts[cell];
    term.sums[cell] += targets[r] - targets[0];
  }
  return term;
}

const AdditiveFit::Overlap& AdditiveFit::overlap(const Subset& first, const Subset& second) {
  Overlap& overlap = overlaps_[{first, second}];
  if (overlap.rows == rows_) return overlap;
  checkpoint();
  const Term& a = terms_.at(first);
  const Term& b = terms_.at(second);
  const size_t width = b.counts.size();
  constexpr size_t kDense = 256;
  const bool dense = a.counts.size() * width <= kDense;
  for (size_t i = overlap.entries.size(); dense && i < a.counts.size() * width; ++i) {
    overlap.entries.push_back({static_cast<Row>(i / width), static_cast<Row>(i % width), 0});
  }
  for (size_t r = overlap.rows; r < rows_; ++r) {
    size_t place = a.cell[r] * width + b.cell[r];
    if (!dense) place = overlap.places.try_emplace(place, overlap.entries.size()).first->second;
    if (place == overlap.entries.size()) overlap.entries.push_back({a.cell[r], b.cell[r], 0});
    ++overlap.entries[place].count;
  }
  overlap.rows = rows_;
  return overlap;
}

AdditiveFit::Fit AdditiveFit::fit(const Terms& terms, std::span<const double> targets) {
  if (targets.empty()) return {};
  for (; rows_ < targets.size(); ++rows_) {
    sum_ += targets[rows_] - targets[0];
    sum_of_squares_ += (targets[rows_] - targets[0]) * (targets[rows_] - targets[0]);
  }
  const double mean = sum_ / static_cast<double>(rows_);
  Vector counts;
  Vector sums;
  std::vector<size_t> start{0};
  for (const Subset& scope : terms) {
    const Term& cells = term(scope, targets);
    for (size_t c = 0; c < cells.counts.size(); ++c) {
      counts.push_back(cells.counts[c]);
      sums.push_back(cells.sums[c] - mean * cells.counts[c]);
    }
    start.push_back(counts.size());
  }
  std::vector<std::tuple<size_t, size_t, const Overlap*>> blocks;
  for (size_t i = 0; i < terms.size(); ++i) {
    for (size_t j = 0; j < terms.size(); ++j) {
      if (terms[i] < terms[j])
        blocks.emplace_back(start[i], start[j], &overlap(terms[i], terms[j]));
    }
  }
  const Vector values = solve_normal_equations(counts, sums, [&](const Vector& in, Vector& out) {
    for (const auto& [i, j, block] : blocks) {
      for (const auto& [first, second, count] : block->entries) {
        out[i + first] += count * in[j + second];
        out[j + second] += count * in[i + first];
      }
    }
  });
  Fit fit{{}, targets[0] + mean, std::max(0.0, sum_of_squares_ - mean * sum_ - dot(values, sums))};
  for (size_t i = 0; i < terms.size(); ++i) {
    fit.values.emplace_back(values.data() + start[i], values.data() + start[i + 1]);
  }
  return fit;
}

std::vector<double> AdditiveFit::residuals(const Terms& terms, const Fit& fit,
                                           std::span<const double> targets) {
  Vector left(targets.size());
  for (size_t r = 0; r < left.size(); ++r) left[r] = targets[r] - fit.mean;
  for (size_t i = 0; i < terms.size(); ++i) {
    const auto& cell = term(terms[i], targets).cell;
    for (size_t r = 0; r < left.size(); ++r) left[r] -= fit.values[i][cell[r]];
  }
  return left;
}

void AdditiveFit::keep_only(const Terms& terms) {
  const auto unused = [&](const Subset& scope) { return std::ranges::count(terms, scope) == 0; };
  std::erase_if(terms_, [&](const auto& item) { return unused(item.first); });
  std::erase_if(overlaps_, [&](const auto& item) {
    return unused(item.first.first) || unused(item.first.second);
  });
}

}  // namespace fsee
