#include "fsee/terms/moments.hpp"

#include <algorithm>

#include "fsee/base/parallel.hpp"
#include "fsee/terms/constants.hpp"

namespace fsee {

using namespace terms;

void accumulate(const EquationFit& fit, Panel& panel, Strips model, std::span<Moments> terms,
                const std::function<void(std::span<const Row>)>& filled) {
  Weighted weighted;
  const Basis all = concatenated(terms, &Moments::basis);
  // One matrix product for all terms uses the SIMD kernel better than one for each term.
  Matrix cross(all.size(), model.size());
  std::vector<double> scores(all.size());
  for (size_t s = 0; s < fit.equation().y.size(); ++s) {
    const auto rows = fit.equation().rows_of(s);
    if (s % 64 == 63) checkpoint();
    panel.fill(rows);
    if (filled) filled(rows);
    Strips rest = weighted.of(all, fit.weight(s), rows.size());
    if (!model.empty()) add_products(rest, model, rows.size(), cross);
    add_products(all, fit.residual(s), rows.size(), scores);
    for (Moments& term : terms) {
      add_upper_products(rest.first(term.basis.size()), term.basis, rows.size(), term.gram);
      rest = rest.subspan(term.basis.size());
    }
  }
  size_t next = 0;
  for (Moments& term : terms) {
    for (size_t i = 0; i < term.basis.size(); ++i, ++next) {
      term.score[i] = scores[next];
      std::ranges::copy(cross[next], term.cross[i].begin());
    }
  }
}

Cholesky residualise(const EquationFit& fit, bool logistic, Moments& term) {
  const size_t size = term.basis.size();
  std::vector<double> floors(size);
  for (size_t i = 0; i < size; ++i) {
    floors[i] = std::max(kCandidateCollinear * term.gram[i][i], logistic ? kLeastInformation : 0);
    term.gram[i][i] += logistic ? kRidge : 0;
  }
  if (term.cross.columns() > 0) {
    std::vector<double> gradient(fit.gradient().begin(), fit.gradient().end());
    fit.hessian().whiten(gradient);
    for (size_t j = 0; j < size; ++j) {
      fit.hessian().whiten(term.cross[j]);
      term.score[j] -= dot(term.cross[j], gradient);
      for (size_t i = 0; i <= j; ++i) term.gram[i][j] -= dot(term.cross[i], term.cross[j]);
    }
  }
  Cholesky information(std::move(term.gram), floors);
  information.whiten(term.score);
  return information;
}

}  // namespace fsee
