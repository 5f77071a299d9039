#include "fsee/tsetlin/bank.hpp"

#include <cmath>

#include "fsee/base/parallel.hpp"
#include "fsee/bits/bitset.hpp"

namespace fsee {
namespace {

size_t literal_blocks(size_t features) {
  return ceil_div(2 * ceil_div(features, kWordBits), kLanes);
}

// Class sums are added in 32 bits.
std::int32_t heaviest(const TsetlinSettings& settings) {
  return static_cast<std::int32_t>(INT32_MAX / settings.clauses);
}

// How many trials fail before the next success; `scale` is 1 / ln(1 - chance).
size_t failures(double scale, Random& random) {
  return static_cast<size_t>(std::min(std::log(1 - random.uniform()) * scale, 1e15));
}

}  // namespace

ChancePool::ChancePool(double chance, size_t features, Random& random)
    : bytes_(kOffsets + literal_blocks(features) * sizeof(Block)) {
  const double scale = 1 / std::log1p(-chance);
  for (size_t i = failures(scale, random); i / 8 < bytes_.size();
       i += 1 + failures(scale, random)) {
    bytes_[i / 8] |= 1 << (i % 8);
  }
}

Bank::Bank(const TsetlinSettings& settings)
    : settings_(settings),
      judge_(settings.prune_states),
      blocks_(literal_blocks(settings.features)),
      automata_(settings.clauses * blocks_ * kStateBits),
      weights_(settings.clauses),
      judges_(settings.prune_margin > 0 ? settings.clauses * 2 * half() : 0),
      included_(settings.clauses),
      includers_(ceil_div(settings.clauses, kBlockBits) * 2 * half()),
      pruned_(settings.clauses * blocks_),
      holds_(ceil_div(settings.clauses, kBlockBits)),
      nearly_holds_(holds_.size()),
      true_(blocks_),
      false_(blocks_),
      crossed_(blocks_),
      none_(blocks_),
      all_(blocks_) {
  for (Block& block : all_) block.lane.fill(~Word{0});
  // Every literal starts one step short of inclusion.
  for (size_t i = 0; i < automata_.size(); ++i) {
    if (i % kStateBits != kStateBits - 1) automata_[i] = all_[0];
  }
  for (size_t c = 0; c < settings.clauses; ++c) weights_[c] = c % 2 == 0 ? 1 : -1;
}

double Bank::bytes(const TsetlinSettings& settings) {
  const double literals = static_cast<double>(literal_blocks(settings.features) * kBlockBits);
  const double each = 1.125 + (settings.prune_margin > 0 ? sizeof(CsIa::State) : 0);
  return literals * (static_cast<double>(settings.clauses) * (each + 0.125) + sizeof(Block));
}

void Bank::learn(std::span<const Word> sample, bool is_member, const ChancePool& forgetting,
                 Random& random) {
  const std::int64_t limit = settings_.threshold;
  const std::int64_t sum = std::clamp(evaluate(sample), -limit, limit);
  const std::int64_t shortfall = limit - (is_member ? sum : -sum);
  if (shortfall == 0 && judges_.empty()) return;
  spell_out(sample);
  if (!judges_.empty()) judge_literals(is_member, random);
  // Once the votes are always right feedback stops, and pruning must go on by itself.
  constexpr size_t kLongQuiet = 32;
  quiet_ = shortfall == 0 ? quiet_ + 1 : 0;
  if (quiet_ < kLongQuiet) overdue_.clear();
  for (const size_t clause : overdue_) {
    nudge(clause,
          {none_.data(), none_.data(), forgetting.draw(random), &pruned_[clause * blocks_]});
  }
  overdue_.clear();
  if (shortfall == 0) return;
  const double scale =
      1 / std::log1p(-static_cast<double>(shortfall) / static_cast<double>(2 * limit));
  for (size_t c = failures(scale, random); c < settings_.clauses;
       c += 1 + failures(scale, random)) {
    give_feedback(c, is_member, forgetting.draw(random));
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

void Bank::spell_out(std::span<const Word> sample) {
  const size_t spare = half() - settings_.features;
  for (size_t w = 0; w < sample.size(); ++w) {
    const Word negated = ~sample[w] & (~Word{0} >> (w + 1 == sample.size() ? spare : 0));
    word_at(true_.data(), w) = word_at(false_.data(), sample.size() + w) = sample[w];
    word_at(false_.data(), w) = word_at(true_.data(), sample.size() + w) = negated;
  }
}

// The rest of a clause holds for all its literals if none is false, and for the false one if one
// is.
void Bank::judge_literals(bool is_member, Random& random) {
  const CsIa rule = judge_;
  const double scale = 1 / std::log1p(-settings_.prune_margin);
  size_t until_fall = failures(scale, random);
  const auto judge = [&](size_t clause, Included& judged, bool value) {
    const bool falls = until_fall-- == 0;
    if (falls) until_fall = failures(scale, random);
    const CsIa::State before = judged.verdict;
    judged.verdict = rule.after(before, value, is_member == (clause % 2 == 0), falls);
    if (rule.prunes(judged.verdict) != rule.prunes(before)) {
      flip_bit(&pruned_[clause * blocks_], judged.literal);
    }
    if (falls && rule.prunes(judged.verdict)) overdue_.push_back(clause);
  };
  for_each_bit(holds_, [&](size_t clause) {
    for (Included& each : included_[clause]) judge(clause, each, true);
  });
  for_each_bit(nearly_holds_, [&](size_t clause) {
    const auto is_false = [&](const Included& each) { return bit_at(false_.data(), each.literal); };
    judge(clause, *std::ranges::find_if(included_[clause], is_false), false);
  });
}

// A verdict of "prune" outlives the literal's place in the clause, or it would come straight back.
void Bank::give_feedback(size_t clause, bool is_member, const std::uint8_t* chance) {
  std::int32_t& weight = weights_[clause];
  const std::int32_t sign = weight > 0 ? 1 : -1;
  const bool holds = bit_at(holds_.data(), clause);
  Feedback feedback{none_.data(), none_.data(), chance, &pruned_[clause * blocks_]};
  if (is_member == (weight > 0)) {  // Type I: resemble this sample, or forget
    const bool has_room =
        settings_.max_literals == 0 || included_[clause].size() <= settings_.max_literals;
    feedback.rise = holds && has_room ? true_.data() : none_.data();
    feedback.may_fall = holds && has_room ? false_.data() : all_.data();
    if (holds && sign * weight < heaviest(settings_)) weight += sign;
  } else if (holds) {  // Type II: take up a literal that rules this sample out
    feedback.rise = false_.data();
    if (weight != sign) weight -= sign;

  } else if (judges_.empty()) {
    return;
  }
  nudge(clause, feedback);
}

void Bank::nudge(size_t clause, const Feedback& feedback) {
  if (!kernels().nudge(automata_of(clause), feedback, crossed_)) return;
  for_each_bit(crossed_, [&](size_t literal) { toggle(clause, literal); });
}

void Bank::toggle(size_t clause, size_t literal) {
  const size_t falsifier = literal < half() ? 2 * literal : 2 * (literal - half()) + 1;
  flip_bit(&includers_[clause / kBlockBits * 2 * half() + falsifier], clause % kBlockBits);
  // Sorted, so that the order of the random draws follows from the saved state.
  auto& included = included_[clause];
  const auto place = std::ranges::lower_bound(included, literal, {}, &Included::literal);
  CsIa::State unjudged = 0;
  CsIa::State& home = judges_.empty() ? unjudged : judges_[clause * 2 * half() + literal];
  if (place != included.end() && place->literal == literal) {
    home = place->verdict;
    included.erase(place);
  } else {
    included.insert(place, {static_cast<std::uint32_t>(literal), home});
  }
}

std::uint8_t Bank::automaton(size_t clause, size_t literal) const {
  const Block* planes = &automata_[(clause * blocks_ + literal / kBlockBits) * kStateBits];
  unsigned state = 0;
  for (size_t bit = 0; bit < kStateBits; ++bit) {
    state |= static_cast<unsigned>(bit_at(planes + bit, literal % kBlockBits)) << bit;
  }
  return static_cast<std::uint8_t>(state);
}

void Bank::add_to(WeightedClauses& weighted, Code label) const {
  for (size_t c = 0; c < settings_.clauses; ++c) {
    std::vector<std::uint32_t> literals;
    for (const Included& each : included_[c]) literals.push_back(each.literal);
    if (literals.empty()) continue;
    if (settings_.max_literals > 0 && literals.size() > settings_.max_literals) {
      std::ranges::stable_sort(literals, std::greater(), [&](size_t l) { return automaton(c, l); });
      literals.resize(settings_.max_literals);
      std::ranges::sort(literals);
    }
    for (const size_t l : literals) {
      weighted.clauses.literals.push_back(l < half() ? l : l - half() + settings_.features);
    }
    weighted.clauses.ends.push_back(weighted.clauses.literals.size());
    weighted.classes.push_back(label);
    weighted.weights.push_back(weights_[c]);
  }
}

void Bank::save(std::uint8_t* automata, CsIa::State* judges, std::int32_t* weights) const {
  std::ranges::copy(weights_, weights);
  for (size_t c = 0; c < settings_.clauses; ++c) {
    checkpoint();
    auto included = included_[c].begin();
    for (size_t outer = 0; outer < 2 * settings_.features; ++outer) {
      const size_t l = inner(outer);
      *automata++ = automaton(c, l);
      if (judges_.empty()) continue;
      const bool away = included != included_[c].end() && included->literal == l;
      *judges++ = away ? included++->verdict : judges_[c * 2 * half() + l];
    }
  }
}

void Bank::restore(const std::uint8_t* automata, const CsIa::State* judges,
                   const std::int32_t* weights) {
  *this = Bank(settings_);
  for (size_t c = 0; c < settings_.clauses; ++c) {
    checkpoint();
    const std::int64_t size = std::int64_t{weights[c]} * weights_[c];
    require(size >= 1 && size <= heaviest(settings_), "a clause's weight is out of range");
    weights_[c] = weights[c];
    for (size_t outer = 0; outer < 2 * settings_.features; ++outer) {
      const size_t l = inner(outer);
      if (!judges_.empty()) {
        const CsIa::State state = judges_[c * 2 * half() + l] = *judges++;
        require(judge_.valid(state), "a pruning automaton's state is out of range");
        if (judge_.prunes(state)) flip_bit(&pruned_[c * blocks_], l);
      }
      const unsigned changes = *automata++ ^ automaton(c, l);
      for (size_t bit = 0; bit < kStateBits; ++bit) {
        if (((changes >> bit) & 1) == 0) continue;
        flip_bit(automata_of(c) + l / kBlockBits * kStateBits + bit, l % kBlockBits);
        if (bit == kStateBits - 1) toggle(c, l);
      }
    }
  }
}

}  // namespace fsee
