#include "fsee/data/genotypes.hpp"

#include <algorithm>

#include "fsee/base/parallel.hpp"

namespace fsee {

Table genotype_table(std::span<const std::uint8_t> bytes, size_t people,
                     std::span<const Row> kept) {
  constexpr size_t kPeopleAByte = 4;
  constexpr std::array<Code, 4> kCodes{2, 3, 1, 0};
  const size_t width = ceil_div(people, kPeopleAByte);
  require(!kept.empty() && std::ranges::max(kept) < people && bytes.size() % width == 0,
          "the genotypes are not those of so many people");
  std::vector<std::vector<Code>> columns(bytes.size() / width);
  std::vector<int> arities;
  for (const std::uint8_t* snp = bytes.data(); std::vector<Code>& column : columns) {
    checkpoint();
    column.resize(kept.size());
    std::ranges::transform(kept, column.begin(), [&](Row person) {
      return kCodes[snp[person / kPeopleAByte] >> 2 * (person % kPeopleAByte) & 3];
    });
    arities.push_back(std::ranges::max(column) + 1);
    snp += width;
  }
  return Table::of_columns(std::move(columns), std::move(arities));
}

}  // namespace fsee
