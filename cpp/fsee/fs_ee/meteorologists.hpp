// Adaptive k-Meteorologists (Diuk, Li and Leffler): one expert for each candidate parent set.
#pragma once

#include <functional>
#include <span>

#include "fsee/count/cell_counts.hpp"

namespace fsee {

// Predicts the mean of an outcome vector, such as a one-hot class or a reward. An expert predicts
// once its cell has `m` samples, and goes on refining its estimate.
class Meteorologists {
 public:
  // The learner's state for saving, apart from which candidates an outside test refuted.
  struct State {
    std::vector<Row> counts;
    std::vector<double> sums;
    std::vector<int> live;
    std::vector<float> error_gaps;
    std::vector<Row> disputes;
  };

  Meteorologists(std::vector<int> arities, std::vector<Subset> candidates, size_t width, Row m,
                 double epsilon);

  // An upper bound on the memory of a learner over `cells` cells in all.
  static double bytes(double candidates, double cells, size_t width);

  // Learns one sample. Returns whether a cell reached `m` samples, or an expert was eliminated.
  bool update(std::span<const Code> state, std::span<const double> outcome);

  // If all `experts` predict and agree within epsilon, writes their midpoint and returns true.
  bool predict(std::span<const Code> state, std::span<const int> experts,
               std::span<double> prediction) const;

  // Writes one expert's mean and returns true, if its cell has any sample at all.
  bool guess(std::span<const Code> state, int expert, std::span<double> prediction) const;

  // Sets aside the candidates that an outside test refuted, replacing any earlier list. If none is
  // left, the outscored candidates return, and failing that the refuted ones.
  void set_refuted(const std::vector<bool>& refuted);

  // Of the candidates that pass `eligible`, the one with the least squared error so far, or -1.
  int best(const std::function<bool(int)>& eligible) const;

  State state() const {
    return {counts_.all_visits(), counts_.all_sums(), live_, error_gaps_, disputes_};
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
  std::vector<bool> outscored_;
  // For each pair of experts, once any two disagree: the number of samples that they disputed, and
  // the first expert's squared error on those less the second's.
  std::vector<Row> disputes_;
  std::vector<float> error_gaps_;
};

}  // namespace fsee
