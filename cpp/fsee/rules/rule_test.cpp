#include "fsee/rules/rule_test.hpp"

#include <algorithm>
#include <ranges>

#include "fsee/rules/constants.hpp"

namespace fsee {
namespace {

// A term is collinear below this 1 - R^2 on the model. Lines are summed more precisely than rules,
// and a contrast of near twins, as in a spectrum, may be all that matters.
constexpr double kLeastNewRule = 1e-3, kLeastNewLine = 1e-7;

}  // namespace

double net_gain(double chi_squared, size_t conditions) {
  const auto length = static_cast<double>(conditions);
  return chi_squared / (1 + rules::kLiteralShare * (length - 1)) - rules::kLiteralCost * length;
}

RuleTest::RuleTest(std::vector<double> residuals, std::vector<double> curvatures,
                   MaskedSums excesses, std::vector<const RuleTerm*> basis, Ridges ridges)
    : residuals_(std::move(residuals)),
      curvatures_(std::move(curvatures)),
      residual_sums_(residuals_),
      curvature_sums_(curvatures_),
      excess_sums_(std::move(excesses)),
      basis_(std::move(basis)),
      curved_(basis_.size()),
      ridges_(ridges),
      total_(sums(basis_[0]->rows)) {
  for (size_t i = 0; i < basis_.size(); ++i) {
    if (basis_[i]->line) curved_[i] = curved(*basis_[i]->line, true);
  }
  Matrix hessian(basis_.size(), basis_.size());
  for (size_t i = 0; i < basis_.size(); ++i) {
    std::ranges::copy(basis_[i]->line ? products(curved_[i], i) : products(basis_[i]->rows, i),
                      hessian[i].begin());
    hessian[i][i] += i == 0 ? kPseudoRows : ridges.of(*basis_[i]);
  }
  hessian_ = Cholesky(std::move(hessian), std::vector<double>(basis_.size()));
}

void RuleTest::demand(double least_curvature, double chance_excess) {
  least_curvature_ = least_curvature;
  chance_excess_ = chance_excess;
}

RuleTest::Curved RuleTest::curved(const RampValues& line, bool meets_rules) const {
  Curved result{line.values};
  for (size_t i = 0; i < curvatures_.size(); ++i) result.values[i] *= curvatures_[i];
  if (meets_rules) result.sums.emplace(result.values);
  return result;
}

// A rule's curvature-weighted product with each term from `first` on.
std::vector<double> RuleTest::products(std::span<const Word> rows, size_t first) const {
  std::vector<double> products(basis_.size());
  RowSet both(rows.size());
  for (size_t j = first; j < basis_.size(); ++j) {
    if (const auto& of_line = curved_[j].sums) {
      products[j] = (*of_line)(rows);
    } else {
      std::ranges::transform(rows, basis_[j]->rows, both.begin(), std::bit_and());
      products[j] = curvature_sums_(both);
    }
  }
  return products;
}

std::vector<double> RuleTest::products(const Curved& line, size_t first) const {
  std::vector<double> products(basis_.size());
  for (size_t j = first; j < basis_.size(); ++j) {
    const RuleTerm& term = *basis_[j];
    if (term.line) {
      products[j] = dot(line.values, term.line->values);
    } else {
      products[j] = line.sums ? (*line.sums)(term.rows) : sum_of(line.values);
    }
  }
  return products;
}

RuleTest::Sums RuleTest::sums(std::span<const Word> rows) const {
  return {residual_sums_(rows), curvature_sums_(rows), excess_sums_(rows)};
}

double RuleTest::gradient(const RuleTerm& term) const {
  return term.line ? dot(residuals_, term.line->values) : residual_sums_(term.rows);
}

bool RuleTest::is_contrary(double weight, const Sums& sums) const {
  return weight * sums.excess <= 0 && sums.excess * sums.excess >= chance_excess_ * sums.curvature;
}

bool RuleTest::admits(const Sums& sums) const {
  const double rarer_side = std::min(sums.curvature, total_.curvature - sums.curvature);
  return !is_contrary(sums.residual, sums) && rarer_side >= least_curvature_;
}

double RuleTest::rough(const Sums& sums) const {
  if (!admits(sums)) return 0;
  const double within = sums.curvature / (total_.curvature + kPseudoRows);
  return sums.residual * sums.residual / (sums.curvature * (1 - within) + ridges_.rule);
}

// A copy or the complement of a rule in the model would only share that rule's weight.
bool RuleTest::repeats(std::span<const Word> rows) const {
  return std::ranges::any_of(basis_, [&](const RuleTerm* other) {
    const auto is_opposite = [&](size_t w) {
      return (rows[w] ^ other->rows[w]) == basis_[0]->rows[w];
    };
    return !other->line &&
           (std::ranges::equal(rows, other->rows) ||
            std::ranges::all_of(std::views::iota(size_t{0}, rows.size()), is_opposite));
  });
}

double RuleTest::exact(const RuleTerm& term) const {
  std::vector<double> shared;
  double curvature = 0;
  if (term.line) {
    const Ramp& ramp = term.line->ramp;
    size_t rules = 0;
    for (const RuleTerm* other : basis_) {
      if (!other->line) {
        ++rules;
      } else if (const Ramp& known = other->line->ramp;
                 known.column == ramp.column && known.low == ramp.low && known.high == ramp.high) {
        return 0;
      }
    }
    const Curved line = curved(*term.line, rules > 1);
    shared = products(line, 0);
    curvature = dot(line.values, term.line->values);
  } else {
    const Sums covered = sums(term.rows);
    if (!admits(covered) || repeats(term.rows)) return 0;
    shared = products(term.rows, 0);
    curvature = covered.curvature;
  }
  hessian_.whiten(shared);
  const double unexplained = std::max(curvature - dot(shared, shared), 0.0);
  if (unexplained < (term.line ? kLeastNewLine : kLeastNewRule) * curvature) return 0;
  const double slope = gradient(term);
  return slope * slope / (unexplained + ridges_.of(term));
}

}  // namespace fsee
