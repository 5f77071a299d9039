#include "fsee/boundary/sum_boundary.hpp"

#include "fsee/base/indexing.hpp"
#include "fsee/boundary/constants.hpp"
#include "fsee/data/ranks.hpp"
#include "fsee/search/constants.hpp"
#include "fsee/search/stepwise.hpp"

namespace fsee {
namespace {

using namespace search;
using namespace boundary;

// The absolute residuals of a least-squares fit to all rows.
std::vector<double> error_sizes(const Regression& model) {
  const EquationFit& fit = model.fits()[0];
  std::vector<double> sizes(fit.equation().rows.size());
  for (size_t r = 0; r < sizes.size(); ++r)
    sizes[r] = std::abs(fit.residual(r / kStripRows).value[r % kStripRows]);
  return sizes;
}

double kurtosis(std::span<const double> errors) {
  double squares = 0;
  double fourths = 0;
  for (const double error : errors)
    squares += error * error, fourths += error * error * error * error;
  return static_cast<double>(errors.size()) * fourths / squares / squares;
}

// The likelihood ratio statistic against the constant model, less AIC's penalty.
double gain_of(const Regression& model) {
  const Regression constant(model.variables(), model.response());
  const double freedom = model.rank() - constant.rank();
  return constant.test(constant.deviance() - model.deviance(), freedom).statistic - 2 * freedom;
}

class Passes {
 public:
  Passes(const Table& table, Variables& variables, const Target& target, const Subset& candidates,
         const BoundarySettings& settings, const Boundary* known)
      : table_(table),
        variables_(variables),
        target_(target),
        candidates_(candidates),
        settings_(settings) {
    if (known != nullptr) {
      result_ = *known;
    } else {
      proposer_.emplace(variables, candidates, settings);
      result_.used_clauses = settings.method == Method::kTsetlin;
    }
  }

  Boundary run() {
    target_.real ? fit_real() : fit_classes();
    if (proposer_ && result_.limit != Limit::kExact)
      result_.order = proposer_->order(), result_.limit = proposer_->limit();
    result_.out_of_time = stopped(settings_.watch) && result_.limit != Limit::kExact;
    return std::move(result_);
  }

 private:
  InteractionProposer* proposer() { return proposer_ ? &*proposer_ : nullptr; }

  Response response(Scale scale) const {
    return response_of(table_, target_, scale, rows_up_to(table_.rows()));
  }

  // The starting model: a main effect for each column kept so far, and the known interactions.
  Sum start() const {
    Sum sum;
    for (const auto& [feature, link] : result_.links) {
      sum = with(sum, term_of(variables_, {feature},
                              variables_[feature].real() ? Shape::kRank : Shape::kLevels));
    }
    for (const Subset& set : proposer_ ? std::vector<Subset>() : result_.interactions) {
      const Term term = term_of(variables_, set, Shape::kLevels);
      if (width(variables_, parts_of(term)) <= kWidestProposal) sum = with(sum, term);
    }
    return sum;
  }

  // A search that keeps the columns found so far, and adds none if they determine the target.
  StepwiseSearch continued() const {
    return {.candidates = result_.limit == Limit::kExact ? Subset() : candidates_,
            .start = start(),
            .fixed = result_.features(),
            .alpha = settings_.alpha,
            .threads = settings_.threads,
            .watch = settings_.watch};
  }

  Regression pass(const Response& response, const StepwiseSearch& search) {
    FoundSum found = find_sum(variables_, response, search);
    for (auto& [feature, link] : found.links) result_.links[feature] = std::move(link);
    std::ranges::copy(found.interactions, std::back_inserter(result_.interactions));
    result_.keep_only(features_of(found.model.sum()));
    return std::move(found.model);
  }

  // Returns the absolute residuals, or nothing if the fit is exact.
  std::vector<double> fit_mean() {
    StepwiseSearch search = continued();
    search.grow_only = true;
    Response mean = response(result_.scale = Scale::kValues);
    {
      const Regression first = pass(mean, search);
      search.start = first.sum();
      if (!first.exact() && kurtosis(error_sizes(first)) > kHeavyTails)
        result_.scale = Scale::kRanks;
    }
    if (result_.scale == Scale::kRanks) mean = response(Scale::kRanks);
    search.grow_only = false, search.backwards = true, search.proposer = proposer();
    const Regression model = pass(mean, search);
    result_.sum = model.sum();
    return model.exact() ? std::vector<double>() : error_sizes(model);
  }

  // For a zero-inflated target, refits on the rows off the mode, where ties cannot hide an effect.
  void fit_off_the_mode() {
    const auto rows = rows_off_the_mode(target_.values);
    if (rows.size() < kRowsACoefficient) return;
    std::vector<double> values(table_.rows(), NAN);
    for (const Row r : rows) values[r] = target_.values[r];
    Response amounts = Response::of_numbers(numbers_on({.values = values}, Scale::kRanks), rows);
    amounts.relation = target_.relation;
    const Subset before = result_.features();
    const Regression model = pass(amounts, continued());
    for (const Term& term : model.sum()) {
      if (!within(features_of(term), before)) result_.sum = with(result_.sum, term);
    }
  }

  void fit_real() {
    const auto sizes = fit_mean();
    if (sizes.empty()) {
      result_.limit = Limit::kExact;
      return;
    }
    if (stopped(settings_.watch)) return;
    fit_off_the_mode();
    Response spread = Response::of_numbers(mid_ranks(sizes), rows_up_to(table_.rows()));
    spread.relation = target_.relation, spread.is_spread = true;
    result_.spread = pass(spread, continued()).sum();
  }

  void fit_classes() {
    double mean_gain = 0;
    if (!target_.values.empty() && target_.outcome.classes > 2) {
      const Response mean = response(Scale::kValues);
      const Regression model = pass(mean, continued());
      if (target_.outcome.classes >= kFewestNumericClasses) mean_gain = gain_of(model);
      result_.scale = Scale::kValues, result_.sum = model.sum();
    }
    const Response classes = response(Scale::kClasses);
    StepwiseSearch search = continued();
    search.refine_start = true, search.proposer = proposer();
    const Regression model = pass(classes, search);
    // An integer target counts as numeric, not as classes, if the least-squares fit gains enough.
    if (mean_gain > std::max(0.0, kAmountShare * gain_of(model))) {
      for (const Term& term : model.sum()) result_.sum = with(result_.sum, term);
    } else {
      result_.scale = Scale::kClasses, result_.sum = model.sum();
    }
  }

  const Table& table_;
  Variables& variables_;
  const Target& target_;
  const Subset& candidates_;
  const BoundarySettings& settings_;
  std::optional<InteractionProposer> proposer_;
  Boundary result_;
};

}  // namespace

Boundary find_sum_boundary(const Table& table, Variables& variables, const Target& target,
                           const Subset& candidates, const BoundarySettings& settings,
                           const Boundary* known) {
  return Passes(table, variables, target, candidates, settings, known).run();
}

}  // namespace fsee
