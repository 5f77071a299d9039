// Type I and Type II feedback: how one sample moves one class's Tsetlin automata and weights.
#include "fsee/bits/bitset.hpp"
#include "fsee/tsetlin/bank.hpp"

namespace fsee {

// With T the threshold and v the class sum clipped to [-T, T], each clause gets feedback with
// chance (T - v) / 2T on a member of the class, and (T + v) / 2T on any other sample. The feedback
// is of Type I if the clause's vote would be right, else of Type II.
void Bank::learn(std::span<const Word> sample, bool is_member, const Chances& chances,
                 Random& random) {
  const std::int64_t limit = settings_.threshold;
  const std::int64_t sum = std::clamp(evaluate(sample), -limit, limit);
  const std::int64_t shortfall = limit - (is_member ? sum : -sum);
  mistakes_ += shortfall >= limit ? 1 : 0;
  if (shortfall > 0 || judges_each_sample()) set_literals(sample);
  if (judges_each_sample()) judge_sample(is_member, chances.falls, random);
  // Feedback stops once every class sum reaches the threshold, so pruning then needs extra steps.
  settled_ = shortfall == 0 ? settled_ + 1 : 0;
  if (settled_ >= tsetlin::kSettledSamples && uses_cs_ia()) {
    const Geometric gap(tsetlin::kSettledPushes);
    for (size_t c = gap.draw(random); c < settings_.clauses; c += 1 + gap.draw(random)) {
      if (includes_pruned(c)) nudge(c, none_.data(), none_.data(), chances.forgetting.draw(random));
    }
  }
  if (shortfall == 0) return;
  const Geometric gap(static_cast<double>(shortfall) / static_cast<double>(2 * limit));
  for (size_t c = gap.draw(random); c < settings_.clauses; c += 1 + gap.draw(random)) {
    const std::uint8_t* chance = chances.forgetting.draw(random);
    if (is_member == (weights_[c] > 0)) {
      give_type_i_feedback(c, chance);
    } else {
      give_type_ii_feedback(c, chance);
    }
  }
}

// Type Ia, if the clause holds and is within `max_literals`: true literals step toward inclusion,
// and false ones away with chance 1 / specificity. Otherwise Type Ib: all step away at that chance.
void Bank::give_type_i_feedback(size_t clause, const std::uint8_t* chance) {
  const bool holds = bit_at(holds_.data(), clause);
  std::int32_t& weight = weights_[clause];
  if (holds && std::abs(weight) < most_weight()) weight += weight > 0 ? 1 : -1;
  const size_t budget = settings_.max_literals;
  const bool grows = holds && (budget == 0 || included_[clause].size() <= budget);
  nudge(clause, grows ? true_.data() : none_.data(), grows ? false_.data() : all_.data(), chance);
}

// If the clause holds, its false literals step toward inclusion, until one rules the sample out.
void Bank::give_type_ii_feedback(size_t clause, const std::uint8_t* chance) {
  const bool holds = bit_at(holds_.data(), clause);
  std::int32_t& weight = weights_[clause];
  if (holds && std::abs(weight) > 1) weight -= weight > 0 ? 1 : -1;
  if (holds || includes_pruned(clause))
    nudge(clause, holds ? false_.data() : none_.data(), none_.data(), chance);
}

// Steps a clause's automata. Literals marked for pruning also step toward exclusion, included or
// not, so that a pruned literal's place is not taken by one that is no better.
void Bank::nudge(size_t clause, const Block* rise, const Block* may_fall,
                 const std::uint8_t* chance) {
  const Feedback feedback{rise, may_fall, chance, &pruned_[clause * blocks_]};
  if (!kernels().nudge(automata_of(clause), feedback, crossed_)) return;
  for_each_bit(crossed_, [&](size_t literal) { toggle(clause, literal); });
}

}  // namespace fsee
