#include "fsee/rules/picking.hpp"

#include <cmath>
#include <functional>
#include <set>

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"
#include "fsee/rules/constants.hpp"
#include "fsee/rules/rule_regression.hpp"

namespace fsee {
namespace {

using namespace rules;

// The conjunction of `literals`, without any literal that rules out no further row.
RuleTerm simplified(const BitColumns& bits, Literals literals) {
  std::ranges::sort(literals);
  std::vector<RowSet> before{bits.all()};
  for (const size_t literal : literals) bits.intersect(before.emplace_back(before.back()), literal);
  RowSet after = bits.all();
  for (size_t i = literals.size(); i-- > 0;) {
    std::ranges::transform(before[i], after, before[i].begin(), std::bit_and());
    if (before[i] == before.back()) {
      literals.erase(literals.begin() + static_cast<std::ptrdiff_t>(i));
    } else {
      bits.intersect(after, literals[i]);
    }
  }
  return {std::move(literals), std::move(after)};
}

// The distinct candidate rules for each class's equation, ordered by source, then by |weight|.
std::vector<std::vector<RuleTerm>> candidates_of(const BitColumns& bits, size_t equations,
                                                 std::span<const WeightedClauses> sources) {
  std::vector<std::vector<RuleTerm>> candidates(equations);
  std::vector<std::set<Literals>> seen(equations);
  const size_t room = ceil_div(kMostCandidates, equations);
  for (const WeightedClauses& source : sources) {
    const auto size = [&](int c) { return std::abs(source.weights[c]); };
    for (const int c : highest_by(first_features(source.weights.size()), size)) {
      checkpoint();
      const size_t equation = equations == 1 ? 0 : source.classes[c];
      if (candidates[equation].size() >= room) continue;
      RuleTerm rule = simplified(bits, {source.clauses[c].begin(), source.clauses[c].end()});
      if (!rule.literals.empty() && seen[equation].insert(rule.literals).second)
        candidates[equation].push_back(std::move(rule));
    }
  }
  return candidates;
}

// Finds the best next rule for one equation.
class RuleSearch {
 public:
  RuleSearch(const BitColumns& bits, const RuleTest& test) : bits_(bits), test_(test) {}

  ScoredTerm best(std::span<const RuleTerm> candidates) const {
    const auto scores = mapped(candidates, [&](const RuleTerm& rule) {
      return net_gain(test_.rough(test_.sums(rule.rows)), rule.conditions());
    });
    ScoredTerm best = extended({{}, bits_.all()});
    for (const int c : shortlist(scores)) keep_better(best, scored(candidates[c]));
    for (int changes = 0; changes < kMostChanges && best.score > 0; ++changes) {
      ScoredTerm next = changed(best.term);
      if (next.score <= best.score) break;
      best = scored(simplified(bits_, next.term.literals));
    }
    const Literals& literals = best.term.literals;
    if (literals.size() == 1 && 2 * count_rows(best.term.rows) > count_rows(bits_.all())) {
      // Negating the literal gives the same model, with a rule that covers the minority of rows.
      const Literals opposite{
          static_cast<std::uint32_t>((literals[0] + bits_.features()) % (2 * bits_.features()))};
      best.term = {opposite, bits_.rows_with_all(opposite)};
    }
    return best;
  }

 private:
  static Subset shortlist(const std::vector<double>& scores) {
    Subset order = first_features(scores.size());
    const auto end = order.begin() + std::min<std::ptrdiff_t>(kShortlist, std::ssize(order));
    std::ranges::partial_sort(order, end, {}, [&](int i) { return std::pair(-scores[i], i); });
    return {order.begin(), end};
  }

  static void keep_better(ScoredTerm& best, ScoredTerm other) {
    if (other.score > best.score) best = std::move(other);
  }

  ScoredTerm scored(RuleTerm rule) const {
    const double score = net_gain(test_.exact(rule), rule.conditions());
    return {score, std::move(rule)};
  }

  // The best-scoring rule that adds one literal to `rule`.
  ScoredTerm extended(const RuleTerm& rule) const {
    const size_t features = bits_.features();
    const RuleTest::Sums all = test_.sums(rule.rows);
    std::vector<double> scores(2 * features);
    RowSet rows;
    for (size_t f = 0; f < features; ++f) {
      checkpoint();
      bits_.intersect(rows = rule.rows, f);
      const auto with = test_.sums(rows);
      scores[f] = test_.rough(with);
      scores[features + f] = test_.rough(
          {all.residual - with.residual, all.curvature - with.curvature, all.excess - with.excess});
      if (rule.literals.empty()) scores[features + f] = 0;  // equivalent to literal f alone
    }
    ScoredTerm best;
    for (const int literal : shortlist(scores)) {
      if (scores[literal] == 0) break;
      RuleTerm longer = rule;
      longer.literals.push_back(literal);
      bits_.intersect(longer.rows, literal);
      keep_better(best, scored(std::move(longer)));
    }
    return best;
  }

  // The best-scoring rule that drops, replaces or adds one literal of `rule`.
  ScoredTerm changed(const RuleTerm& rule) const {
    const auto searched = [&](const RuleTerm& from) {
      ScoredTerm found = extended(from);
      found.score -= kChangeCost;
      return found;
    };
    ScoredTerm best = searched(rule);
    for (size_t i = 0; i < rule.literals.size() && rule.literals.size() > 1; ++i) {
      Literals rest = rule.literals;
      rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(i));
      const RuleTerm shorter{rest, bits_.rows_with_all(rest)};
      keep_better(best, scored(shorter));
      keep_better(best, searched(shorter));
    }
    return best;
  }

