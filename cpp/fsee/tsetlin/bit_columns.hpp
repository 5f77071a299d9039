// Transposes samples, so that a literal is a set of rows and a clause an intersection of sets.
#pragma once

#include <bit>

#include "fsee/tsetlin/samples.hpp"

namespace fsee {

// A set of rows as a bitset, padded to whole words.
using RowSet = std::vector<Word>;

size_t count_rows(std::span<const Word> rows);

template <class Visit>
void for_each_row(std::span<const Word> rows, Visit visit) {
  for (size_t w = 0; w < rows.size(); ++w) {
    for (Word bits = rows[w]; bits != 0; bits &= bits - 1)
      visit(w * kWordBits + std::countr_zero(bits));
  }
}

class BitColumns {
 public:
  BitColumns(const Samples& samples, std::span<const Row> rows);

  size_t features() const { return features_; }
  const RowSet& all() const { return all_; }
  // The rows where a literal is true. Literal f is feature f, and `features() + f` its negation.
  std::span<const Word> rows_with(size_t literal) const {
    return std::span(words_).subspan(literal * all_.size(), all_.size());
  }
  void intersect(RowSet& rows, size_t literal) const;
  RowSet rows_with_all(std::span<const std::uint32_t> literals) const;

 private:
  size_t features_;
  RowSet all_;
  std::vector<Word> words_;
};

}  // namespace fsee
