#include "fsee/model/additive.hpp"

#include <array>
#include <cmath>
#include <numeric>

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"
#include "fsee/model/direct_fit.hpp"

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

// Conjugate gradients with a diagonal preconditioner. `multiply` adds the off-diagonal product. The
// tables of a sum are collinear, so the system is singular, but it is consistent.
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
        multiply(*block->overlap, &in[i], &in[block->column], &out[i], &out[block->column]);
        ++block;
        continue;
      }
      // Most blocks are 2 x 2, so a run of them in the same two rows keeps its sums in registers.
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

  static void multiply(const Overlap& overlap, const double* in_first, const double* in_second,
                       double* out_first, double* out_second) {
    if (!overlap.places.empty()) {
      for (const auto& [first, second, count] : overlap.entries) {
        out_first[first] += count * in_second[second];
        out_second[second] += count * in_first[first];
      }
      return;
    }
    // The block is dense and row-major, so each row's sum can stay in a register.
    const size_t width = overlap.entries.back().second + 1;
    for (size_t i = 0, at = 0; at < overlap.entries.size(); ++i) {
      const double in = in_first[i];
      double sum = out_first[i];
      for (size_t j = 0; j < width; ++j, ++at) {
        sum += overlap.entries[at].count * in_second[j];
        out_second[j] += overlap.entries[at].count * in;
      }
      out_first[i] = sum;
    }
  }

  std::vector<Block> blocks_;
};

double AdditiveFit::Term::filled() const {
  const auto empty = static_cast<double>(std::ranges::count(counts, 0.0));
  return 1 - empty / static_cast<double>(counts.size());
}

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

AdditiveFit::Overlap::Entry& AdditiveFit::Overlap::sparse_entry(Row first, Row second) {
  const auto place_of = [&](std::uint64_t a, std::uint64_t b) -> Row& {
    for (size_t i = (a * 0x9E3779B97F4A7C15 + b * 0xC2B2AE3D27D4EB4F) >> 32;; ++i) {
      Row& place = places[i & (places.size() - 1)];
      if (place == 0 || (entries[place - 1].first == a && entries[place - 1].second == b))
        return place;
    }
  };
  if (4 * entries.size() >= places.size()) {  // grow at 1/4 full, so probes seldom collide
    places.assign(std::max<size_t>(256, 2 * places.size()), 0);
    for (Row i = 0; i < entries.size(); ++i) place_of(entries[i].first, entries[i].second) = i + 1;
  }
  Row& place = place_of(first, second);
  if (place == 0) {
    entries.push_back({first, second, 0});
    place = static_cast<Row>(entries.size());
  }
  return entries[place - 1];
}

const AdditiveFit::Overlap& AdditiveFit::overlap(Term& first, const Term& second) const {
  Overlap& overlap = first.overlaps[&second];
  if (overlap.rows == rows_) return overlap;
  if (rows_ - overlap.rows > kRowsWorthACheck) checkpoint();
  const size_t width = second.counts.size();
  if (first.counts.size() * width > kMaxDenseOverlap) {
    for (size_t r = overlap.rows; r < rows_; ++r)
      ++overlap.sparse_entry(first.cell[r], second.cell[r]).count;
  } else {
    overlap.entries.reserve(first.counts.size() * width);
    for (Row i = 0; overlap.rows == 0 && i < first.counts.size(); ++i) {
      for (Row j = 0; j < width; ++j) overlap.entries.push_back({i, j, 0});
    }
    for (size_t r = overlap.rows; r < rows_; ++r)
      ++overlap.entries[first.cell[r] * width + second.cell[r]].count;
  }
  overlap.rows = rows_;
  return overlap;
}

void AdditiveFit::take_in(std::span<const double> targets) {
  checkpoint();
  for (; rows_ < targets.size(); ++rows_) {
    sum_ += targets[rows_] - targets[0];
    sum_of_squares_ += (targets[rows_] - targets[0]) * (targets[rows_] - targets[0]);
  }
}

bool AdditiveFit::may_solve_directly(const Terms& terms) const {
  return wanted_ == Values::kAny && rows_ > 0 && std::ranges::is_sorted(terms);
}

AdditiveFit::Fit AdditiveFit::fit(const Terms& terms, std::span<const double> targets) {
  if (targets.empty()) return {};
  take_in(targets);
  if (may_solve_directly(terms)) {
    const Direct direct(*this, terms, targets);
    if (direct.unknowns() <= kMaxDirectUnknowns) return direct.fit();
  }
  return iterated(terms, targets);
}

std::vector<AdditiveFit::Fit> AdditiveFit::fit_reductions(const Terms& terms,
                                                          const std::vector<Reduction>& reductions,
                                                          std::span<const double> targets) {
  take_in(targets);
  if (may_solve_directly(terms)) {
    const Direct direct(*this, terms, targets);
    if (direct.unknowns() <= kMaxDirectUnknowns) return direct.fit_reductions(reductions);
  }
  return mapped(reductions, [&](const Reduction& r) { return fit(r.applied(terms), targets); });
}

AdditiveFit::Fit AdditiveFit::iterated(const Terms& terms, std::span<const double> targets) {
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
  OffDiagonal matrix;
  for (size_t i = 0; i < terms.size(); ++i) {
    for (size_t j = sorted ? i + 1 : 0; j < terms.size(); ++j) {
      if (!sorted && !(terms[i] < terms[j])) continue;
      const bool two_by_two = used[i]->counts.size() == 2 && used[j]->counts.size() == 2;
      matrix.add(start[i], start[j], overlap(*used[i], *used[j]), two_by_two);
    }
  }
  const Vector values = solve_normal_equations(
      counts, sums, [&](const Vector& in, Vector& out) { matrix.multiply(in, out); });
  Fit fit{
      {}, targets[0] + mean, std::max(0.0, sum_of_squares_ - mean * sum_ - inner(values, sums))};
  for (size_t i = 0; i < terms.size(); ++i) {
    fit.values.emplace_back(values.data() + start[i], values.data() + start[i + 1]);
    fit.filled.push_back(used[i]->filled());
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
