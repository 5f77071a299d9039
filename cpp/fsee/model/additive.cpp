#include "fsee/model/additive.hpp"

#include <array>
#include <cmath>
#include <numeric>

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"
#include "fsee/math/cholesky.hpp"

namespace fsee {
namespace {

using Vector = std::vector<double>;

// Conjugate gradients stop when the squared residual has fallen by `kConverged`, which is near the
// precision of a double, or when a direction's curvature is below `kFlat` times that residual. The
// limit on iterations trades the accuracy of a badly conditioned fit against time.
constexpr double kConverged = 1e-15;
constexpr double kFlat = 1e-9;
constexpr int kMaxIterations = 300;
// Two terms' co-occurrence counts are dense up to this many cells, and sparse beyond.
constexpr size_t kMaxDenseOverlap = 256;
// Up to this many unknowns, factoring the normal equations is quicker than iterating.
constexpr size_t kMaxDirectUnknowns = 512;
// A check for an interrupt reads the clock, which costs more than counting a few rows.
constexpr size_t kRowsWorthACheck = 64;

double inner(const Vector& a, const Vector& b) {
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
  for (int step = 0; step < kMaxIterations; ++step) {
    for (size_t i = 0; i < size; ++i) scaled[i] = residual[i] / std::max(diagonal[i], 1.0);
    const double error = inner(residual, scaled);
    if (step == 0) first = error;
    if (error <= kConverged * first) break;
    for (size_t i = 0; i < size; ++i) direction[i] = scaled[i] + error / previous * direction[i];
    for (size_t i = 0; i < size; ++i) product[i] = diagonal[i] * direction[i];
    multiply(direction, product);
    const double curvature = inner(direction, product);
    if (curvature <= kFlat * error) break;  // only rounding error is left
    for (size_t i = 0; i < size; ++i) {
      solution[i] += error / curvature * direction[i];
      residual[i] -= error / curvature * product[i];
    }
    previous = error;
  }
  return solution;
}

}  // namespace

// The normal equations' matrix less its diagonal, as one block for each pair of terms.
class AdditiveFit::OffDiagonal {
 public:
  // Adds one pair of terms' block. The terms' unknowns start at `row` and at `column`.
  void add(size_t row, size_t column, const Overlap& overlap, bool two_by_two) {
    Block& block = blocks_.emplace_back(Block{row, column, two_by_two ? nullptr : &overlap});
    for (size_t i = 0; two_by_two && i < 4; ++i) block.counts[i] = overlap.entries[i].count;
  }

  // out += matrix * in
  void multiply(const Vector& in, Vector& out) const {
    for (auto block = blocks_.begin(); block != blocks_.end();) {
      const size_t i = block->row;
      if (block->overlap != nullptr) {
        for (const auto& [first, second, count] : block->overlap->entries) {
          out[i + first] += count * in[block->column + second];
          out[block->column + second] += count * in[i + first];
        }
        ++block;
        continue;
      }
      // Binary terms are the commonest, so their blocks keep one term's sums in registers.
      const double in0 = in[i];
      const double in1 = in[i + 1];
      double out0 = out[i];
      double out1 = out[i + 1];
      for (; block != blocks_.end() && block->row == i && block->overlap == nullptr; ++block) {
        const size_t j = block->column;
        const auto [n00, n01, n10, n11] = block->counts;
        out0 = out0 + n00 * in[j] + n01 * in[j + 1];
        out1 = out1 + n10 * in[j] + n11 * in[j + 1];
        out[j] = out[j] + n00 * in0 + n10 * in1;
        out[j + 1] = out[j + 1] + n01 * in0 + n11 * in1;
      }
      out[i] = out0;
      out[i + 1] = out1;
    }
  }

 private:
  struct Block {
    size_t row, column;
    const Overlap* overlap;  // null if the block is two by two
    std::array<double, 4> counts;
  };

  std::vector<Block> blocks_;
};

// Solves the normal equations by Cholesky. The unknowns are the cells that hold rows, less each
// term's commonest cell, which is the baseline.
class AdditiveFit::Direct {
 public:
  Direct(const Vector& counts, const std::vector<size_t>& start) : places_(counts.size(), -1) {
    for (size_t term = 0; term + 1 < start.size(); ++term) {
      const auto of_term = std::span(counts).subspan(start[term], start[term + 1] - start[term]);
      const size_t commonest = std::ranges::max_element(of_term) - of_term.begin();
      for (size_t cell = 0; cell < of_term.size(); ++cell) {
        if (cell == commonest || of_term[cell] == 0) continue;
        places_[start[term] + cell] = static_cast<int>(counts_.size());
        counts_.push_back(of_term[cell]);
      }
    }
  }

  size_t size() const { return counts_.size(); }

  // Starts the centred Gram matrix. Then `add` each overlap, with its earlier term first.
  void begin(double rows) {
    // Empty and baseline cells share a last unknown, which is dropped. That spares `add` a branch.
    std::ranges::replace(places_, -1, static_cast<int>(size()));
    matrix_ = Matrix(size() + 1, size() + 1);
    for (size_t i = 0; i < size(); ++i) {
      const double share = counts_[i] / rows;
      for (size_t j = i; j < size(); ++j) matrix_[i][j] = -share * counts_[j];
      matrix_[i][i] += counts_[i];
    }
  }

  void add(size_t row, size_t column, const Overlap& overlap) {
    for (const auto& [first, second, count] : overlap.entries)
      matrix_[places_[row + first]][places_[column + second]] += count;
  }

