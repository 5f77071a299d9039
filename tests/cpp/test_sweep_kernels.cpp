#include <bit>
#include <cmath>

#include "paths.hpp"
#include "random_problems.hpp"

using namespace fsee;

namespace {

std::vector<Word> lanes_of(std::span<const Batch> batches) {
  std::vector<Word> words;
  for (const Batch& own : batches) words.insert(words.end(), own.lane.begin(), own.lane.end());
  return words;
}

}  // namespace

TEST_CASE("batches are transposed, and their rows added up") {
  Random random(1);
  auto page = random_batches(50, random);
  page[0].lane.fill(~Word{0});
  for (const size_t count : {0, 1, 15, 16, 17, 33, 255, 256, 257, 700}) {
    std::vector<Row> rows(count);
    for (Row& row : rows) row = random.below(page.size());
    const size_t words = ceil_div(count, kWordBits);
    std::vector<Batch> planes(kWordBits * words), sums(2 * kWordBits);
    for (size_t bit = 0; bit < kWordBits; ++bit) {
      for (size_t i = 0; i < count; ++i) {
        for (size_t j = 0; j < kBatchFeatures; ++j) {
          const Word set = page[rows[i]].lane[j] >> bit & 1;
          planes[bit * words + i / kWordBits].lane[j] |= set << i % kWordBits;
          sums[2 * bit].lane[j] += set;
        }
      }
    }
    on_every_path([&] {
      std::vector<Batch> out(20 * words);
      kernels().transpose_batches(page.data(), rows, 5, 25, out.data(), words);
      CHECK(lanes_of(out) == lanes_of(std::span(planes).subspan(5 * words, out.size())));
      out.assign(sums.size(), {});
      kernels().count_rows(page.data(), rows, out.data(), 2);
      CHECK(lanes_of(out) == lanes_of(sums));
    });
  }
  on_every_path([&] {
    std::vector<Batch> out(kWordBits);
    kernels().count_rows(page.data(), std::vector<Row>(kMostCountedRows), out.data(), 1);
    CHECK(lanes_of(out) == std::vector<Word>(kWordBits * kBatchFeatures, kMostCountedRows));
  });
}

TEST_CASE("a mask selects rows, and clears words") {
  Random random(2);
  for (const size_t count : {1, 31, 32, 100}) {
    auto masks = random_batches(ceil_div(count, kWordBits), random);
    if (count % kWordBits != 0) masks.back().lane[3] &= (Word{1} << count % kWordBits) - 1;
    std::vector<Row> rows(count), selected;
    for (size_t i = 0; i < count; ++i) {
      rows[i] = random.below(1000);
      if (masks[i / kWordBits].lane[3] >> i % kWordBits & 1) selected.push_back(rows[i]);
    }
    auto cleared = masks;
    for (Batch& own : cleared) {
      for (const Word mask = own.lane[3]; Word& word : own.lane) word &= mask;
    }
    on_every_path([&] {
      std::vector<Row> out(count + kBatchFeatures);
      out.resize(kernels().select_rows(rows, &masks[0].lane[3], out.data()));
      CHECK(out == selected);
      std::vector<Batch> words(masks.size());
      kernels().mask_words(masks, &masks[0].lane[3], words.data());
      CHECK(lanes_of(words) == lanes_of(cleared));
    });
  }
}

TEST_CASE("a batch is counted in each run, alone and against a tile") {
  Random random(3);
  const std::vector<Row> ends{0, 1, 31, 62, 94, 94, 400};
  auto words = random_batches(ends.back(), random), tiles = random_batches(ends.back(), random);
  SUBCASE("random bits") {}
  SUBCASE("all ones, which would overflow a byte") {
    for (Batch& own : words) own.lane.fill(~Word{0});
    tiles = words;
  }
  std::vector<Batch> alone(ends.size()), both(ends.size() * kTileFeatures);
  for (size_t run = 0, w = 0; run < ends.size(); ++run) {
    for (; w < ends[run]; ++w) {
      for (size_t j = 0; j < kBatchFeatures; ++j) {
        alone[run].lane[j] += std::popcount(words[w].lane[j]);
        for (size_t t = 0; t < kTileFeatures; ++t)
          both[run * kTileFeatures + t].lane[j] +=
              std::popcount(words[w].lane[j] & tiles[w].lane[8 + t]);
      }
    }
  }
  on_every_path([&] {
    std::vector<Batch> out(alone.size());
    kernels().count_batch(words.data(), ends, out.data(), 1);
    CHECK(lanes_of(out) == lanes_of(alone));
    for (const Word lanes : {0xffff, 0x0180, 0x0007, 0xf000}) {
      out.assign(both.size(), {});
      kernels().count_tile(&tiles[0].lane[8], words.data(), lanes, ends, out.data(), kTileFeatures);
      for (size_t i = 0; i < out.size(); ++i) {
        for (size_t j = 0; j < kBatchFeatures; ++j) {
          if ((lanes >> j & 1) == 0) out[i].lane[j] = both[i].lane[j];
        }
      }
      CHECK(lanes_of(out) == lanes_of(both));
    }
  });
}

