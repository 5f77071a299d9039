#include "fsee/network/reward_proposals.hpp"

#include <numeric>
#include <set>

#include "fsee/base/indexing.hpp"
#include "fsee/base/random.hpp"
#include "fsee/count/sweep.hpp"
#include "fsee/network/constants.hpp"

namespace fsee {
namespace {

using namespace network;

// Bits whose chance of being set is linear in the error, so that a sweep sees its mean alone.
Partition by_random_sign(std::span<const double> errors, double deviation) {
  Random random(errors.size());
  std::vector<Code> signs;
  signs.reserve(errors.size());
  for (const double error : errors) {
    signs.push_back(static_cast<Code>(error > (random.uniform() - 0.5) * kSignWidth * deviation));
  }
  return Partition({signs, 2});
}

class TermProposer {
 public:
  TermProposer(const Log& log, const Subset& columns, const Terms& terms,
               std::span<const double> errors, SweepLimit limit, int threads)
      : log_(log),
        table_(log.table()),
        columns_(columns),
        terms_(terms),
        used_(columns_of(terms)),
        errors_(errors),
        rows_(static_cast<double>(errors.size())),
        variance_(std::inner_product(errors.begin(), errors.end(), errors.begin(), 0.0) / rows_),
        by_sign_(by_random_sign(errors, std::sqrt(variance_))),
        limit_(limit),
        threads_(threads) {}

  Terms run() {
    for (const Subset& term : terms_) extend(term, 1);
    extend({}, 1);
    extend({}, 2);
    // Higher orders are swept only when the lower ones offer nothing convincing: a net gain of
    // 2 ln(rows * columns), which chance hardly reaches.
    const double convincing = -2 * std::log(rows_ * static_cast<double>(table_.features()));
    for (int order = 3; order <= kMostTermColumns && std::ldexp(kFewestTermRows, order) < rows_;
         ++order) {
      if ((!best_.empty() && best_.begin()->first < convincing) || !extend({}, order)) break;
    }
    Terms terms;
    for (const auto& entry : best_) terms.push_back(entry.second);
    return terms;
  }

 private:
  struct Explained {
    double squared_error = 0;  // that one table removes
    double cells = 0;          // that hold rows
  };

  // Considers `base` with `order` more columns: all of them while rows are few and each one counts,
  // else those that a sweep screens. Returns whether there were any within the budget.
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
    cells_.assign(errors_.size(), 0);
    for (const int feature : term) {
      const auto column = table_.column(feature);
      const auto arity = static_cast<Code>(table_.arity(feature));
      for (size_t r = 0; r < errors_.size(); ++r) cells_[r] = cells_[r] * arity + column[r];
    }
    totals_.assign(static_cast<size_t>(cell_count(term, table_.arities())), {});
    for (size_t r = 0; r < errors_.size(); ++r) {
      totals_[cells_[r]].first += errors_[r];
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
  std::span<const double> errors_;
  double rows_, variance_;
  Partition by_sign_;
  SweepLimit limit_;
  int threads_;
  std::set<std::pair<double, Subset>> best_;  // by cost less gain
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

Subset columns_of(const Terms& terms) {
  Subset all;
  for (const Subset& term : terms) all.insert(all.end(), term.begin(), term.end());
  std::ranges::sort(all);
  all.erase(std::ranges::unique(all).begin(), all.end());
  return all;
}

double naming_cost(const Log& log, const Subset& columns) {
  const auto features = std::ranges::count_if(columns, [&](int c) { return c < log.observed(); });
  return static_cast<double>(features) * (std::log(log.observed()) + kNamingNats);
}

Terms propose_terms(const Log& log, const Subset& columns, const Terms& terms,
                    std::span<const double> errors, SweepLimit limit, int threads) {
  return TermProposer(log, columns, terms, errors, limit, threads).run();
}

}  // namespace fsee
