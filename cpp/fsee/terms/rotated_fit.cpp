#include "fsee/terms/rotated_fit.hpp"

#include <utility>

#include "fsee/base/parallel.hpp"
#include "fsee/terms/constants.hpp"

namespace fsee {
namespace {

using namespace terms;
using Columns = std::span<const Floats>;

Basis strips_of(Columns columns, size_t strip) {
  return mapped(columns, [&](const Floats& column) { return &column.strips[strip]; });
}

Matrix products_of(Columns a, Columns b) {
  Matrix sums(a.size(), b.size());
  for (size_t s = 0; !a.empty() && !b.empty() && s < a[0].strips.size(); ++s)
    add_products(strips_of(a, s), strips_of(b, s), kStripRows, sums);
  return sums;
}

// Takes from each of `columns` its projection on the orthonormal `basis`, and returns its weights.
Matrix project_out(Columns basis, std::span<Floats> columns) {
  Matrix weights = products_of(columns, basis);
  Strip part;
  for (size_t s = 0; !basis.empty() && s < basis[0].strips.size(); ++s) {
    const Basis strips = strips_of(basis, s);
    for (size_t j = 0; j < columns.size(); ++j) {
      kernels().combine(strips, weights[j].data(), kStripRows, part);
      auto& values = columns[j].strips[s].value;
      std::ranges::transform(values, part.value, values.begin(), std::minus());
    }
  }
  return weights;
}

// An orthonormal basis of what `columns` add to the orthonormal `basis`.
std::vector<Floats> orthonormal(std::vector<Floats> columns, Columns basis) {
  checkpoint();
  const Matrix along = project_out(basis, columns);
  Matrix gram = products_of(columns, columns);
  std::vector<double> floors(columns.size());
  for (size_t j = 0; j < floors.size(); ++j)
    floors[j] = kCandidateCollinear * (gram[j][j] + dot(along[j], along[j]));
  const Cholesky factor(std::move(gram), floors);
  // In place from the last, since each new column is a sum of the old ones up to it.
  Matrix weights(columns.size(), columns.size());
  for (size_t j = 0; j < columns.size(); ++j) weights[j][j] = 1, factor.unwhiten(weights[j]);
  Strip sum;
  for (size_t s = 0; !columns.empty() && s < columns[0].strips.size(); ++s) {
    const Basis strips = strips_of(columns, s);
    for (size_t j = columns.size(); j-- > 0;) {
      kernels().combine(Strips(strips).first(j + 1), weights[j].data(), kStripRows, sum);
      columns[j].strips[s] = sum;
    }
  }
  std::vector<Floats> kept;
  for (size_t j = 0; j < columns.size(); ++j) {
    if (factor.kept(j)) kept.push_back(std::move(columns[j]));
  }
  return kept;
}

void add_squares(const Floats& column, Floats& sums) {
  for (size_t i = 0; i < sums.strips.size() * kStripRows; ++i) sums[i] += column[i] * column[i];
}

// Sums squared t statistics, and turns the sum into chi-squared as for an F test.
struct Evidence {
  // Adds the statistic of `score`, the inner product of the unit `column` with the outcome.
  void add(double score, const Floats& column, const Floats& errors, const Spectrum& spectrum,
           const Contrasts& contrasts) {
    const auto [by_band, freedom] = spectrum.of_sum(contrasts.energies(column));
    const double variance = std::max({by_band, contrasts.sandwich(column, errors), kExactError});
    const double square = score * score / variance;
    squares += square, over_freedoms += square / freedom, ++count;
  }

  // Bartlett's form overstates a fit that spends more degrees of freedom than it leaves.
  double chi_squared() const {
    if (!(squares > 0)) return 0;
    const double freedom = squares / over_freedoms;
    return std::min(1.0, freedom / count) * std::max(0.0, freedom + count / 2 - 1) *
           std::log1p(over_freedoms);
  }

