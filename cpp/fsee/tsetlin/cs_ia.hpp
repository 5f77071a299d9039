// The Context-Specific Independence Automaton (CS-IA) of Granmo et al., "Learning Minimalistic
// Tsetlin Machine Clauses with Markov Boundary-Guided Pruning". Each literal of each clause has
// one, whether or not the clause includes it.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace fsee {

// One literal's pruning automaton. With l the literal, R the rest of its clause and Y the outcome
// that the clause votes for, the two steps of Granmo et al. take turns:
//
//   1. Wait for a sample with R and l. Move up if Y, else down; and move down with chance d.
//   2. Wait for a sample with R, whatever l is. Move down if Y, else up.
//
// The lower half of the states means "prune". A round drifts by 2 P(Y | R, l) - 2 P(Y | R) - d, so
// a literal that Y is independent of in the context R is pruned for any d > 0.
//
// The paper's pseudo-code, and this class, take the extra move down in both steps, with a chance
// that we call the margin. So a literal stays exactly when P(Y | R, l) - P(Y | R) > margin.
class CsIa {
 public:
  static constexpr int kMostStates = 32'766;  // what a `State` can hold

  // Twice the distance from the top state, plus one if the second of the two update steps is due.
  using State = std::uint16_t;

  explicit CsIa(int states) : states_(states) {}

  // The next state, after a sample on which the rest of the literal's clause holds.
  State after(State state, bool literal, bool outcome, bool extra_fall) const {
    const bool second = (state & 1) != 0;
    const int depth =
        (state >> 1) + 2 * static_cast<int>(outcome == second) - 1 + static_cast<int>(extra_fall);
    const int next = 2 * std::min(std::max(depth, 0), states_ - 1) + static_cast<int>(!second);
    // Branch-free, since a branch on which of the two update steps is due would be mispredicted.
    return static_cast<State>(state + (next - state) * static_cast<int>(second || literal));
  }

  bool prunes(State state) const { return state >= states_; }
  bool valid(State state) const { return state < 2 * states_; }

 private:
  int states_;
};

// The pruning automaton `CsIa` in batch form: one update moves it by its expected drift over many
// counted rows. Its state is the distance from the top state, scaled to run from 0 to 65,535.
class CountedCsIa {
 public:
  using State = CsIa::State;

  // Each counted row stands for `scale` samples. A literal's gain in precision must exceed `margin`
  // by `errors` standard errors, since rows recur in every epoch and a chance gain would add up.
  // `noise` bounds the outcome's variance that no literal explains.
  CountedCsIa(int states, double margin, double scale, double errors, double noise)
      : margin_(static_cast<float>(margin)),
        errors_(static_cast<float>(errors)),
        noise_(static_cast<float>(noise)),
        step_(static_cast<float>(2 * scale * kBottom / states)) {}

  // The next state. Without the literal, the clause holds on `rows` rows and is correct on `right`;
  // with it, on `rows_with` and `right_with`. `CsIa` would make 1 / (1/rows + 1/rows_with) rounds.
  State after(State state, float rows, float right, float rows_with, float right_with) const {
    // A literal false on all rows would never be updated, yet Type II feedback favours such
    // literals. So it is counted as true on all rows, which gives it no gain and gets it pruned.
    const float none = static_cast<float>(rows_with == 0);
    rows_with += none * rows, right_with += none * right;
    // The literal's gain in precision, times `rows * rows_with` to save a division; so is `lead`.
    const float gain = right_with * rows - right * rows_with;
    // A clause with no errors gets the variance of one error, so its literals are pruned sooner.
    const float pure = static_cast<float>(right == rows);
    const float noise = std::min(right * (rows - right), noise_ * rows * rows) + pure * rows;
    const float variance = noise * rows_with * (rows - rows_with) / (rows + kTiny);
    const float lead = gain - margin_ * rows * rows_with - errors_ * std::sqrt(variance);
    const float depth = static_cast<float>(state) - step_ * lead / (rows + rows_with + kTiny);
    return static_cast<State>(static_cast<int>(std::min(std::max(depth + 0.5F, 0.F), kBottom)));
  }

  static bool prunes(State state) { return state > UINT16_MAX / 2; }

 private:
  static constexpr float kBottom = UINT16_MAX, kTiny = 1e-6F;

  float margin_, errors_, noise_, step_;
};

}  // namespace fsee
