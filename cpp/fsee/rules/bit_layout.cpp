#include "fsee/rules/bit_layout.hpp"

#include "fsee/base/indexing.hpp"
#include "fsee/rules/constants.hpp"
#include "fsee/rules/cuts.hpp"

namespace fsee {
namespace {

// The codes that get a bit, ascending: the commonest, with ties going to the lowest code.
template <class T>
std::vector<int> chosen_codes(const CodedColumn& column, Strided<T> codes) {
  std::vector<int> chosen = first_features(column.levels);
  if (chosen.size() <= rules::kMaxValueBits || column.is_cut) return chosen;
  std::vector<size_t> counts(chosen.size());
  for (size_t row = 0; row < codes.size; ++row) {
    if (codes[row] < counts.size()) ++counts[codes[row]];
  }
  return sorted(highest_by(chosen, [&](int code) { return counts[code]; }, rules::kMaxValueBits));
}

template <class T>
std::vector<int> learned_codes(const CodedColumn& column, Strided<T> codes, Outcome outcome,
                               const WeightedRows& sample, std::span<const double> values) {
  if (!values.empty()) {
    Matrix sums(column.levels, 2);
    for (size_t i = 0; i < sample.rows.size(); ++i) {
      const size_t code = codes[sample.rows[i]];
      if (code < sums.rows())
        sums[code][0] += sample.weights[i], sums[code][1] += sample.weights[i] * values[i];
    }
    return learn_value_cuts(sums);
  }
  const bool by_class = outcome.classes <= rules::kMostCutClasses;
  Matrix counts(column.levels, by_class ? outcome.classes : 1);
  for (size_t i = 0; i < sample.rows.size(); ++i) {
    const Row row = sample.rows[i];
    if (codes[row] < counts.rows())
      counts[codes[row]][by_class ? outcome.codes[row] : 0] += sample.weights[i];
  }
  return learn_cuts(counts);
}

}  // namespace

BitLayout::BitLayout(const Examples& examples, std::uint64_t seed) : outcome_(examples.outcome) {
  examples.require_rows(examples.rows());
  sample_ = sample_rows(examples, rules::kFittedRows, seed);
  values_ = standardised(examples, sample_).values;
}

template <class T>
void BitLayout::add(const CodedColumn& column, Strided<T> codes) {
  require(column.levels >= 0 && column.levels <= kMaxArity, "a column has too many values");
  if (column.levels + (column.has_missing ? 1 : 0) == 1) return;
  const auto add_bit = [&](int low, int high) {
    columns.push_back(column.index);
    lows.push_back(static_cast<Code>(low));
    highs.push_back(static_cast<Code>(high));
  };
  const bool learns = !sample_.rows.empty() && !column.is_category && column.levels > 2;
  require(!learns || codes.size == outcome_.codes.size(), "each row needs one outcome");
  for (const int code : learns ? learned_codes(column, codes, outcome_, sample_, values_)
                               : chosen_codes(column, codes)) {
    if (column.is_category) {
      add_bit(code, code);
    } else if (code > 0) {
      add_bit(code, column.levels - 1);
    }
  }
  if (column.has_missing) add_bit(column.levels, column.levels);
}

template void BitLayout::add(const CodedColumn&, Strided<std::uint8_t>);
template void BitLayout::add(const CodedColumn&, Strided<Code>);

}  // namespace fsee
