#include <doctest/doctest.h>

#include <map>

#include "fsee/count/partition.hpp"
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
