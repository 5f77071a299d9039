#include "fsee/structure/reward.hpp"

#include <optional>
#include <set>

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"
#include "fsee/base/random.hpp"
#include "fsee/stats/additive.hpp"
#include "fsee/stats/levels.hpp"

namespace fsee {
namespace {

using Terms = AdditiveFit::Terms;

constexpr double kMostCells = 4096;  // of a term
constexpr size_t kMostColumns = 8;   // of a term
constexpr double kFewRows = 1000;    // below this, searching harder is cheap and pays
constexpr double kExact = 1e-9;      // of the total squared error

// Adds a term in place of those that lie within it.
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
  for (const Subset& term : terms) all = joined(all, term);
  return all;
}

struct Candidate {
  Terms terms;
  AdditiveFit::Fit fit;
  double freedom = 0;
  double misfit = 0;   // minus the Gaussian log-likelihood
  double penalty = 0;  // in nats too

  double score() const { return misfit + penalty; }
};

class RewardSearch {
 public:
  RewardSearch(const Log& log, double work, int threads)
      : log_(log),
        table_(log.table()),
        rewards_(log.total_rewards()),
        rows_(static_cast<double>(log.steps())),
        work_(work),
        threads_(threads),
        rare_(reward_is_rare(log)),
        fits_(table_),
        total_error_(fits_.fit({}, rewards_).squared_error) {}

  RewardSum run(const Terms& start) {
    if (total_error_ <= 0) return {.exact = true};
    Candidate best = improved(start);
    if (!exact(best) && !start.empty() && rows_ < kFewRows) {  // an early guess can be a trap
      Candidate afresh = improved({});
      if (afresh.score() < best.score()) best = std::move(afresh);
    }
    return {best.terms, evidence(best), exact(best)};
  }

 private:
  Candidate improved(const Terms& start) {
    Candidate best = simplified(evaluate(start));
    while (!exact(best)) {
      Candidate next = simplified(extended(best));
      if (next.score() >= best.score() - 1e-6) break;
      best = std::move(next);
    }
    return best;
  }

  bool exact(const Candidate& c) const { return c.fit.squared_error <= kExact * total_error_; }

  // Terms share their lower-order parts, and empty cells cost nothing.
  double freedom(const Terms& terms, const AdditiveFit::Fit& fit) const {
    std::set<Subset> parts;
    double total = 0;
    for (size_t i = 0; i < terms.size(); ++i) {
      double added = 0;
      for (size_t size = 1; size <= terms[i].size(); ++size) {
        for (const Subset& part : subsets_of(terms[i], size)) {
          double values = 1;
          for (const int column : part) values *= table_.arity(column) - 1;
          if (parts.insert(part).second) added += values;
        }
      }
      const auto empty = static_cast<double>(std::ranges::count(fit.values[i], 0.0));
      total += added * (1 - empty / static_cast<double>(fit.values[i].size()));
    }
    return total;
  }

  double naming_cost(const Subset& columns) const {
    const auto features =
        std::ranges::count_if(columns, [&](int c) { return c < log_.features(); });
    return static_cast<double>(features) * (std::log(log_.features()) + 2);
  }

  Candidate evaluate(const Terms& terms) {
    checkpoint();
    Candidate c{terms, fits_.fit(terms, rewards_)};
    c.freedom = freedom(terms, c.fit);
    c.misfit = rows_ / 2 * std::log(std::max(c.fit.squared_error / total_error_, kExact));
    c.penalty = c.freedom * std::log(rows_) / 2 + naming_cost(columns_of(terms));
    for (const Subset& term : terms) c.penalty += static_cast<double>(term.size());
    if (c.freedom > 0.6 * rows_) c.penalty += 20 * rows_;  // an exact fit would prove nothing
    return c;
  }

