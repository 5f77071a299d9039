#include "fsee/search/interaction_proposer.hpp"

#include "fsee/base/indexing.hpp"
#include "fsee/count/sweep.hpp"
#include "fsee/data/canonical.hpp"
#include "fsee/data/edges.hpp"
#include "fsee/data/ranks.hpp"
#include "fsee/search/constants.hpp"
#include "fsee/tsetlin/proposals.hpp"

namespace fsee {
namespace {

using namespace search;

// Cuts a fit's residuals or predictions, as `strip` says, into `parts` quantile bins.
Levels shares_of(const EquationFit& fit, const Strip& (EquationFit::*strip)(size_t) const,
                 size_t parts) {
  std::vector<double> values(fit.equation().rows.size());
  for (size_t r = 0; r < values.size(); ++r)
    values[r] = (fit.*strip)(r / kStripRows).value[r % kStripRows];
  Levels shares{.count = static_cast<int>(parts), .distinct = false};
  for (const double rank : mid_ranks(values))
    shares.codes.push_back(static_cast<Code>(rank * static_cast<double>(parts)));
  return shares;
}

// The outcome for G tests: each row's class (the rarest pooled), or its residual's tercile.
Levels outcome_of(const Regression& model) {
  if (!model.response().logistic) return shares_of(model.fits()[0], &EquationFit::residual, 3);
  const auto& chain = model.response().equations;
  const size_t last = std::min<size_t>(chain.size(), Table::kMaxNarrowArity - 1);
  Levels places{std::vector(chain[0].rows.size(), static_cast<Code>(last)),
                static_cast<int>(last) + 1};
  for (size_t e = 0; e < last; ++e) {
    for (size_t i = 0, place = 0; i < chain[e].rows.size(); ++i) {
      while (chain[0].rows[place] != chain[e].rows[i]) ++place;
      if (chain[e].y[i / kStripRows].value[i % kStripRows] > 0)
        places.codes[place] = static_cast<Code>(e);
    }
  }
  return places;
}

// Rows for G tests of what the model misses: by residual tercile, or by class within logit strata.
Partition unexplained(const Regression& model, size_t table_rows) {
  const std::vector<Row>& fitted = model.response().equations[0].rows;
  const auto in_place = [&](const Levels& of_fitted) {
    Levels all{std::vector<Code>(table_rows), of_fitted.count};
    for (size_t i = 0; i < fitted.size(); ++i) all.codes[fitted[i]] = of_fitted.codes[i];
    return all;
  };
  Partition rows(in_place(outcome_of(model)).outcome(), fitted);
  if (!model.response().logistic || model.sum().empty()) return rows;
  const size_t strata = std::clamp(rows.rows().size() / kRowsAStratum, kFewestStrata, kMostStrata);
  Partition within;
  rows.refine(in_place(shares_of(model.fits()[0], &EquationFit::prediction, strata)).outcome(),
              within);
  within.stratify();
  return within;
}

int parts_at(int order) { return order == 2 ? 3 : 2; }

}  // namespace

const Table& InteractionProposer::coarse(int parts) {
  if (const auto known = tables_.find(parts); known != tables_.end()) return known->second;
  auto columns = mapped(candidates_, [&](int feature) {
    checkpoint();
    return variables_[feature].coarse(parts);
  });
  auto arities = mapped(columns, [](const auto& codes) { return std::ranges::max(codes) + 1; });
  return tables_.emplace(parts, Table::of_columns(std::move(columns), std::move(arities)))
      .first->second;
}

std::optional<Limit> InteractionProposer::barred(int order) const {
  if (order_ == 0) return Limit::kTime;
  if (std::ssize(candidates_) < order) return Limit::kColumns;
  if (settings_.max_order > 0 && order > settings_.max_order) return Limit::kMaxOrder;
  if (variables_[candidates_[0]].rows() < kRowsACoefficient * ((size_t{1} << order) - 1))
    return Limit::kRows;
  if (settings_.max_order == 0 && order > kHighestTermOrder) return Limit::kWork;
  if (stopped(settings_.watch)) return Limit::kTime;
  return std::nullopt;
}

double InteractionProposer::most_work(int order, bool has_terms) const {
  if (settings_.max_order > 0) return INFINITY;
  const auto entries = static_cast<double>(variables_[candidates_[0]].rows() * candidates_.size());
  const double past_pairs = has_terms ? kTermSweepWork : kBoundaryWork;
  return (order == 2 ? kPairWorkFactor * kBoundaryWork : past_pairs) +
         kBoundaryWorkAnEntry * entries;
}

bool InteractionProposer::narrow(const Subset& set) const {
  const size_t size = width(variables_, parts_of(term_of(variables_, set, Shape::kLine)));
  return size <= std::max(kWidestProposal, size_t{1} << set.size());
}

std::vector<Subset> InteractionProposer::best_sets(const Partition& rows, const Subset& columns,
                                                   int order) {
  std::vector<Subset> sets;
  if (std::ssize(columns) < order) return sets;
  const SweepSettings settings{
      .order = order, .top = kProposedSets, .threads = settings_.threads, .watch = settings_.watch};
  for (const Link& link : sweep(coarse(parts_at(order)), rows, columns, settings)) {
    Subset set = gathered(candidates_, link.features());
    if (narrow(set) || link.log_p < std::log(settings_.alpha / choose(columns.size(), order)))
      sets.push_back(std::move(set));
  }
  return sets;
}

bool InteractionProposer::propose(const Regression& model, const Try& attempt) {
  if (settings_.method == Method::kTsetlin) {
    if (!clause_sets_) clause_sets_ = clause_sets(model);
    return attempt(*clause_sets_);
  }
  const Subset all = first_features(candidates_.size());
  const Subset features = features_of(model.sum());
  const Subset kept = filtered(all, [&](int c) { return contains(features, candidates_[c]); });
  std::optional<Partition> rows;
  std::optional<Limit> limit;
  order_ = stopped(settings_.watch) ? 0 : 1;  // a timeout may have cut the one-column tests short
  for (int order = 2; true; ++order) {
    if (const auto end = barred(order)) {
      limit_ = limit.value_or(*end);
      return false;
    }
    if (!rows) rows = unexplained(model, variables_[candidates_[0]].rows());
    const Table& table = coarse(parts_at(order));
    const double most = most_work(order, !kept.empty());
    const double work = sweep_work(table, *rows, all, order);
    if (work > most) limit = Limit::kWork;
    if (!limit) {
      start_order(settings_.watch, order, work);
      const auto sets = best_sets(*rows, all, order);
      if (attempt(sets)) return true;
      // Kept columns' leftover effects can fill every top set, so retries without those columns.
      const auto holds_kept = [&](const Subset& set) { return !common(set, features).empty(); };
      if (std::ranges::all_of(sets, holds_kept) &&
          attempt(best_sets(*rows, without(all, kept), order)))
        return true;
      if (!stopped(settings_.watch)) order_ = order;
    }
    // Searches sets of kept columns too, except pairs, which the stepwise search tests itself.
    if (order > 2 && sweep_work(table, *rows, kept, order) <= most / 10)
      attempt(best_sets(*rows, kept, order));
  }
}

// The column pairs, triples and whole column set of each learned clause, unless too big for a term.
std::vector<Subset> InteractionProposer::clause_sets(const Regression& model) {
  require(candidates_.size() <= kMostClauseFeatures, "clauses take at most 2,000 features");
  const Table& table = coarse(3);
  const Extract local =
      extract(table, outcome_of(model).outcome(), first_features(candidates_.size()),
              rows_up_to(table.rows()), kMostSampledRows, settings_.seed);
  std::map<Subset, int> counts;
  for (const Proposal& proposal :
       propose_parents(local.table, rows_up_to(local.table.rows()), settings_.seed,
                       settings_.threads, settings_.watch)) {
    Subset whole{proposal.feature};
    for (const Literal& literal : proposal.context) whole.push_back(literal.feature);
    whole = gathered(candidates_, local.features_of(whole));
    if (whole.size() > 2 && whole.size() <= kHighestTermOrder) ++counts[whole];
    for (size_t size = 2; size <= std::min<size_t>(3, whole.size()) && whole.size() <= kMaxOrder;
         ++size) {
      for (const Subset& part : subsets_of(whole, size)) ++counts[part];
    }
  }
  const auto sets = filtered(keys_of(counts), [&](const Subset& set) { return narrow(set); });
  return highest_by(sets, [&](const Subset& set) { return counts[set]; }, kMostClauseSets);
}

}  // namespace fsee