  // Returns each cell's fitted value, given each cell's sum of centred targets.
  Vector solve(const Vector& sums) {
    Vector unknowns(size() + 1);
    for (size_t cell = 0; cell < sums.size(); ++cell) unknowns[places_[cell]] = sums[cell];
    for (double& count : counts_) count *= kFlat;
    counts_.push_back(INFINITY);
    unknowns = Cholesky(std::move(matrix_), counts_).solve(std::move(unknowns));
    Vector values(sums.size());
    for (size_t cell = 0; cell < sums.size(); ++cell) values[cell] = unknowns[places_[cell]];
    return values;
  }

 private:
  std::vector<int> places_;  // each cell's index among the unknowns
  Vector counts_;
  Matrix matrix_;
};

AdditiveFit::Term& AdditiveFit::term(const Subset& scope, std::span<const double> targets) {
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

const AdditiveFit::Overlap& AdditiveFit::overlap(Term& first, const Term& second) const {
  Overlap& overlap = first.overlaps[&second];
  if (overlap.rows == rows_) return overlap;
  if (rows_ - overlap.rows > kRowsWorthACheck) checkpoint();
  const size_t width = second.counts.size();
  const bool dense = first.counts.size() * width <= kMaxDenseOverlap;
  for (size_t i = overlap.entries.size(); dense && i < first.counts.size() * width; ++i) {
    overlap.entries.push_back({static_cast<Row>(i / width), static_cast<Row>(i % width), 0});
  }
  for (size_t r = overlap.rows; r < rows_; ++r) {
    size_t place = first.cell[r] * width + second.cell[r];
    if (!dense) place = overlap.places.try_emplace(place, overlap.entries.size()).first->second;
    if (place == overlap.entries.size())
      overlap.entries.push_back({first.cell[r], second.cell[r], 0});
    ++overlap.entries[place].count;
  }
  overlap.rows = rows_;
  return overlap;
}

AdditiveFit::Fit AdditiveFit::fit(const Terms& terms, std::span<const double> targets) {
  if (targets.empty()) return {};
  checkpoint();
  for (; rows_ < targets.size(); ++rows_) {
    sum_ += targets[rows_] - targets[0];
    sum_of_squares_ += (targets[rows_] - targets[0]) * (targets[rows_] - targets[0]);
  }
  const double mean = sum_ / static_cast<double>(rows_);
  Vector counts;
  Vector sums;
  std::vector<size_t> start{0};
  std::vector<Term*> used;
  for (const Subset& scope : terms) {
    const Term& cells = *used.emplace_back(&term(scope, targets));
    for (size_t c = 0; c < cells.counts.size(); ++c) {
      counts.push_back(cells.counts[c]);
      sums.push_back(cells.sums[c] - mean * cells.counts[c]);
    }
    start.push_back(counts.size());
  }
  const bool sorted = std::ranges::is_sorted(terms);
  Direct direct(counts, start);
  const bool is_direct = wanted_ == Values::kAny && sorted && direct.size() <= kMaxDirectUnknowns;
  if (is_direct) direct.begin(static_cast<double>(rows_));
  OffDiagonal matrix;
  for (size_t i = 0; i < terms.size(); ++i) {
    for (size_t j = sorted ? i + 1 : 0; j < terms.size(); ++j) {
      if (!sorted && !(terms[i] < terms[j])) continue;
      const bool two_by_two = used[i]->counts.size() == 2 && used[j]->counts.size() == 2;
      if (is_direct) {
        direct.add(start[i], start[j], overlap(*used[i], *used[j]));
      } else {
        matrix.add(start[i], start[j], overlap(*used[i], *used[j]), two_by_two);
      }
    }
  }
  const Vector values =
      is_direct ? direct.solve(sums)
                : solve_normal_equations(counts, sums, [&](const Vector& in, Vector& out) {
                    matrix.multiply(in, out);
                  });
  Fit fit{
      {}, targets[0] + mean, std::max(0.0, sum_of_squares_ - mean * sum_ - inner(values, sums))};
  if (is_direct) fit.mean -= inner(values, counts) / static_cast<double>(rows_);
  for (size_t i = 0; i < terms.size(); ++i) {
    fit.values.emplace_back(values.data() + start[i], values.data() + start[i + 1]);
    const auto empty = static_cast<double>(std::ranges::count(used[i]->counts, 0.0));
    fit.filled.push_back(1 - empty / static_cast<double>(used[i]->counts.size()));
  }
  return fit;
}

std::vector<double> AdditiveFit::residuals(const Terms& terms, const Fit& fit,
                                           std::span<const double> targets) {
  Vector residuals(targets.size());
  for (size_t r = 0; r < residuals.size(); ++r) residuals[r] = targets[r] - fit.mean;
  for (size_t i = 0; i < terms.size(); ++i) {
    const auto& cell = term(terms[i], targets).cell;
    for (size_t r = 0; r < residuals.size(); ++r) residuals[r] -= fit.values[i][cell[r]];
  }
  return residuals;
}

void AdditiveFit::keep_only(const Terms& terms) {
  const auto unused = [&](const auto& item) { return std::ranges::count(terms, item.first) == 0; };
  for (const auto& item : terms_) {
    if (!unused(item)) continue;
    for (const Subset& scope : terms) {
      const auto kept = terms_.find(scope);
      if (kept != terms_.end()) kept->second.overlaps.erase(&item.second);
    }
  }
  std::erase_if(terms_, unused);
}

}  // namespace fsee
