#include "fsee/rules/conditions.hpp"

#include <algorithm>
#include <map>

namespace fsee {
namespace {

CodeRanges intersection(const CodeRanges& first, const CodeRanges& second) {
  CodeRanges both;
  for (const auto& [a, b] : first) {
    for (const auto& [c, d] : second) {
      if (std::max(a, c) <= std::min(b, d)) both.emplace_back(std::max(a, c), std::min(b, d));
    }
  }
  return both;
}

// Merges the literals into ranges of codes by column. Empty if the literals contradict each other.
Conditions conditions_of(std::span<const std::uint32_t> literals, const BitRanges& bits,
                         std::span<const int> codes) {
  const size_t width = bits.columns.size();
  std::map<int, CodeRanges> allowed;
  for (const size_t literal : literals) {
    require(literal < 2 * width, "a literal has no bit");
    const size_t bit = literal % width;
    const int column = bits.columns[bit];
    require(column >= 0 && column < std::ssize(codes), "a bit has no column");
    const int last = codes[column] - 1;
    CodeRanges ranges{{bits.lows[bit], bits.highs[bit]}};
    if (literal >= width) ranges = {{0, bits.lows[bit] - 1}, {bits.highs[bit] + 1, last}};
    CodeRanges& so_far = allowed.try_emplace(column, CodeRanges{{0, last}}).first->second;
    so_far = intersection(so_far, ranges);
    if (so_far.empty()) return {};
  }
  return {allowed.begin(), allowed.end()};
}

}  // namespace

std::vector<Rule> rules_of(const WeightedClauses& weighted, const BitRanges& bits,
                           std::span<const int> codes, std::span<const bool> wanted) {
  require(wanted.size() == weighted.weights.size(), "each clause must be wanted or not");
  require(bits.lows.size() == bits.columns.size() && bits.highs.size() == bits.columns.size(),
          "each bit needs one range");
  std::vector<Rule> rules;
  std::map<std::pair<Code, Conditions>, size_t> places;
  for (size_t clause = 0; clause < wanted.size(); ++clause) {
    if (!wanted[clause]) continue;
    Conditions conditions = conditions_of(weighted.clauses[clause], bits, codes);
    if (conditions.empty()) continue;
    const Code label = weighted.classes[clause];
    const auto [place, fresh] = places.try_emplace({label, conditions}, rules.size());
    if (fresh) rules.push_back({label, 0, clause, std::move(conditions)});
    rules[place->second].weight += weighted.weights[clause];
  }
  std::erase_if(rules, [](const Rule& rule) { return rule.weight == 0; });
  return highest_by(std::move(rules), [](const Rule& rule) { return std::abs(rule.weight); });
}

}  // namespace fsee
