#include "fsee/network/reward.hpp"

#include <optional>

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"
#include "fsee/model/additive.hpp"
#include "fsee/network/constants.hpp"
#include "fsee/network/reward_proposals.hpp"
#include "fsee/terms/constants.hpp"

namespace fsee {
namespace {

using namespace network;
using terms::kExactError;

// Below this many terms, backward elimination refits every candidate after each drop.
constexpr size_t kManyTerms = 8;
// Each search also restarts without the terms of more columns than this, to escape a local optimum.
constexpr size_t kWideTerm = 4;

struct Candidate {
  Terms terms;
  AdditiveFit::Fit fit;
  double freedom = 0;
  double misfit = 0;   // minus the log-likelihood: Gaussian, or Bernoulli for 0/1 targets
  double penalty = 0;  // the extended BIC's complexity penalty, in nats

  double score() const { return misfit + penalty; }
};

class RewardSearch {
 public:
  RewardSearch(const Log& log, std::span<const double> rewards, Targets kind, SweepLimit limit,
               int threads, const Subset& barred)
      : log_(log),
        table_(log.table()),
        scorer_(table_, without(first_features(table_.features()), barred)),
        rewards_(rewards),
        rows_(static_cast<double>(log.steps())),
        limit_(limit),
        threads_(threads),
        kind_(kind),
        fits_(table_, AdditiveFit::Values::kAny),
        total_error_(fits_.fit({}, rewards_).squared_error) {}

  RewardSum run(const Terms& start) {
    if (total_error_ <= 0) return {.exact = true};
    Candidate best = improved(start);
    const auto restart_from = [&](const Terms& terms) {
      if (Candidate other = improved(terms); other.score() < best.score()) best = std::move(other);
    };
    // The start may be a local optimum.
    if (!exact(best) && !start.empty() && rows_ < kFewRows) restart_from({});
    // A wide term can memorise a few outliers, and then dropping any one column looks costly.
    const Terms narrow = filtered(best.terms, [](auto& term) { return term.size() <= kWideTerm; });
    if (narrow != best.terms) restart_from(narrow);
    return {best.terms, evidence(best), exact(best)};
  }

 private:
  Candidate improved(const Terms& start) {
    Candidate best = simplified(evaluate(start));
    while (!exact(best)) {
      Candidate next = simplified(extended(best));
      if (next.score() >= best.score() - kLeastGain) break;
      best = std::move(next);
    }
    return best;
  }

  bool exact(const Candidate& c) const { return c.fit.squared_error <= kExactError * total_error_; }

  Candidate evaluate(const Terms& terms) { return scored(terms, fits_.fit(terms, rewards_)); }

  // Scores n/2 ln(error) + parameters/2 ln n + a cost per column (extended BIC).
  Candidate scored(Terms terms, AdditiveFit::Fit fit) {
    checkpoint();
    Candidate c{std::move(terms), std::move(fit)};
    for (size_t i = 0; i < c.terms.size(); ++i)  // empty cells cost nothing
      c.freedom += added_parameters(c.terms, i, table_.arities()) * c.fit.filled[i];
    c.misfit =
        kind_ == Targets::kFlags
            ? log_loss(fits_.residuals(c.terms, c.fit, rewards_))
            : rows_ / 2 * std::log(std::max(c.fit.squared_error / total_error_, kExactError));
    c.penalty = c.freedom * std::log(rows_) / 2 + naming_cost(log_, columns_of(c.terms));
    for (const Subset& term : c.terms) c.penalty += kColumnNats * static_cast<double>(term.size());
    if (c.freedom > kMostParametersARow * rows_) c.penalty += kSaturatedNatsARow * rows_;
    return c;
  }

  // Minus the log-likelihood of 0/1 targets, with their fitted values as probabilities.
  double log_loss(const std::vector<double>& residuals) const {
    double loss = 0;
    for (size_t r = 0; r < residuals.size(); ++r) {
      const double missed = rewards_[r] == 1 ? residuals[r] : -residuals[r];
      loss -= std::log(std::clamp(1 - missed, 1 / rows_, 1.0));
    }
    return loss;
  }

  // The log-likelihood gain of `full` over `simple`, capped for rare rewards and unequal noise by a
  // sandwich estimate: (sum d^2)^2 / (2 sum d^2 e^2), with d the change in a row's fit and e its
  // residual in `full`. With `simple`'s residuals for e, twice that ratio is the effective number
  // of rows behind the gain, and too few give 0. One of p features matches n rare rewards by chance
  // about p / 2^n times, so a new feature then needs 2 ln p more rows.
  double robust_gain(const Candidate& simple, const Candidate& full,
                     const std::vector<double>& full_residuals) {
    const auto residuals = fits_.residuals(simple.terms, simple.fit, rewards_);
    double change = 0;
    double noise = 0;
    double spread = 0;
    for (size_t r = 0; r < residuals.size(); ++r) {
      const double moved = (residuals[r] - full_residuals[r]) * (residuals[r] - full_residuals[r]);
      change += moved;
      noise += moved * full_residuals[r] * full_residuals[r];
      spread += moved * residuals[r] * residuals[r];
    }
    const bool new_feature =
        naming_cost(log_, without(columns_of(full.terms), columns_of(simple.terms))) > 0;
    const double fewest_rows =
        kFewestChangedRows +
        (kind_ == Targets::kRareRewards && new_feature ? 2 * std::log(log_.observed()) : 0);
    if (change * change <= fewest_rows * spread) return 0;
    return std::min(simple.misfit - full.misfit, change * change / (2 * noise));
  }

