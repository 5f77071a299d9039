// Type III feedback: how samples move the pruning automata (CS-IA), singly or in batches.
#include <utility>

#include "fsee/base/parallel.hpp"
#include "fsee/bits/bitset.hpp"
#include "fsee/tsetlin/bank.hpp"
#include "fsee/tsetlin/constants.hpp"
#include "fsee/tsetlin/context_counts.hpp"

namespace fsee {

// Updates each literal's pruning automaton if the rest of its clause holds: all literals of a
// clause that holds, and the one false literal of a clause that fails by only one.
void Bank::judge_sample(bool is_member, const ChancePool& falls, Random& random) {
  const CsIa rule(settings_.prune_states);
  const auto observe = kernels().observe;
  for_each_bit(holds_, [&](size_t clause) {
    observe(
        sampled_.planes_of(clause * blocks_),
        {true_.data(), falls.draw(random), is_member == votes_for(clause), settings_.prune_states},
        std::span(pruned_).subspan(clause * blocks_, blocks_));
  });
  // A false literal moves only in the second step. Which are due cannot be predicted, so they are
  // first listed without a branch.
  size_t due = 0;
  for_each_bit(nearly_holds_, [&](size_t clause) {
    std::uint32_t literal = 0;
    for (const std::uint32_t each : included_[clause])
      literal += each * static_cast<std::uint32_t>(bit_at(false_.data(), each));
    const size_t at = place(clause, literal);
    misses_[due] = {at, is_member == votes_for(clause), random.uniform() < settings_.prune_margin};
    due += static_cast<size_t>(sampled_.awaits_second_step(at));
  });
  for (const auto& [at, outcome, falls_further] : std::span(misses_).first(due)) {
    const CsIa::State state = sampled_.state(at);
    const CsIa::State next = rule.after(state, false, outcome, falls_further);
    sampled_.move(at, state, next);
    if (rule.prunes(next) != rule.prunes(state)) flip_bit(pruned_.data(), at);
  }
}

void Bank::judge_counts(const Samples& samples, std::span<const Row> members,
                        std::span<const Row> others, size_t since, size_t an_epoch) {
  const auto counted = static_cast<double>(members.size() + others.size());
  // Scales the batch's standard error down to an epoch's: only that error repeats across epochs.
  const double errors = tsetlin::kPruneErrors * std::sqrt(counted / static_cast<double>(an_epoch));
  // The class's recent misclassification rate bounds the label variance that no literal explains.
  const double noise =
      static_cast<double>(std::exchange(mistakes_, 0)) / static_cast<double>(since);
  const CountedCsIa rule(settings_.prune_states, settings_.prune_margin,
                         static_cast<double>(since) / counted, errors, noise);
  std::array counts{ContextCounts(samples, others), ContextCounts(samples, members)};
  const size_t features = settings_.features;
  for (size_t clause = 0; clause < settings_.clauses; ++clause) {
    checkpoint();
    const auto literals = literals_of(clause);
    for (ContextCounts& side : counts) side.count(literals);
    const ContextCounts& right = counts[votes_for(clause) ? 1 : 0];
    const ContextCounts& wrong = counts[votes_for(clause) ? 0 : 1];
    const auto real = [](Row count) { return static_cast<float>(static_cast<int>(count)); };
    const float held = real(right.held() + wrong.held());
    const float held_right = real(right.held());

    const auto no_rows = [](const ContextCounts& side) {
      return side.held() == 0 &&
             std::ranges::count(side.without(), 0) == std::ssize(side.without());
    };
    if (no_rows(right) && no_rows(wrong)) continue;  // no automaton would move

    CsIa::State* const states = &counted_[place(clause, 0)];
    std::vector<CsIa::State> included(literals.size());
    for (size_t i = 0; i < literals.size(); ++i) {
      included[i] =
          rule.after(states[included_[clause][i]], real(right.without()[i] + wrong.without()[i]),
                     real(right.without()[i]), held, held_right);
    }
    const Row* const right_with = right.with().data();
    const Row* const wrong_with = wrong.with().data();
    CsIa::State* const negated = states + half();
    for (size_t f = 0; f < features; ++f) {
      const float with = real(right_with[f] + wrong_with[f]);
      const float with_right = real(right_with[f]);
      states[f] = rule.after(states[f], held, held_right, with, with_right);
      negated[f] = rule.after(negated[f], held, held_right, held - with, held_right - with_right);
    }
    for (size_t i = 0; i < literals.size(); ++i) states[included_[clause][i]] = included[i];

    for (size_t w = 0; w < 2 * half() / kWordBits; ++w) {
      Word prunes = 0;
      for (size_t b = 0; b < kWordBits; ++b)
        prunes |= static_cast<Word>(CountedCsIa::prunes(states[w * kWordBits + b])) << b;
      word_at(&pruned_[clause * blocks_], w) = prunes;
    }
  }
}

}  // namespace fsee