  const BitColumns& bits_;
  const RuleTest& test_;
};

// Adds terms to a model one at a time. It is a lazy greedy search: a new term seldom raises other
// classes' gains, so only the leading equation is searched anew.
class Path {
 public:
  using Search = std::function<ScoredTerm(size_t equation, const RuleTest& test)>;

  // The path ends once `patience` terms in a row have gained less than `weak`.
  Path(RuleRegression start, Search search, double weak, size_t patience)
      : model_(std::move(start)),
        search_(std::move(search)),
        weak_(weak),
        patience_(patience),
        best_(model_.equations(), {INFINITY, {}}) {}

  const RuleRegression& model() const { return model_; }
  bool has_ended() const { return weak_run_ >= patience_; }

  void grow_to(size_t terms, size_t conditions) {
    // A dropped term may be picked again, so the number of additions is limited too.
    while (!has_ended() && model_.size() < terms && added_ < 2 * terms) {
      const double gain = model_.conditions() < conditions ? add_one() : 0;
      weak_run_ = gain <= 0 ? patience_ : gain < weak_ ? weak_run_ + 1 : 0;
    }
  }

 private:
  double add_one() {
    std::vector<bool> fresh(best_.size());
    while (true) {
      const auto leader = std::ranges::max_element(best_, {}, &ScoredTerm::score);
      const size_t e = leader - best_.begin();
      if (leader->score <= 0) return 0;
      if (fresh[e]) {
        ++added_;
        latest_.emplace(e, model_.add(e, leader->term));
        return leader->score;
      }
      if (!latest_ || latest_->first != e) latest_.emplace(e, model_.fit(e));
      *leader = search_(e, latest_->second);
      fresh[e] = true;
    }
  }

  RuleRegression model_;
  Search search_;
  double weak_;
  size_t patience_;
  std::vector<ScoredTerm> best_;
  std::optional<std::pair<size_t, RuleTest>> latest_;  // the last equation fitted, with its test
  size_t added_ = 0, weak_run_ = 0;
};

}  // namespace

std::vector<Scorecard> pick_rules(const Samples& samples, const Examples& examples,
                                  std::span<const WeightedClauses> sources,
                                  std::span<const LineColumn> columns,
                                  const PickSettings& settings) {
  examples.require_rows(samples.size());
  require(!settings.sizes.empty(), "no size was asked for");
  for (const auto& source : sources)
    require_clauses(source, samples.features(), examples.outcome.classes);
  WeightedRows sample = sample_rows(examples, kFittedRows, settings.seed);
  for (double& weight : sample.weights) weight *= settings.spreads ? kSpreadRows : 1;
  const BitColumns bits(samples, sample.rows);
  const RuleTerm intercept{{}, bits.all()};
  const RuleRegression empty(examples, sample, intercept,
                             settings.spreads ? kSpreadRidge * sum_of(sample.weights) : 0);
  const auto candidates = candidates_of(bits, empty.equations(), sources);
  const LineSearch lines(columns, sample.rows);

  const auto any_term = [&](size_t equation, const RuleTest& test) {
    ScoredTerm rule = RuleSearch(bits, test).best(candidates[equation]);
    ScoredTerm line = lines.best(test, true);
    return line.score > rule.score ? line : rule;
  };
  const auto by_chance = [](size_t tried) { return 2 * std::log(1 + static_cast<double>(tried)); };
  const size_t patience =
      settings.is_short && !settings.spreads ? kMostWeakTerms * empty.equations() : SIZE_MAX;
  const size_t conditions =
      settings.is_short
          ? std::min(kReadable + kReadableAClass * (empty.equations() - 1), kMostReadable)
          : SIZE_MAX / 2;
  std::optional<Path> path(std::in_place, empty, any_term, by_chance(bits.features()), patience);

  // A first step can hide a contrast of lines, so a second path takes lines alone while they gain.
  Path straight(
      empty, [&](size_t, const RuleTest& test) { return lines.best(test, false); },
      by_chance(lines.columns()), 1);
  bool is_contest = true;

  std::vector<Scorecard> cards;
  for (const size_t size : settings.sizes) {
    const auto grown = [&](Path& each) {
      each.grow_to(size + kRulesAhead, conditions + kRulesAhead);
      RuleRegression trimmed = each.model();
      trimmed.trim(size, conditions);
      return trimmed;
    };
    if (is_contest) {
      straight.grow_to(size + kRulesAhead, conditions);
      const size_t reached = straight.model().size();
      if (straight.has_ended() && reached <= size) {  // the better at that size goes on
        is_contest = false;
        path->grow_to(reached, conditions);
        if (straight.model().penalised_deviance() < path->model().penalised_deviance())
          path.emplace(straight.model(), any_term, by_chance(bits.features()), patience);
      }
    }
    RuleRegression best = grown(*path);
    if (is_contest) {
      RuleRegression other = grown(straight);
      if (other.penalised_deviance() < best.penalised_deviance()) best = std::move(other);
    }
    cards.push_back(best.scorecard());
    if (!is_contest && path->has_ended() && path->model().size() <= size) break;
  }
  return cards;
}

}  // namespace fsee