  // Backward elimination: drops terms, and columns of terms, whose gain is below their penalty.
  Candidate simplified(Candidate current) {
    for (;;) {
      std::vector<std::pair<Candidate, Reduction>> simpler;
      const auto reductions = reductions_of(current.terms);
      auto fits = fits_.fit_reductions(current.terms, reductions, rewards_);
      for (size_t i = 0; i < fits.size(); ++i) {
        Candidate c = scored(reductions[i].applied(current.terms), std::move(fits[i]));
        if (c.penalty < current.penalty) simpler.emplace_back(std::move(c), reductions[i]);
      }
      std::ranges::stable_sort(simpler, {}, [](const auto& item) { return item.first.score(); });
      const auto residuals = fits_.residuals(current.terms, current.fit, rewards_);
      auto chosen = std::ranges::find_if(simpler, [&](const auto& item) {
        const Candidate& c = item.first;
        return c.score() <= current.score() ||
               robust_gain(c, current, residuals) < current.penalty - c.penalty;
      });
      if (chosen == simpler.end()) return current;
      const double before = current.score();
      current = std::move(chosen->first);
      // Among many terms, one drop seldom changes the gain of the rest. So the other reductions
      // that improved the score are tried in turn, to save refitting them all after each drop.
      for (++chosen; chosen != simpler.end(); ++chosen) {
        if (current.terms.size() < kManyTerms || chosen->first.score() > before) break;
        if (!std::ranges::binary_search(current.terms, chosen->second.term)) continue;
        Candidate next = evaluate(chosen->second.applied(current.terms));
        if (next.score() <= current.score()) current = std::move(next);
      }
      fits_.keep_only(current.terms);
    }
  }

  // Forward selection, which goes on for a few terms after the score stops improving: until a sum's
  // last term is found, the missing terms look like noise and hide the others.
  Candidate extended(Candidate current) {
    const auto growing_score = [](const Candidate& c) {
      return c.misfit + kGrowingPenaltyShare * c.penalty;
    };
    const int most_idle = rows_ < kFewRows ? kIdleTermsOnFewRows : kIdleTerms;
    double record = current.score();
    for (int idle = 0; idle < most_idle && !exact(current); ++idle) {
      std::optional<Candidate> best;
      const auto residuals = fits_.residuals(current.terms, current.fit, rewards_);
      for (const Subset& term :
           propose_terms(log_, scorer_, current.terms, residuals, limit_, threads_)) {
        Candidate next = evaluate(with(current.terms, term));
        if (growing_score(next) < growing_score(current) &&
            (!best || next.score() < best->score())) {
          best = std::move(next);
        }
      }
      if (!best) break;
      current = std::move(*best);
      fits_.keep_only(current.terms);
      if (current.score() < record) idle = -1;
      record = std::min(record, current.score());
    }
    return current;
  }

  std::vector<Link> evidence(const Candidate& best) {
    std::vector<Link> parents;
    for (const int feature : common(columns_of(best.terms), first_features(log_.features()))) {
      Terms terms;
      for (const Subset& term : best.terms) terms = with(terms, without(term, {feature}));
      const Candidate simple = evaluate(terms);
      const double statistic = 2 * (simple.misfit - best.misfit);
      const double freedom = std::max(1.0, best.freedom - simple.freedom);
      const Significance result{statistic, freedom, log_chi_squared_tail(statistic, freedom)};
      parents.push_back(Link::of({feature}, result, Test::kSumOfTerms));
      fits_.keep_only(best.terms);
    }
    return parents;
  }

  const Log& log_;
  const Table& table_;
  TermScorer scorer_;
  std::span<const double> rewards_;
  double rows_;
  SweepLimit limit_;
  int threads_;
  Targets kind_;
  AdditiveFit fits_;
  double total_error_;
};

}  // namespace

RewardSum find_reward_sum(const Log& log, std::span<const double> rewards,
                          const std::vector<Subset>& start, Targets kind, SweepLimit limit,
                          int threads, const Subset& barred) {
  Terms allowed;
  for (const Subset& term : start) allowed = with(allowed, without(term, barred));
  return RewardSearch(log, rewards, kind, limit, threads, barred).run(allowed);
}

}  // namespace fsee