TEST_CASE("parts are subtracted from their whole") {
  Random random(4);
  const auto whole = random_batches(3, random), before = random_batches(9, random);
  auto expected = before;
  for (size_t i = 0; i < 3; ++i) {
    for (size_t j = 0; j < kBatchFeatures; ++j)
      expected[6 + i].lane[j] = whole[i].lane[j] - before[i].lane[j] - before[3 + i].lane[j];
  }
  on_every_path([&] {
    auto counts = before;
    kernels().subtract_parts(whole.data(), 3, 2, counts.data());
    CHECK(lanes_of(counts) == lanes_of(expected));
  });
}

TEST_CASE("the screen passes each pair that gains enough, and none that is far short") {
  Random random(5);
  for (int round = 0; round < 60; ++round) {
    const size_t classes = 2 + round % 2, planes = 1 + round % 3, values = planes + 1;
    const size_t rows = round % 5 == 0 ? 12 : 300;
    std::vector<int> arities(kTileFeatures + kBatchFeatures, values);
    const auto codes = random_rows(arities, rows, random);
    std::vector<Batch> tile(classes * planes), batch = tile;
    std::vector<Batch> both(classes * planes * planes * kTileFeatures);
    std::vector<ClassInCell> cell(classes);
    std::vector<std::vector<double>> tables(64, std::vector<double>(values * values * classes));
    const size_t rare = round % 4 == 0 ? 1 : rows / 4;
    for (size_t r = 0; r < rows; ++r) {
      const size_t y = r / rare + 1 < classes ? r / rare + 1 : 0;
      const Code* row = &codes[r * arities.size()];
      cell[y].group = y, ++cell[y].rows;
      for (size_t pair = 0; pair < tables.size(); ++pair) {
        const size_t t = pair / kBatchFeatures, j = pair % kBatchFeatures;
        const size_t a = row[t], b = row[kTileFeatures + j];
        ++tables[pair][(a * values + b) * classes + y];
        if (a < planes && j == 0) ++tile[y * planes + a].lane[t];
        if (b < planes && t == 0) ++batch[y * planes + b].lane[j];
        if (a < planes && b < planes)
          ++both[((y * planes + a) * planes + b) * kTileFeatures + t].lane[j];
      }
    }
    for (ClassInCell& own : cell) own.inverse_share = 1 / (own.share = 1.F * own.rows / rows);
    PairGains reached{}, past{};
    for (size_t pair = 0; pair < tables.size(); ++pair) {
      double gain = 0;
      for (size_t e = 0; e < tables[pair].size(); ++e) {
        const double n = tables[pair][e], *entry = &tables[pair][e - e % classes];
        const double expected = std::reduce(entry, entry + classes) * cell[e % classes].share;
        gain += n > 0 ? n * std::log(n / expected) : 0;
      }
      reached[pair] = gain - 1e-6 * rows;
      past[pair] = 1.01 * gain + 0.01;
    }
    const std::vector<Row> cell_ends{static_cast<Row>(classes)};
    const PairCounts counts{planes, planes,       tile.data(),
                            0,      batch.data(), both.data(),
                            planes, planes,       planes * kTileFeatures,
                            cell,   cell_ends};
    const PairSet wanted = random.bits();
    on_every_path([&] {
      CHECK(kernels().screen_pairs(counts, reached, wanted) == wanted);
      CHECK(kernels().screen_pairs(counts, past, wanted) == 0);
      for (const Bound bound : {Bound::kCoarse, Bound::kQuick}) {
        PairCounts looser = counts;
        looser.bound = bound;
        CHECK(kernels().screen_pairs(looser, reached, wanted) == wanted);
      }
    });
  }
}
