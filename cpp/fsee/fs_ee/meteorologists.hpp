// Adaptive k-Meteorologists (Diuk, Li and Leffler): one expert for each candidate parent set.
#pragma once

#include <functional>
#include <span>

#include "fsee/count/cell_counts.hpp"
#include "fsee/fs_ee/disputes.hpp"

namespace fsee {

// Predicts the mean of an outcome vector, such as a one-hot class or a reward. Each expert is a
// table over one candidate parent set, and predicts in the cells that have at least `m` samples.
class Meteorologists {
 public:
  struct State {
    std::vector<Row> counts;
    std::vector<double> sums;
    std::vector<int> live;
    Disputes::State disputes;
  };

  Meteorologists(std::vector<int> arities, std::vector<Subset> candidates, size_t width, Row m,
                 double epsilon);

  // About the most memory that a learner over `cells` cells in all takes.
  static double bytes(double candidates, double cells, size_t width, Row m);

  // Learns one sample. Returns whether a cell reached `m` samples, or an expert was eliminated.
  bool update(std::span<const Code> state, std::span<const double> outcome);

  // If all `experts` predict and agree within epsilon, writes their midpoint and returns true.
  bool predict(std::span<const Code> state, std::span<const int> experts,
               std::span<double> prediction) const;

  // Writes one expert's mean and returns true, if its cell has any sample at all.
  bool guess(std::span<const Code> state, int expert, std::span<double> prediction) const;

  // Of the candidates that pass `eligible`, the one with the least squared error so far, or -1.
  int best(const std::function<bool(int)>& eligible) const;

  State state() const {
    return {counts_.all_visits(), counts_.all_sums(), live_, disputes_.state()};
  }
  // Loads a saved state. Throws, and changes nothing, if it does not fit the candidates.
  void restore(State state);

  const std::vector<int>& arities() const { return counts_.arities(); }
  const std::vector<Subset>& candidates() const { return counts_.scopes(); }
  const std::vector<int>& live() const { return live_; }
  size_t width() const { return counts_.width(); }

 private:
  bool settle_disputes(std::span<const Code> state, std::span<const double> outcome);

  CellCounts counts_;  // a count table for each candidate parent set
  Row m_;
  double epsilon_;
  std::vector<int> live_;
  Disputes disputes_;  // among the live experts
};

}  // namespace fsee
