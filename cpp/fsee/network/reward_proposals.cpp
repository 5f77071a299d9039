#include "fsee/network/reward_proposals.hpp"

#include <numeric>
#include <set>

#include "fsee/base/indexing.hpp"
#include "fsee/base/random.hpp"
#include "fsee/network/constants.hpp"

namespace fsee {
namespace {

using namespace network;

// Rounds residuals to bits, set with a chance linear in the residual, so tests see only its mean.
Partition by_random_sign(std::span<const double> residuals, double deviation) {
  Random random(residuals.size());
  std::vector<Code> signs(residuals.size());
  for (size_t r = 0; r < signs.size(); ++r)
    signs[r] = static_cast<Code>(residuals[r] > (random.uniform() - 0.5) * kSignWidth * deviation);
  return Partition({signs, 2});
}

class TermProposer {
 public:
  TermProposer(const Log& log, const Subset& columns, const Terms& terms,
               std::span<const double> residuals, SweepLimit limit, int threads)
      : log_(log),
        table_(log.table()),
        columns_(columns),
        terms_(terms),
        used_(columns_of(terms)),
        residuals_(residuals),
        rows_(static_cast<double>(residuals.size())),
        variance_(std::inner_product(residuals.begin(), residuals.end(), residuals.begin(), 0.0) /
                  rows_),
        by_sign_(by_random_sign(residuals, std::sqrt(variance_))),
        limit_(limit),
        threads_(threads) {}

  Terms run() {
    for (const Subset& term : terms_) extend(term, 1);
    extend({}, 1);
    extend({}, 2);
    // Larger interactions are searched only when smaller ones offer nothing convincing: a net gain
    // of 2 ln(rows * columns), which chance hardly reaches.
    const double convincing = -2 * std::log(rows_ * static_cast<double>(table_.features()));
    for (int order = 3; order <= kMostTermColumns && std::ldexp(kFewestTermRows, order) < rows_;
         ++order) {
      if ((!best_.empty() && best_.begin()->first < convincing) || !extend({}, order)) break;
    }
    return mapped(best_, [](const auto& entry) { return entry.second; });
  }

 private:
  struct Explained {
    double squared_error = 0;  // the fall in squared error from fitting the term's table
    double cells = 0;          // the number of the term's cells that hold rows
  };

  // Scores `base` joined with `order` more columns: every such set while that is cheap, and else
  // those that pass a quick screen. Returns whether the budget allowed any.
  bool extend(const Subset& base, int order) {
    if (order > limit_.order) return false;
    const Subset others = without(columns_, base);
    std::vector<Subset> extras;
    if (order <= 2 && choose(others.size(), order) * rows_ <= kUnscreenedWork * order) {
      extras = subsets_of(others, order);
    } else {
      const Partition given = by_sign_.given(table_, base);
      if (order > 2 && sweep_work(table_, given, others, order) > limit_.work) return false;
      for (auto& [loss, extra] :
           screen(table_, given, others, {.order = order, .threads = threads_}))
        extras.push_back(std::move(extra));
    }
    const double cells = explained_by(base).cells;
    for (const Subset& extra : extras) consider(joined(base, extra), cells);
    return !extras.empty();
  }

  void consider(const Subset& term, double cells_before) {
    if (std::ssize(term) > kMostTermColumns || cell_count(term, table_.arities()) > kMostTermCells)
      return;
    const size_t wanted = rows_ < kFewRows ? kProposedTermsOnFewRows : kProposedTerms;
    const auto [explained, cells] = explained_by(term);
    const double gain = explained / variance_ / 2;
    if (best_.size() == wanted && -gain >= best_.rbegin()->first) return;
    if (with(terms_, term) == terms_) return;
    const double cost = std::max(0.0, cells - cells_before) +
                        naming_cost(log_, without(term, used_)) * kProposalNamingShare;
    best_.emplace(cost - gain, term);
    if (best_.size() > wanted) best_.erase(std::prev(best_.end()));
  }

  Explained explained_by(const Subset& term) {
    cells_.assign(residuals_.size(), 0);
    for (const int feature : term) {
      const auto column = table_.column(feature);
      const auto arity = static_cast<Code>(table_.arity(feature));
      for (size_t r = 0; r < residuals_.size(); ++r) cells_[r] = cells_[r] * arity + column[r];
    }
    totals_.assign(static_cast<size_t>(cell_count(term, table_.arities())), {});
    for (size_t r = 0; r < residuals_.size(); ++r) {
      totals_[cells_[r]].first += residuals_[r];
      ++totals_[cells_[r]].second;
    }
    Explained result;
    for (const auto& [sum, count] : totals_) {
      if (count == 0) continue;
      result.squared_error += sum * sum / count;
      ++result.cells;
    }
    return result;
  }

  const Log& log_;
  const Table& table_;
  const Subset& columns_;
  const Terms& terms_;
  Subset used_;
  std::span<const double> residuals_;
  double rows_, variance_;
  Partition by_sign_;
  SweepLimit limit_;
  int threads_;
  std::set<std::pair<double, Subset>> best_;  // the best terms so far, by cost minus gain
  std::vector<Code> cells_;
  std::vector<std::pair<double, double>> totals_;
};

}  // namespace

Terms with(Terms terms, const Subset& term) {
  if (term.empty() || std::ranges::any_of(terms, [&](auto& t) { return within(term, t); })) {
    return terms;
  }
  std::erase_if(terms, [&](const Subset& t) { return within(t, term); });
  terms.insert(std::ranges::lower_bound(terms, term), term);
  return terms;
}

double naming_cost(const Log& log, const Subset& columns) {
  const auto features = std::ranges::count_if(columns, [&](int c) { return c < log.observed(); });
  return static_cast<double>(features) * (std::log(log.observed()) + kNamingNats);
}

Terms propose_terms(const Log& log, const Subset& columns, const Terms& terms,
                    std::span<const double> residuals, SweepLimit limit, int threads) {
  return TermProposer(log, columns, terms, residuals, limit, threads).run();
}

}  // namespace fsee
