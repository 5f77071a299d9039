#include "fsee/data/genotypes.hpp"

#include <algorithm>
#include <cstring>

#include "fsee/base/parallel.hpp"

namespace fsee {
namespace {

constexpr size_t kPeopleAByte = 4;
constexpr std::array<Code, 4> kCodes{2, 3, 1, 0};  // by the two bits in the file

size_t bytes_a_snp(std::span<const std::uint8_t> bytes, size_t people, std::span<const Row> kept) {
  const size_t width = ceil_div(people, kPeopleAByte);
  require(!kept.empty() && std::ranges::max(kept) < people && bytes.size() % width == 0,
          "the genotypes are not those of so many people");
  return width;
}

}  // namespace

Table genotype_table(std::span<const std::uint8_t> bytes, size_t people, std::span<const Row> kept,
                     int threads) {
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
  Table table = Table::of_columns(std::move(columns), std::move(arities), threads);
  for (int snp = 0; snp < std::ssize(table.arities()); ++snp) table.keep_levels(snp, {0, 1, 2});
  return table;
}

std::vector<Row> genotype_counts(std::span<const std::uint8_t> bytes, size_t people,
                                 std::span<const Row> kept) {
  const size_t width = bytes_a_snp(bytes, people, kept);
  // A byte adds its people to four 16-bit counts at once. Those who are not kept are cleared to 0.
  constexpr size_t kBytesAtOnce = 16'000;
  std::array<std::uint64_t, 256> counts_in{};
  for (size_t byte = 0; byte < counts_in.size(); ++byte) {
    for (size_t i = 0; i < kPeopleAByte; ++i)
      counts_in[byte] += std::uint64_t{1} << 16 * kCodes[byte >> 2 * i & 3];
  }
  std::vector<std::uint8_t> masks(width);
  for (const Row person : kept) masks[person / kPeopleAByte] |= 3 << person % kPeopleAByte * 2;
  std::vector<Row> counts(bytes.size() / width * kCodes.size());
  for (size_t snp = 0; snp < bytes.size() / width; ++snp) {
    Row* const own = &counts[snp * kCodes.size()];
    for (size_t first = 0; first < width; first += kBytesAtOnce) {
      std::uint64_t packed = 0;
      for (size_t at = first; at < std::min(width, first + kBytesAtOnce); ++at)
        packed += counts_in[bytes[snp * width + at] & masks[at]];
      for (size_t code = 0; code < kCodes.size(); ++code) own[code] += packed >> 16 * code & 0xffff;
    }
    own[kCodes[0]] -= width * kPeopleAByte - kept.size();
  }
  return counts;
}

}  // namespace fsee
