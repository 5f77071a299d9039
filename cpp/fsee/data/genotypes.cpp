#include "fsee/data/genotypes.hpp"

#include <algorithm>
#include <cstring>

#include "fsee/base/parallel.hpp"

namespace fsee {
namespace {

constexpr size_t kPeopleAByte = 4;

size_t bytes_a_snp(std::span<const std::uint8_t> bytes, size_t people, std::span<const Row> kept) {
  const size_t width = ceil_div(people, kPeopleAByte);
  require(!kept.empty() && std::ranges::max(kept) < people && bytes.size() % width == 0,
          "the genotypes are not those of so many people");
  return width;
}

}  // namespace

Table genotype_table(std::span<const std::uint8_t> bytes, size_t people, std::span<const Row> kept,
                     int threads) {
  constexpr std::array<Code, 4> kCodes{2, 3, 1, 0};
  const size_t width = bytes_a_snp(bytes, people, kept);
  std::vector<std::vector<Code>> columns(bytes.size() / width);
  std::array<std::array<Code, kPeopleAByte>, 256> unpacked{};
  for (size_t byte = 0; byte < unpacked.size(); ++byte) {
    for (size_t i = 0; i < kPeopleAByte; ++i) unpacked[byte][i] = kCodes[byte >> 2 * i & 3];
  }
  std::vector<int> arities(columns.size());
  std::vector everyone(worker_count(columns.size(), threads),
                       std::vector<Code>(width * kPeopleAByte));
  parallel_for(columns.size(), threads, [&](size_t snp, int worker) {
    Code* const codes = everyone[worker].data();
    for (size_t at = 0; at < width; ++at)
      std::memcpy(codes + at * kPeopleAByte, &unpacked[bytes[snp * width + at]],
                  sizeof unpacked[0]);
    columns[snp] = gathered(codes, kept);
    arities[snp] = std::ranges::max(columns[snp]) + 1;
  });
  return Table::of_columns(std::move(columns), std::move(arities), threads);
}

Subset varying_snps(std::span<const std::uint8_t> bytes, size_t people, std::span<const Row> kept) {
  const size_t width = bytes_a_snp(bytes, people, kept);
  return filtered(numbers_below<int>(bytes.size() / width), [&](size_t snp) {
    const auto genotype = [&](Row person) {
      return bytes[snp * width + person / kPeopleAByte] >> person % kPeopleAByte * 2 & 3;
    };
    return std::ranges::adjacent_find(kept, std::not_equal_to(), genotype) != kept.end();
  });
}

}  // namespace fsee
