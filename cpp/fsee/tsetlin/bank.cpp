#include "fsee/tsetlin/bank.hpp"

#include "fsee/base/parallel.hpp"
#include "fsee/bits/bitset.hpp"

namespace fsee {

Bank::Bank(const TsetlinSettings& settings)
    : settings_(settings),
      blocks_(literal_blocks(settings.features)),
      automata_(settings.clauses * blocks_ * kStateBits),
      weights_(settings.clauses),
      counted_(uses_cs_ia() && !judges_each_sample() ? place(settings.clauses, 0) : 0),
      sampled_(judges_each_sample() ? settings.clauses * blocks_ : 0, settings.prune_states),
      included_(settings.clauses),
      includers_(ceil_div(settings.clauses, kBlockBits) * 2 * half()),
      pruned_(settings.clauses * blocks_),
      holds_(ceil_div(settings.clauses, kBlockBits)),
      nearly_holds_(holds_.size()),
      true_(blocks_),
      false_(blocks_),
      crossed_(blocks_),
      none_(blocks_),
      all_(blocks_),
      misses_(judges_each_sample() ? settings.clauses : 0) {
  for (Block& block : all_) block.lane.fill(~Word{0});
  // Every literal starts one step short of inclusion.
  for (size_t i = 0; i < automata_.size(); ++i) {
    if (i % kStateBits != kStateBits - 1) automata_[i] = all_[0];
  }
  for (size_t c = 0; c < settings.clauses; ++c) weights_[c] = votes_for(c) ? 1 : -1;
}

double Bank::bytes(const TsetlinSettings& settings) {
  const double literals = static_cast<double>(literal_blocks(settings.features) * kBlockBits);
  // Bytes per literal: 1 for its automaton, and 1/8 each in `pruned_` and `includers_`.
  const double each = 1.25 + (settings.prune_margin > 0 ? sizeof(CsIa::State) : 0);
  return literals * (static_cast<double>(settings.clauses) * each + sizeof(Block));
}

void Bank::begin_epoch() {
  settled_ = 0, mistakes_ = 0, noted_ = 0;
  noted_sums_.assign(settings_.clauses, 0);
}

void Bank::note_weights() {
  std::ranges::transform(noted_sums_, weights_, noted_sums_.begin(), std::plus());
  ++noted_;
}

void Bank::end_epoch() {
  for (size_t c = 0; c < settings_.clauses && noted_ > 0; ++c) {
    const std::int64_t half = votes_for(c) ? noted_ / 2 : -noted_ / 2;
    weights_[c] = static_cast<std::int32_t>((noted_sums_[c] + half) / noted_);
  }
}

std::int64_t Bank::evaluate(std::span<const Word> sample) {
  const auto falsify = kernels().falsify;
  for (size_t b = 0; b < holds_.size(); ++b) {
    Block once;
    Block twice;
    falsify(&includers_[b * 2 * half()], sample, once, twice);
    for (size_t j = 0; j < kLanes; ++j) {
      const size_t first = std::min(settings_.clauses, b * kBlockBits + j * kWordBits);
      const size_t real = std::min(kWordBits, settings_.clauses - first);
      holds_[b].lane[j] = ~once.lane[j] & static_cast<Word>((std::uint64_t{1} << real) - 1);
      nearly_holds_[b].lane[j] = once.lane[j] & ~twice.lane[j];
    }
  }
  std::int64_t sum = 0;
  for_each_bit(holds_, [&](size_t clause) { sum += weights_[clause]; });
  return sum;
}

void Bank::set_literals(std::span<const Word> sample) {
  const size_t spare = half() - settings_.features;
  for (size_t w = 0; w < sample.size(); ++w) {
    const Word negated = ~sample[w] & (~Word{0} >> (w + 1 == sample.size() ? spare : 0));
    word_at(true_.data(), w) = word_at(false_.data(), sample.size() + w) = sample[w];
    word_at(false_.data(), w) = word_at(true_.data(), sample.size() + w) = negated;
  }
}

void Bank::toggle(size_t clause, size_t literal) {
  const size_t falsifier = literal < half() ? 2 * literal : 2 * (literal - half()) + 1;
  flip_bit(&includers_[clause / kBlockBits * 2 * half() + falsifier], clause % kBlockBits);
  auto& included = included_[clause];
  const auto sought = static_cast<std::uint32_t>(literal);
  std::uint32_t before = 0;  // counted, since a binary search's branches are mispredicted
  for (const std::uint32_t each : included) before += static_cast<std::uint32_t>(each < sought);
  const auto at = included.begin() + before;
  if (at != included.end() && *at == sought) {
    included.erase(at);
  } else {
    included.insert(at, sought);
  }
}

bool Bank::includes_pruned(size_t clause) const {
  return uses_cs_ia() && std::ranges::any_of(included_[clause], [&](size_t literal) {
           return bit_at(&pruned_[clause * blocks_], literal);
         });
}

std::uint8_t Bank::automaton(size_t clause, size_t literal) const {
  const Block* planes = &automata_[(clause * blocks_ + literal / kBlockBits) * kStateBits];
  unsigned state = 0;
  for (size_t bit = 0; bit < kStateBits; ++bit) {
    state |= static_cast<unsigned>(bit_at(planes + bit, literal % kBlockBits)) << bit;
  }
  return static_cast<std::uint8_t>(state);
}

void Bank::set_automaton(size_t clause, size_t literal, std::uint8_t state) {
  const unsigned changes = state ^ automaton(clause, literal);
  for (size_t bit = 0; bit < kStateBits; ++bit) {
    if (((changes >> bit) & 1) == 0) continue;
    flip_bit(automata_of(clause) + literal / kBlockBits * kStateBits + bit, literal % kBlockBits);
    if (bit == kStateBits - 1) toggle(clause, literal);
  }
}

void Bank::include(size_t clause, std::span<const std::uint32_t> literals) {
  for (const size_t literal : literals) set_automaton(clause, inner(literal), UINT8_MAX);
}

std::vector<std::uint32_t> Bank::literals_of(size_t clause) const {
  std::vector<std::uint32_t> literals = included_[clause];
  for (std::uint32_t& literal : literals) {
    if (literal >= half()) literal -= half() - settings_.features;
  }
  return literals;
}

void Bank::add_to(WeightedClauses& weighted, Code label) const {
  for (size_t c = 0; c < settings_.clauses; ++c) {
    std::vector<std::uint32_t> literals = literals_of(c);
    if (literals.empty()) continue;
    if (settings_.max_literals > 0 && literals.size() > settings_.max_literals) {
      const auto state = [&](size_t literal) { return automaton(c, inner(literal)); };
      literals = sorted(highest_by(literals, state, settings_.max_literals));
    }
    weighted.add(literals, label, weights_[c]);
  }
}

std::int64_t Bank::bias() const {
  std::int64_t sum = 0;
  for (size_t c = 0; c < settings_.clauses; ++c) sum += included_[c].empty() ? weights_[c] : 0;
  return sum;
}

void Bank::save(std::uint8_t* automata, CsIa::State* cs_ia, std::int32_t* weights) const {
  std::ranges::copy(weights_, weights);
  for (size_t c = 0; c < settings_.clauses; ++c) {
    checkpoint();
    for (size_t outer = 0; outer < 2 * settings_.features; ++outer) {
      const size_t l = inner(outer);
      *automata++ = automaton(c, l);
      if (uses_cs_ia())
        *cs_ia++ = judges_each_sample() ? sampled_.state(place(c, l)) : counted_[place(c, l)];
    }
  }
}

void Bank::restore(const std::uint8_t* automata, const CsIa::State* cs_ia,
                   const std::int32_t* weights) {
  *this = Bank(settings_);
  const CsIa sampled(settings_.prune_states);
  for (size_t c = 0; c < settings_.clauses; ++c) {
    checkpoint();
    const std::int64_t size = std::int64_t{weights[c]} * weights_[c];
    require(size >= 1 && size <= most_weight(), "a clause's weight is out of range");
    weights_[c] = weights[c];
    for (size_t outer = 0; outer < 2 * settings_.features; ++outer) {
      const size_t l = inner(outer);
      set_automaton(c, l, *automata++);
      if (!uses_cs_ia()) continue;
      const CsIa::State state = *cs_ia++;
      require(!judges_each_sample() || sampled.valid(state),
              "a pruning automaton's state is out of range");
      if (judges_each_sample()) {
        sampled_.move(place(c, l), 0, state);
      } else {
        counted_[place(c, l)] = state;
      }
      if (judges_each_sample() ? sampled.prunes(state) : CountedCsIa::prunes(state))
        flip_bit(&pruned_[c * blocks_], l);
    }
  }
}

}  // namespace fsee