  // The Gaussian likelihood is fooled by rare rewards and by noise that is larger in some cells.
  // So the gain is capped by one that uses the errors of the rows that changed, and needs several.
  double trusted_gain(const Candidate& simple, const Candidate& full,
                      const std::vector<double>& full_errors) {
    const auto errors = fits_.residuals(simple.terms, simple.fit, rewards_);
    double change = 0;
    double noise = 0;
    double spread = 0;
    for (size_t r = 0; r < errors.size(); ++r) {
      const double moved = (errors[r] - full_errors[r]) * (errors[r] - full_errors[r]);
      change += moved;
      noise += moved * full_errors[r] * full_errors[r];
      spread += moved * errors[r] * errors[r];
    }
    const double newcomer = naming_cost(without(columns_of(full.terms), columns_of(simple.terms)));
    const double fewest_rows = rare_ && newcomer > 0 ? 2 * std::log(log_.features()) + 3 : 3;
    if (change * change <= fewest_rows * spread) return 0;
    return std::min(simple.misfit - full.misfit, change * change / (2 * noise));
  }

  // Drops terms, and columns from terms, while they do not pay for themselves.
  Candidate simplified(Candidate current) {
    for (;;) {
      std::vector<Candidate> simpler;
      for (const Subset& term : current.terms) {
        Terms rest = current.terms;
        std::erase(rest, term);
        simpler.push_back(evaluate(rest));
        if (term.size() == 1) continue;
        Terms split = rest;
        for (const int column : term) {
          simpler.push_back(evaluate(with(rest, without(term, {column}))));
          split = with(split, without(term, {column}));
        }
        simpler.push_back(evaluate(split));
      }
      std::erase_if(simpler, [&](const Candidate& c) { return c.penalty >= current.penalty; });
      std::ranges::stable_sort(simpler, {}, &Candidate::score);
      const auto errors = fits_.residuals(current.terms, current.fit, rewards_);
      const auto chosen = std::ranges::find_if(simpler, [&](const Candidate& c) {
        return c.score() <= current.score() ||
               trusted_gain(c, current, errors) < current.penalty - c.penalty;
      });
      if (chosen == simpler.end()) return current;
      current = std::move(*chosen);
      fits_.keep_only(current.terms);
    }
  }

