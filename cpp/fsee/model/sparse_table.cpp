#include "fsee/model/sparse_table.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace fsee {

void SparseTable::find_runs() {
  const size_t rows = values.size() / width;
  for (size_t row = 1; row <= rows; ++row) {
    bool follows = row < rows;
    for (size_t at = row * width; follows && at < (row + 1) * width; ++at)
      follows = chances[at] == chances[at - width] && values[at] == values[at - width] + 1;
    if (!follows) run_ends.push_back(row);
  }
}

std::shared_ptr<const SparseTable> sparse_table(std::span<const double> table, size_t arity) {
  constexpr size_t kAtOnce = 16;
  SparseTable sparse;
  std::vector<size_t> places;
  size_t row = 0;
  size_t in_row = 0;
  for (size_t first = 0; first < table.size(); first += kAtOnce) {
    const auto part = table.subspan(first, std::min(kAtOnce, table.size() - first));
    std::uint64_t any = 0;
    for (const double chance : part) any |= std::bit_cast<std::uint64_t>(chance);
    for (size_t at = first; any != 0 && at < first + part.size(); ++at) {
      if (table[at] == 0) continue;
      in_row = std::exchange(row, at / arity) == at / arity ? in_row + 1 : 1;
      if (4 * in_row > arity) return nullptr;
      sparse.width = std::max(sparse.width, in_row);
      places.push_back(at);
    }
  }
  sparse.width = std::max<size_t>(sparse.width, 1);
  sparse.values.resize(table.size() / arity * sparse.width);
  sparse.chances.resize(sparse.values.size());
  for (size_t to = 0; const size_t at : places) {
    to = std::max(to, at / arity * sparse.width);
    sparse.values[to] = static_cast<std::uint32_t>(at % arity);
    sparse.chances[to++] = table[at];
    // The padding repeats the row's last value, so that it does not break a run.
    std::fill(sparse.values.data() + to, sparse.values.data() + (at / arity + 1) * sparse.width,
              sparse.values[to - 1]);
  }
  sparse.find_runs();
  return std::make_shared<SparseTable>(std::move(sparse));
}

}  // namespace fsee
