// The Context-Specific Independence Automaton (CS-IA) of Granmo et al., "Learning Minimalistic
// Tsetlin Machine Clauses with Markov Boundary-Guided Pruning". Each literal of each clause has
// one.
#pragma once

#include <algorithm>
#include <cstdint>

namespace fsee {

// With l the literal, R the rest of its clause and Y the outcome that the clause votes for, the
// paper's two steps take turns:
//
//   1. Wait for a sample with R and l. Move up if Y, else down; and move down with chance d.
//   2. Wait for a sample with R, whatever l is. Move down if Y, else up.
//
// The lower half of the states means "prune". A round drifts by 2 P(Y | R, l) - 2 P(Y | R) - d, so
// a literal that Y is independent of in the context R is pruned for any d > 0.
//
// Here both steps take the extra move down, each with a chance called the margin. That is d / 2, so
// a literal stays exactly when
//
//   P(Y | R, l) - P(Y | R) > margin.
class CsIa {
 public:
  static constexpr int kMostStates = 32'766;  // what a `State` can hold

  // The depth below the top state, doubled, plus one while waiting for step 2.
  using State = std::uint16_t;

  explicit CsIa(int states) : states_(states) {}

  // Takes a sample on which R holds.
  State after(State state, bool literal, bool outcome, bool extra_fall) const {
    const bool second = (state & 1) != 0;
    const int depth =
        (state >> 1) + 2 * static_cast<int>(outcome == second) - 1 + static_cast<int>(extra_fall);
    const int next = 2 * std::min(std::max(depth, 0), states_ - 1) + static_cast<int>(!second);
    // No branch: the step that is due is as good as random.
    return static_cast<State>(state + (next - state) * static_cast<int>(second || literal));
  }

  bool prunes(State state) const { return state >= states_; }
  bool valid(State state) const { return state < 2 * states_; }

 private:
  int states_;
};

}  // namespace fsee
