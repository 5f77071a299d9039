// Turns a Tsetlin machine's clauses into rules with one condition per column, merging equal ones.
#pragma once

#include "fsee/tsetlin/clauses.hpp"

namespace fsee {

// The codes that a rule allows in one column, as ascending inclusive ranges that do not touch.
using CodeRanges = std::vector<std::pair<int, int>>;
using Conditions = std::vector<std::pair<int, CodeRanges>>;  // by ascending column

struct Rule {
  Code label;
  std::int64_t weight;
  size_t clause;  // the first of the clauses that were merged
  Conditions conditions;
};

// The `wanted` clauses as rules, largest absolute weight first. Column c has `codes[c]` codes.
// Clauses that contradict themselves, or whose votes cancel, change no prediction and are left out.
std::vector<Rule> rules_of(const WeightedClauses& weighted, const BitRanges& bits,
                           std::span<const int> codes, std::span<const bool> wanted);

}  // namespace fsee
