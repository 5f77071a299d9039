// Maps an agent's observations to integer codes by the values seen, whatever their type, scale or
// declared bounds. A discrete feature has a code for each value, and a real-valued one has bins.
//
// A one-hot group is coded as one feature, at its first member's index; the other members become
// constants. Derived features (derived.hpp) follow the observed ones. Steps into absorbing states
// (dead_ends.hpp) become terminations.
#pragma once

#include "fsee/auto_fsee/dead_ends.hpp"
#include "fsee/data/log.hpp"
#include "fsee/search/graph.hpp"

namespace fsee {

struct Coding {
  struct Feature {
    std::vector<double> values;  // ascending: the values seen, or bin centres if real-valued
    bool is_amount = false;
    Subset one_hot;     // in a one-hot group's first member: all members that were ever 1
    Subset difference;  // if set, the feature is difference[1]'s code minus difference[0]'s
    int lag = 0;        // if above 0, the feature is the action this many steps ago

    bool operator==(const Feature&) const = default;
  };

  // This coding refitted to the whole log, for the `stale` features and the one-hot groups only.
  Coding updated(const AgentLog& log, const Subset& stale) const;
  // Throws unless this could be a coding of the log.
  void validate(const AgentLog& log) const;

  // The log with each value replaced by its code.
  Log coded(const AgentLog& log) const;
  // Codes the steps that `coded` still lacks. Returns the features with a value that has no code.
  Subset extend(const AgentLog& log, Log& coded) const;
  // Writes a state's codes. A value with no code gets the nearest, and its feature joins `uncoded`.
  void encode(std::span<const double> state, AgentLog::Earlier earlier, std::span<Code> codes,
              Subset& uncoded) const;

  Subset amounts() const;
  // The `coded` features, with each merged one-hot feature replaced by its group's members.
  Subset sources(const Subset& coded) const;
  // `graph` with one-hot groups expanded, and each difference feature's operands as its parents.
  Graph in_sources(const Graph& graph) const;

  bool operator==(const Coding&) const = default;

  std::vector<Feature> features;
  DeadEnds dead_ends;
};

}  // namespace fsee
