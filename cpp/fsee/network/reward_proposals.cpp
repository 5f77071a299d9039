#include "fsee/network/reward_proposals.hpp"

#include <numeric>
#include <set>

#include "fsee/base/indexing.hpp"
#include "fsee/base/random.hpp"
#include "fsee/network/constants.hpp"

namespace fsee {
namespace {

using namespace network;

// Rounds residuals to bits, 1 with a probability linear in the residual, so G tests compare means.
Partition by_random_sign(std::span<const double> residuals, double deviation) {
  Random random(residuals.size());
  std::vector<Code> signs(residuals.size());
  for (size_t r = 0; r < signs.size(); ++r)
    signs[r] = static_cast<Code>(residuals[r] > (random.uniform() - 0.5) * kSignWidth * deviation);
  return Partition({signs, 2});
}

class TermProposer {
 public:
  TermProposer(const Log& log, TermScorer& scorer, const Terms& terms,
               std::span<const double> residuals, SweepLimit limit, int threads)
      : log_(log),
        table_(log.table()),
        scorer_(scorer),
        columns_(sorted(scorer.columns())),
        terms_(terms),
        used_(columns_of(terms)),
        rows_(static_cast<double>(residuals.size())),
        variance_(std::inner_product(residuals.begin(), residuals.end(), residuals.begin(), 0.0) /
                  rows_),
        by_sign_(by_random_sign(residuals, std::sqrt(variance_))),
        limit_(limit),
        threads_(threads) {
    scorer.start(residuals);
  }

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
  using Explained = TermScorer::Explained;

  // Scores `base` joined with `order` more columns: every such set while that is cheap, and else
  // those that pass a quick screen. Returns whether the budget allowed any.
  bool extend(const Subset& base, int order) {
    if (order > limit_.order) return false;
    const Subset others = without(columns_, base);
    const double cells = scorer_.explained_by(base).cells;
    if (order <= 2 && choose(others.size(), order) * rows_ <= kUnscreenedWork * order) {
      const auto& columns = scorer_.columns();
      if (order == 1) consider_extensions(base, columns.size(), cells);
      for (size_t c = 1; order == 2 && c < columns.size(); ++c)
        consider_extensions(joined(base, {columns[c]}), c, cells);
      return std::ssize(others) >= order;
    }
    const Partition given = by_sign_.given(table_, base);
    if (order > 2 && sweep_work(table_, given, others, order) > limit_.work) return false;
    const auto passed = screen(table_, given, others, {.order = order, .threads = threads_});
    for (const auto& [loss, extra] : passed) {
      const Subset term = joined(base, extra);
      if (std::ssize(term) <= kMostTermColumns &&
          cell_count(term, table_.arities()) <= kMostTermCells)
        consider(base, extra, scorer_.explained_by(term), cells);
    }
    return !passed.empty();
  }

  // Scores `base` plus each of the scorer's first `count` columns, within the limits on term size.
  void consider_extensions(const Subset& base, size_t count, double cells_before) {
    if (std::ssize(base) >= kMostTermColumns) return;
    const auto& columns = scorer_.columns();
    const double cells = cell_count(base, table_.arities());
    while (count > 0 && cells * table_.arity(columns[count - 1]) > kMostTermCells) --count;
    const auto explained = scorer_.extensions(base, count);
    Subset extra(1);
    for (size_t c = 0; c < count; ++c) {
      extra[0] = columns[c];
      if (!contains(base, columns[c])) consider(base, extra, explained[c], cells_before);
    }
  }

  void consider(const Subset& base, const Subset& extra, Explained explained, double cells_before) {
    const size_t wanted = rows_ < kFewRows ? kProposedTermsOnFewRows : kProposedTerms;
    // Rounded to a float, so that equivalent terms tie whatever the order of summation.
    const double gain = static_cast<float>(explained.squared_error / variance_ / 2);
    double cost = std::max(0.0, explained.cells - cells_before);
    if (best_.size() == wanted && cost - gain > best_.rbegin()->first) return;
    const Subset term = joined(base, extra);
    if (std::ranges::any_of(terms_, [&](const Subset& t) { return within(term, t); })) return;
    cost += naming_cost(log_, without(term, used_)) * kProposalNamingShare;
    best_.emplace(cost - gain, term);
    if (best_.size() > wanted) best_.erase(std::prev(best_.end()));
  }

  const Log& log_;
  const Table& table_;
  TermScorer& scorer_;
  Subset columns_;
  const Terms& terms_;
  Subset used_;
  double rows_, variance_;
  Partition by_sign_;
  SweepLimit limit_;
  int threads_;
  std::set<std::pair<double, Subset>> best_;  // the best terms so far, by cost minus gain
};

}  // namespace

double naming_cost(const Log& log, const Subset& columns) {
  const auto features = std::ranges::count_if(columns, [&](int c) { return c < log.observed(); });
  return static_cast<double>(features) * (std::log(log.observed()) + kNamingNats);
}

Terms propose_terms(const Log& log, TermScorer& scorer, const Terms& terms,
                    std::span<const double> residuals, SweepLimit limit, int threads) {
  return TermProposer(log, scorer, terms, residuals, limit, threads).run();
}

}  // namespace fsee
