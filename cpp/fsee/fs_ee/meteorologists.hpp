// Adaptive k-Meteorologists (Diuk, Li and Leffler): one expert for each candidate parent set.
#pragma once

#include <functional>
#include <span>

#include "fsee/base/types.hpp"

namespace fsee {

// Predicts the mean of an outcome vector, such as a one-hot class or a reward. An expert speaks
// once its cell has `m` samples, and goes on refining its estimate.
class Meteorologists {
 public:
  // What has been learned, apart from any outside refutation.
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

  // Returns whether the update may have changed what is known.
  bool update(std::span<const Code> state, std::span<const double> outcome);

  // Writes the midpoint of `experts` and returns true, if all speak and agree within epsilon.
  bool predict(std::span<const Code> state, std::span<const int> experts,
               std::span<double> prediction) const;

  // Writes one expert's mean and returns true, if its cell has any sample at all.
  bool guess(std::span<const Code> state, int expert, std::span<double> prediction) const;

  // Sets aside the candidates that an outside test refuted, in place of any earlier such list. If
  // that leaves none, the learner's own verdicts give way first, then the test's.
  void set_refuted(const std::vector<bool>& refuted);

  // Of the candidates that pass `eligible`, the one with the least squared error so far, or -1.
  int best(const std::function<bool(int)>& eligible) const;

  State state() const;
  // Refuses a state that does not fit these candidates, and then changes nothing.
  void restore(State state);

  const std::vector<int>& arities() const { return arities_; }
  const std::vector<Subset>& candidates() const { return candidates_; }
  const std::vector<int>& live() const { return live_; }
  size_t width() const { return width_; }

 private:
  struct Duel {
    float error_gap = 0;  // the first expert's squared error less the second's
    Row disputes = 0;
  };

  size_t cell(int candidate, std::span<const Code> state) const;
  bool settle_disputes(std::span<const Code> state, std::span<const double> outcome);

  std::vector<int> arities_;
  std::vector<Subset> candidates_;
  size_t width_;
  Row m_;
  double epsilon_;
  std::vector<size_t> first_cell_{0};
  std::vector<Row> counts_;
  std::vector<double> sums_;
  std::vector<int> live_;
  std::vector<bool> outscored_;
  std::vector<Duel> duels_;  // allocated at the first dispute
};

}  // namespace fsee
