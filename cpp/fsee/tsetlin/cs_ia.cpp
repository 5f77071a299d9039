// Type III feedback: each sample steps the CS-IA of the included literals whose context holds.
#include "fsee/bits/bitset.hpp"
#include "fsee/tsetlin/bank.hpp"

namespace fsee {

// The rest of a clause holds for all its literals if none is false, and for the false one if just
// one is.
void Bank::give_type_iii_feedback(bool is_member, Random& random) {
  const CsIa rule = cs_ia_;
  const Geometric gap(settings_.prune_margin);
  size_t until_fall = gap.draw(random);
  const auto step = [&](size_t clause, Included& included, bool value) {
    const bool falls = until_fall-- == 0;
    if (falls) until_fall = gap.draw(random);
    const CsIa::State before = included.cs_ia;
    included.cs_ia = rule.after(before, value, is_member == (clause % 2 == 0), falls);
    if (rule.prunes(included.cs_ia) != rule.prunes(before)) {
      flip_bit(&pruned_[clause * blocks_], included.literal);
    }
    if (falls && rule.prunes(included.cs_ia)) to_prune_.push_back(clause);
  };
  for_each_bit(holds_, [&](size_t clause) {
    for (Included& each : included_[clause]) step(clause, each, true);
  });
  for_each_bit(nearly_holds_, [&](size_t clause) {
    const auto is_false = [&](const Included& each) { return bit_at(false_.data(), each.literal); };
    step(clause, *std::ranges::find_if(included_[clause], is_false), false);
  });
}

}  // namespace fsee
