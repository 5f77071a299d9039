#include "fsee/count/packed.hpp"
#include "paths.hpp"
#include "random_problems.hpp"

using namespace fsee;

TEST_CASE("bit counts give exactly the losses of sorted rows") {
  Random random(2);
  std::vector arities{3, 4, 2, 1, 16, 3, 2, 2};
  Subset features{2, 3, 4, 5, 6, 7};
  std::vector<size_t> sizes{1, 32, 33, 500};
  SUBCASE("mixed arities") {}
  SUBCASE("constant features at both ends") { arities = {2, 2, 1, 1, 9, 2, 2, 1}; }
  SUBCASE("only constant features") { arities = {2, 2, 1, 1, 1, 1, 1, 1}; }
  SUBCASE("scattered over three pages") {
    arities.assign(40, 16);
    features = {2, 16, 17, 18, 34, 39};
  }
  SUBCASE("cells past the table of logarithms") {
    arities = {2, 1, 2, 3, 2};
    features = {2, 3, 4};
    sizes = {NLogN::kTabled - 1, NLogN::kTabled, 3 * NLogN::kTabled};
  }
  for (const size_t rows : sizes) {
    const Table table = random_table(arities, rows, random);
    const Partition partition = Partition(table.outcome(0)).refined(table, {1});
    on_every_path([&] {
      PackedPartition packed;
      packed.pack(table, partition, features);
      for (size_t i = 0; i < features.size(); ++i) {
        const Partition refined = partition.refined(table, {features[i]});
        CHECK(packed.single_losses()[i] == refined.loss());
        for (size_t j = i + 1; j < features.size() && table.arity(features[i]) == 2; ++j) {
          const auto triples = packed.triple_losses(i, j);
          for (size_t k = j + 1; k < features.size(); k += 3) {
            CHECK(triples[k - j - 1] == refined.refined(table, {features[j], features[k]}).loss());
          }
        }
        const auto pairs = packed.pair_losses(i);
        REQUIRE(pairs.size() == features.size() - i - 1);
        for (size_t j = 0; j < pairs.size(); ++j) {
          CHECK(pairs[j] == refined.loss_with(table.outcome(features[i + 1 + j])));
        }
      }
    });
  }
}
