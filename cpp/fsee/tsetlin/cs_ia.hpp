// The Context-Specific Independence Automaton of Granmo et al., which judges one literal.
#pragma once

#include <algorithm>
#include <cstdint>

namespace fsee {

// With R the rest of the clause and Y the outcome that it votes for, two steps take turns:
//
//   1. Wait for R and the literal. Move up if Y, else down.
//   2. Wait for R alone. Move down if Y, else up.
//
// Each step also moves down with a chance equal to the margin. The drift is thus twice
// P(Y | R, literal) - P(Y | R) - margin, and the lower half of the states means "prune".
class CsIa {
 public:
  static constexpr int kMostStates = 32'766;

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
