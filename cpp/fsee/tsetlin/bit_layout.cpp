#include "fsee/tsetlin/bit_layout.hpp"

#include "fsee/base/indexing.hpp"
#include "fsee/tsetlin/constants.hpp"

namespace fsee {
namespace {

// The codes that get a bit, ascending. Of equally common ones, the lowest are taken.
template <class T>
std::vector<int> chosen_codes(const CodedColumn& column, Strided<T> codes) {
  std::vector<int> chosen = first_features(column.levels);
  if (chosen.size() <= tsetlin::kMaxValueBits || column.is_cut) return chosen;
  std::vector<size_t> counts(chosen.size());
  for (size_t row = 0; row < codes.size; ++row) {
    if (codes[row] < counts.size()) ++counts[codes[row]];
  }
  std::ranges::stable_sort(chosen, std::greater{}, [&](int code) { return counts[code]; });
  chosen.resize(tsetlin::kMaxValueBits);
  std::ranges::sort(chosen);
  return chosen;
}

}  // namespace

template <class T>
void BitLayout::add(const CodedColumn& column, Strided<T> codes) {
  require(column.levels >= 0 && column.levels <= kMaxArity, "a column has too many values");
  if (column.levels + (column.has_missing ? 1 : 0) == 1) return;
  const auto add_bit = [&](int low, int high) {
    columns.push_back(column.index);
    lows.push_back(static_cast<Code>(low));
    highs.push_back(static_cast<Code>(high));
  };
  for (const int code : chosen_codes(column, codes)) {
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
