#include "fsee/related/likeness.hpp"

#include <bit>
#include <utility>

#include "fsee/base/parallel.hpp"
#include "fsee/data/ranks.hpp"

namespace fsee {

bool Likeness::is_clear() const { return errors > related::kLikenessErrors; }

Compared::Compared(const Table& table, int feature)
    : codes_(table.column(feature)),
      values_(table.values(feature).value_or(Strided<double>())),
      levels_(table.levels(feature)),
      ordered_(values_.size > 0 || !levels_.empty()) {}

Compared::Compared(const Target& target)
    : codes_(target.outcome.codes),
      values_(Strided<double>::of(target.real ? target.values : std::span<const double>())),
      ordered_(!target.values.empty()) {}

bool Compared::same(Row a, Row b) const {
  return (codes_.empty() || codes_[a] == codes_[b]) &&
         (values_.size == 0 || !std::islessgreater(values_[a], values_[b]));
}

Likeness Compared::likeness(std::span<const Trio> trios, bool exactly) const {
  const auto distance = [&](Row a, Row b) {
    if (exactly || !ordered_) return same(a, b) ? 0.0 : 1.0;
    const double gap = codes_[a] - codes_[b];
    return gap * gap;
  };
  double gaps = 0;
  double squares = 0;
  double of_far = 0;
  double of_random = 0;
  for (Row other = trios.empty() ? 0 : trios.back().near; const Trio& trio : trios) {
    const double far = distance(trio.row, trio.far);
    const double gap = far - distance(trio.row, trio.near);
    gaps += gap, squares += gap * gap, of_far += far;
    of_random += distance(trio.row, std::exchange(other, trio.near));
  }
  if (squares == 0 || of_random == 0) return {};
  return {gaps / std::max(of_random, of_far), gaps / std::sqrt(squares), of_far / of_random};
}

// Hashes ever larger batches of columns, each only for the rows that are still tied.
std::vector<Row> first_alike(std::span<const Compared> columns, size_t rows) {
  constexpr size_t kCodesAValue = 32;  // this many columns of codes part rows as a real one does
  std::vector<Row> numbers = numbers_below<Row>(rows);
  std::vector<Row> tied = numbers;
  std::vector<std::uint64_t> hashes(rows);
  for (size_t done = 0, batch = 1; done < columns.size() && !tied.empty(); batch *= 2) {
    for (size_t cost = 0; done < columns.size() && cost < batch * kCodesAValue; ++done) {
      checkpoint();
      for (const Row row : tied) {
        const double value = columns[done][row];
        const auto bits = std::isnan(value) ? 1 : std::bit_cast<std::uint64_t>(value + 0.0);
        hashes[row] = std::rotl((hashes[row] ^ bits ^ bits >> 32) * 0x9e3779b97f4a7c15, 29);
      }
      cost += columns[done].is_real() ? kCodesAValue : 1;
    }
    // With its top two bits clear, a hash is the bits of a finite double.
    const Ranking ranking(
        mapped(tied, [&](Row row) { return std::bit_cast<double>(hashes[row] >> 2); }));
    for (size_t i = 0; i < ranking.runs(); ++i) {
      const auto run = ranking.run(i);
      for (const Row place : run) numbers[tied[place]] = tied[run[0]];
    }
    std::vector<bool> shared(rows);
    for (const Row row : tied) shared[numbers[row]] = shared[numbers[row]] || numbers[row] != row;
    std::erase_if(tied, [&](Row row) { return !shared[numbers[row]]; });
  }
  return numbers;
}

}  // namespace fsee
