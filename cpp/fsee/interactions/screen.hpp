// A sweep for the sets that may depart from their smaller sets. The bit kernels bound each set's
// departure from rounded scores, and the few that pass are scanned with the scores as they are.
#pragma once

#include "fsee/count/sweep.hpp"
#include "fsee/interactions/departure.hpp"

namespace fsee {

// Each row's score, rounded by Lloyd's method to one of a few `centres` of unit variance.
struct RoundedScores {
  RoundedScores(const Scores& scores, size_t table_rows);

  std::vector<Code> groups;
  std::vector<double> centres;
};

// The `settings.top` sets of least log p among those that pass, with that log p as their loss.
// `bar` is as in `Kernels::screen_departures`, and all sets pass unless it is positive. `inflation`
// is the factor by which the statistics of sets that do nothing are too high.
std::vector<Shortlist::Entry> screen_departures(const Study& study, const Scores& scores,
                                                const Subset& features, double bar,
                                                double inflation, const SweepSettings& settings);

}  // namespace fsee
