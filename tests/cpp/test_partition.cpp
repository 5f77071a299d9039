#include <map>

#include "fsee/count/packed.hpp"
#include "fsee/count/sweep.hpp"
#include "paths.hpp"
#include "random_problems.hpp"

using namespace fsee;

namespace {

// By joint value of the features, then by outcome.
using Counts = std::map<size_t, std::map<Code, double>>;

// Feature 0 is the outcome throughout.
Counts naive_counts(const Table& table, const Subset& features) {
  Counts counts;
  for (size_t row = 0; row < table.rows(); ++row) {
    ++counts[cell_of(features, table.arities(), table.row(row))][table.column(0)[row]];
  }
  return counts;
}

doctest::Approx naive_loss(const Table& table, const Subset& features) {
  double loss = 0;
  for (const auto& [cell, outcomes] : naive_counts(table, features)) {
    double size = 0;
    for (const auto& [outcome, n] : outcomes) size += n;
    for (const auto& [outcome, n] : outcomes) loss -= n * std::log(n / size);
  }
  return doctest::Approx(loss).epsilon(1e-7);
}

}  // namespace

TEST_CASE("a partition holds the contingency table") {
  Random random(1);
  for (const int classes : {1, 2, 40}) {
    for (const size_t rows : {1, 33, 700}) {
      const Table table = random_table({classes, 2, 3, 1, 17, 900}, rows, random);
      for (const Subset& features : {Subset{}, {1}, {3}, {1, 2}, {2, 4}, {1, 5}, {1, 2, 3, 4}}) {
        Partition partition = Partition(table.outcome(0)).refined(table, features);
        Counts counts;
        for (size_t c = 0; c < partition.cells().size(); ++c) {
          const Row any = partition.rows_of(partition.first_group(c)).front();
          auto& cell = counts[cell_of(features, table.arities(), table.row(any))];
          for (Row g = partition.first_group(c); g < partition.cells()[c].end; ++g) {
            cell[partition.groups()[g].outcome] = partition.group_size(g);
          }
        }
        CHECK(counts == naive_counts(table, features));
        CHECK(nats(partition.loss()) == naive_loss(table, features));

        partition.drop_pure_cells();
        for (int by = 1; by <= 5; ++by) {
          const Loss loss = partition.loss_with(table.outcome(by));
          CHECK(nats(loss) == naive_loss(table, joined(features, {by})));
          CHECK(loss == partition.refined(table, {by}).loss());
        }
      }
    }
  }
}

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

TEST_CASE("a sweep finds the lowest loss on any threads and shards") {
  Random random(3);
  const Table table = random_table({3, 2, 20, 1, 3, 2, 16, 2, 2}, 600, random);
  const Partition rows(table.outcome(0));
  const Subset features = without(first_features(table.features()), {0});
  for (int order = 1; order <= 4; ++order) {
    const Subset best = std::ranges::min(subsets_of(features, order), {}, [&](const Subset& s) {
      return rows.refined(table, s).loss();
    });
    on_every_path([&] {
      SweepSettings settings{.order = order, .by_statistic = true, .threads = 3};
      CHECK(sweep(table, rows, features, settings).front().features == best);
      std::vector<Subset> screened;
      for (settings.shards = 3; settings.shard < settings.shards; ++settings.shard) {
        for (const Subset& s : screen(table, rows, features, settings)) screened.push_back(s);
      }
      CHECK(rank(table, rows, screened, settings).front().features == best);
    });
  }
}

TEST_CASE("a bad code adds no row") {
  Table table({2, 3});
  CHECK_THROWS_AS(table.append(std::vector<Code>{1, 2, 1, 3}), std::invalid_argument);
  CHECK(table.rows() == 0);
}
