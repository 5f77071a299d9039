#include "fsee/rules/picking.hpp"

#include <cmath>
#include <set>

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"
#include "fsee/rules/constants.hpp"
#include "fsee/rules/rule_regression.hpp"

namespace fsee {
namespace {

using namespace rules;

struct Scored {
  double score = -INFINITY;
  Conjunction rule;
};

// The conjunction of `literals`, without any literal that rules out no further row.
Conjunction simplified(const BitColumns& bits, Literals literals) {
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
std::vector<std::vector<Conjunction>> candidates_of(const BitColumns& bits, size_t equations,
                                                    std::span<const WeightedClauses> sources) {
  std::vector<std::vector<Conjunction>> candidates(equations);
  std::vector<std::set<Literals>> seen(equations);
  const size_t room = ceil_div(kMostCandidates, equations);
  for (const WeightedClauses& source : sources) {
    const auto size = [&](int c) { return std::abs(source.weights[c]); };
    for (const int c : highest_by(first_features(source.weights.size()), size)) {
      checkpoint();
      const size_t equation = equations == 1 ? 0 : source.classes[c];
      if (candidates[equation].size() >= room) continue;
      Conjunction rule = simplified(bits, {source.clauses[c].begin(), source.clauses[c].end()});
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

  Scored best(std::span<const Conjunction> candidates) const {
    const auto scores = mapped(candidates, [&](const Conjunction& rule) {
      return net_gain(test_.rough(test_.sums(rule.rows)), rule.literals);
    });
    Scored best = extended({{}, bits_.all()});
    for (const int c : shortlist(scores)) keep_better(best, scored(candidates[c]));
    for (int changes = 0; changes < kMostChanges && best.score > 0; ++changes) {
      Scored next = changed(best.rule);
      if (next.score <= best.score) break;
      best = scored(simplified(bits_, next.rule.literals));
    }
    const Literals& literals = best.rule.literals;
    if (literals.size() == 1 && 2 * count_rows(best.rule.rows) > count_rows(bits_.all())) {
      // Negating the literal gives the same model, with a rule that covers the minority of rows.
      const Literals opposite{
          static_cast<std::uint32_t>((literals[0] + bits_.features()) % (2 * bits_.features()))};
      best.rule = {opposite, bits_.rows_with_all(opposite)};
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

  static void keep_better(Scored& best, Scored other) {
    if (other.score > best.score) best = std::move(other);
  }

  Scored scored(Conjunction rule) const {
    const double score = net_gain(test_.exact(rule.rows), rule.literals);
    return {score, std::move(rule)};
  }

  // The best-scoring rule that adds one literal to `rule`.
  Scored extended(const Conjunction& rule) const {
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
    Scored best;
    for (const int literal : shortlist(scores)) {
      if (scores[literal] == 0) break;
      Conjunction longer = rule;
      longer.literals.push_back(literal);
      bits_.intersect(longer.rows, literal);
      keep_better(best, scored(std::move(longer)));
    }
    return best;
  }

  // The best-scoring rule that drops, replaces or adds one literal of `rule`.
  Scored changed(const Conjunction& rule) const {
    const auto searched = [&](const Conjunction& from) {
      Scored found = extended(from);
      found.score -= kChangeCost;
      return found;
    };
    Scored best = searched(rule);
    for (size_t i = 0; i < rule.literals.size() && rule.literals.size() > 1; ++i) {
      Literals rest = rule.literals;
      rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(i));
      const Conjunction shorter{rest, bits_.rows_with_all(rest)};
      keep_better(best, scored(shorter));
      keep_better(best, searched(shorter));
    }
    return best;
  }

  const BitColumns& bits_;
  const RuleTest& test_;
};

}  // namespace

std::vector<Scorecard> pick_rules(const Samples& samples, const Examples& examples,
                                  std::span<const WeightedClauses> sources,
                                  std::span<const size_t> sizes, std::uint64_t seed) {
  examples.require_rows(samples.size());
  for (const auto& source : sources)
    require_clauses(source, samples.features(), examples.outcome.classes);
  const WeightedRows sample = sample_rows(examples, kFittedRows, seed);
  const BitColumns bits(samples, sample.rows);
  RuleRegression model(examples, sample, bits.all());
  const auto candidates = candidates_of(bits, model.equations(), sources);

  // Lazy greedy: a new rule seldom raises other classes' gains, so only the leader is re-searched.
  std::vector<Scored> best(model.equations(), {INFINITY, {}});
  std::vector<bool> fresh(model.equations());
  const auto add_one = [&] {
    while (true) {
      const auto leader = std::ranges::max_element(best, {}, &Scored::score);
      const size_t e = leader - best.begin();
      if (leader->score <= 0) return false;
      if (fresh[e]) {
        model.add(e, leader->rule);
        fresh.assign(fresh.size(), false);
        return true;
      }
      const RuleTest test = model.fit(e);
      *leader = RuleSearch(bits, test).best(candidates[e]);
      fresh[e] = true;
    }
  };

  std::vector<Scorecard> cards;
  size_t added = 0;
  for (const size_t size : sizes) {
    // A dropped rule may be picked again, so the number of additions is limited too.
    const size_t ahead = size + kRulesAhead;
    while (model.size() < ahead && added < 2 * ahead && add_one()) ++added;
    RuleRegression trimmed = model;
    trimmed.trim(size);
    cards.push_back(trimmed.scorecard());
  }
  return cards;
}

}  // namespace fsee