  // Adds terms, and goes on for a while after they stop paying: until the last term of a sum is
  // found, the missing ones look like noise and hide the others.
  Candidate extended(Candidate current) {
    constexpr int kPatience = 6;
    constexpr double kLeniency = 0.3;
    const auto lenient = [](const Candidate& c) { return c.misfit + kLeniency * c.penalty; };
    const int patience = rows_ < kFewRows ? kPatience : 2;
    double record = current.score();
    for (int idle = 0; idle < patience && !exact(current); ++idle) {
      std::optional<Candidate> best;
      for (const Subset& term : proposals(current)) {
        Candidate next = evaluate(with(current.terms, term));
        if (lenient(next) < lenient(current) && (!best || next.score() < best->score())) {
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

  // The few terms that best fit the errors by themselves.
  Terms proposals(const Candidate& current) {
    const auto errors = fits_.residuals(current.terms, current.fit, rewards_);
    const double variance = current.fit.squared_error / rows_;
    const auto signs = random_signs(errors, std::sqrt(variance));
    const Partition by_sign({signs, 2});
    const Subset used = columns_of(current.terms);

    std::set<std::pair<double, Subset>> best;
    const size_t wanted = rows_ < kFewRows ? 8 : 4;
    const auto consider = [&](const Subset& term, double cells_before) {
      if (term.size() > kMostColumns || cell_count(term, table_.arities()) > kMostCells) return;
      const auto [explained, cells] = explained_by(term, errors);
      const double gain = explained / variance / 2;
      if (best.size() == wanted && -gain >= best.rbegin()->first) return;
      if (with(current.terms, term) == current.terms) return;
      const double cost =
          std::max(0.0, cells - cells_before) + naming_cost(without(term, used)) / 4;
      best.emplace(cost - gain, term);
      if (best.size() > wanted) best.erase(std::prev(best.end()));
    };
    const auto extend = [&](const Subset& base, int order) {
      const Subset others = without(first_features(table_.features()), base);
      constexpr double kDirectWork = 1e7;
      const bool direct =
          order <= 2 && choose(others.size(), order) * rows_ <= kDirectWork / 2 * order;
      std::vector<Subset> extras;
      if (direct) {
        extras = subsets_of(others, order);
      } else {
        const Partition given = by_sign.given(table_, base);
        if (order > 2 && sweep_work(table_, given, others, order) > work_) return false;
        extras = screen(table_, given, others, {.order = order, .threads = threads_});
      }
      const double cells = explained_by(base, errors).second;
      for (const Subset& extra : extras) consider(joined(base, extra), cells);
      return !extras.empty();
    };
    for (const Subset& term : current.terms) extend(term, 1);
    extend({}, 1);
    extend({}, 2);
    // Higher orders are swept only when the lower ones offer nothing convincing.
    const double convincing = -2 * std::log(rows_ * static_cast<double>(table_.features()));
    for (int order = 3; std::ldexp(4, order) < rows_ && order <= static_cast<int>(kMostColumns);
         ++order) {
      if ((!best.empty() && best.begin()->first < convincing) || !extend({}, order)) break;
    }
    Terms terms;
    for (const auto& entry : best) terms.push_back(entry.second);
    return terms;
  }

  // The squared error that one table removes, and its occupied cells.
  std::pair<double, double> explained_by(const Subset& term, const std::vector<double>& errors) {
    cells_.assign(errors.size(), 0);
    for (const int feature : term) {
      const auto column = table_.column(feature);
      const auto arity = static_cast<Code>(table_.arity(feature));
      for (size_t r = 0; r < errors.size(); ++r) cells_[r] = cells_[r] * arity + column[r];
    }
    totals_.assign(static_cast<size_t>(cell_count(term, table_.arities())), {});
    for (size_t r = 0; r < errors.size(); ++r) {
      totals_[cells_[r]].first += errors[r];
      ++totals_[cells_[r]].second;
    }
    std::pair<double, double> result;
    for (const auto& [sum, count] : totals_) {
      result.first += count > 0 ? sum * sum / count : 0;
      result.second += count > 0 ? 1 : 0;
    }
    return result;
  }

  // Bits whose chance of being set is linear in the error, so that a sweep sees its mean alone.
  static std::vector<Code> random_signs(const std::vector<double>& errors, double deviation) {
    Random random(errors.size());
    std::vector<Code> signs;
    signs.reserve(errors.size());
    for (const double error : errors) {
      signs.push_back(static_cast<Code>(error > (random.uniform() - 0.5) * 3 * deviation));
    }
    return signs;
  }

  std::vector<Parent> evidence(const Candidate& best) {
    std::vector<Parent> parents;
    for (const int feature : common(columns_of(best.terms), first_features(log_.features()))) {
      Terms terms;
      for (const Subset& term : best.terms) terms = with(terms, without(term, {feature}));
      const Candidate simple = evaluate(terms);
      const double statistic = 2 * (simple.misfit - best.misfit);
      const double freedom = std::max(1.0, best.freedom - simple.freedom);
      parents.push_back({feature, {statistic, freedom, log_chi_squared_tail(statistic, freedom)}});
      fits_.keep_only(best.terms);
    }
    return parents;
  }

  const Log& log_;
  const Table& table_;
  std::span<const double> rewards_;
  double rows_, work_;
  int threads_;
  bool rare_;
  AdditiveFit fits_;
  double total_error_;
  std::vector<Code> cells_;
  std::vector<std::pair<double, double>> totals_;
};

}  // namespace

bool reward_is_rare(const Log& log) {
  constexpr int kLevels = 32;
  const Levels levels = levels_of(log.total_rewards(), kLevels);
  const Partition rows = Partition(levels.outcome()).refined(log.table(), {log.action_column()});
  double usual = 0;
  for (size_t c = 0; c < rows.cells().size(); ++c) {
    Row largest = 0;
    for (Row g = rows.first_group(c); g < rows.cells()[c].end; ++g) {
      largest = std::max(largest, rows.group_size(g));
    }
    usual += largest;
  }
  return usual >= 0.8 * static_cast<double>(log.steps());
}

RewardSum find_reward_sum(const Log& log, const std::vector<Subset>& start, double work,
                          int threads) {
  return RewardSearch(log, work, threads).run(start);
}

}  // namespace fsee
