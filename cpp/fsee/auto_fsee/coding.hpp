// Codes an agent's observations for its tables by the values that were seen, whatever their type,
// scale or declared bounds. A discrete feature has a code for each value, and an amount has bins.
//
// A run of one-hot features is coded as one, at the place of its first. The rest become constants.
// Derived features (derived.hpp) follow the observed ones. Steps into dead ends (dead_ends.hpp)
// become terminations.
#pragma once

#include "fsee/auto_fsee/dead_ends.hpp"
#include "fsee/data/log.hpp"
#include "fsee/search/graph.hpp"

namespace fsee {

struct Coding {
  struct Feature {
    std::vector<double> values;  // ascending: the values seen or, for an amount, its bins' centres
    bool is_amount = false;
    Subset one_hot;     // the run's features that were ever 1, if this is the first of them
    Subset difference;  // if not empty, this is the code of the second feature less the first's
    int lag = 0;        // if above 0, this is the action so many steps before

    bool operator==(const Feature&) const = default;
  };

  // A coding of the whole log, in which only the `stale` features need be looked at again.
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
  // The `coded` features, with each run of one-hot features spelled out.
  Subset sources(const Subset& coded) const;
  // The graph with one-hot runs spelled out, and with a difference's two features as its parents.
  Graph in_sources(const Graph& graph) const;

  bool operator==(const Coding&) const = default;

  std::vector<Feature> features;
  DeadEnds dead_ends;
};

}  // namespace fsee