  double squares = 0, over_freedoms = 0, count = 0;
};

}  // namespace

RotatedFit::RotatedFit(const Regression& model, const EquationFit& fit, const Contrasts& contrasts)
    : variables_(model.variables()),
      equation_(fit.equation()),
      contrasts_(contrasts),
      rows_(equation_.rows.size()),
      scales_(rows_),
      errors_(rows_),
      leverages_(rows_) {
  for (size_t s = 0; s < scales_.strips.size(); ++s) scales_.strips[s] = fit.weight(s);
  if (contrasts.of_changes()) contrasts.add_previous(scales_, 1);
  const double mean =
      sum_of(scales_.strips, [](const Strip& strip) { return sum_of(strip.value); }) /
      static_cast<double>(rows_);
  for (size_t i = 0; i < rows_; ++i)
    scales_[i] = static_cast<float>(std::sqrt(scales_[i] + kAddedWeight * mean + kExactError));
  std::vector<Floats> columns = columns_of(model.sum(), true);
  // Any two columns with a trend would change together on average, so changes get a constant too.
  if (contrasts.of_changes()) contrasts.rotate(columns[0] = scales_);
  add_basis(std::move(columns), fit);
}

void RotatedFit::extend(const EquationFit& fit, const Sum& added) {
  add_basis(columns_of(added, false), fit);
}

void RotatedFit::add_basis(std::vector<Floats> columns, const EquationFit& fit) {
  for (Floats& column : orthonormal(std::move(columns), basis_)) {
    add_squares(column, leverages_);
    basis_.push_back(std::move(column));
  }
  for (size_t s = 0; s < errors_.strips.size(); ++s) errors_.strips[s] = fit.residual(s);
  if (contrasts_.of_changes()) contrasts_.add_previous(errors_, -1);
  for (size_t i = 0; i < rows_; ++i) errors_[i] /= scales_[i];
  contrasts_.rotate(errors_);
  project_out(basis_, {&errors_, 1});
}

std::vector<Floats> RotatedFit::columns_of(const Sum& terms, bool whole) const {
  Panel panel(variables_);
  const Basis basis = whole ? panel.add_with_constant(terms) : panel.add(terms);
  std::vector columns(basis.size(), Floats(rows_));
  for (size_t s = 0; s < scales_.strips.size(); ++s) {
    panel.fill(equation_.rows_of(s));
    for (size_t j = 0; j < basis.size(); ++j) columns[j].strips[s] = *basis[j];
  }
  for (Floats& column : columns) {
    if (contrasts_.of_changes()) contrasts_.add_previous(column, -1);
    for (size_t s = 0; s < column.strips.size(); ++s)
      kernels().multiply(column.strips[s], scales_.strips[s], kStripRows, column.strips[s]);
    contrasts_.rotate(column);
  }
  return columns;
}

Significance RotatedFit::test(const Sum& terms, Doubted doubted) const {
  const bool reversed = doubted == Doubted::kTerms;
  // One side is a few unit columns, and the other loses its projection on them.
  std::vector<Floats> units = orthonormal(columns_of(terms, false), basis_);
  std::vector rests{errors_};
  if (reversed) rests = std::exchange(units, orthonormal({errors_}, {}));
  const Matrix scores = project_out(units, rests);
  const bool is_steady = doubted == Doubted::kSteadyErrors;
  if (is_steady) {
    const double gain = dot(scores[0], scores[0]);
    const double left = sum_of(contrasts_.energies(rests[0]));
    if (gain > left)
      return chi_squared(static_cast<double>(rows_) * gain / (gain + left),
                         static_cast<double>(units.size()));
  }
  Floats leverages = leverages_;
  for (const Floats& column : units) add_squares(column, leverages);
  Evidence evidence;
  for (size_t i = 0; i < rests.size(); ++i) {
    const Spectrum spectrum =
        contrasts_.spectrum(contrasts_.energies(rests[i]), contrasts_.sums(leverages), !is_steady);
    // As in a jackknife, each error is what it would be if its contrast had not been fitted.
    for (size_t r = 0; r < rows_ && !is_steady; ++r)
      rests[i][r] /= std::max<float>(1 - leverages[r], kCandidateCollinear);
    for (size_t j = 0; j < units.size(); ++j)
      evidence.add(scores[i][j], units[j], rests[i], spectrum, contrasts_);
  }
  return chi_squared(evidence.chi_squared(), evidence.count);
}

}  // namespace fsee
