// Seeded inputs for the tests and the microbenchmarks.
#pragma once

#include <numeric>

#include "fsee/base/indexing.hpp"
#include "fsee/base/random.hpp"
#include "fsee/data/table.hpp"
#include "fsee/model/factored_mdp.hpp"

namespace fsee {

inline std::vector<Block> random_blocks(size_t count, Random& random) {
  std::vector<Block> blocks(count);
  for (Block& block : blocks) {
    for (Word& word : block.lane) word = static_cast<Word>(random.bits());
  }
  return blocks;
}

inline std::vector<Batch> random_batches(size_t count, Random& random) {
  std::vector<Batch> batches(count);
  for (Batch& batch : batches) {
    for (Word& word : batch.lane) word = static_cast<Word>(random.bits());
  }
  return batches;
}

inline std::vector<Code> random_rows(const std::vector<int>& arities, size_t rows, Random& random) {
  std::vector<Code> codes;
  for (size_t row = 0; row < rows; ++row) {
    for (const int arity : arities) codes.push_back(static_cast<Code>(random.below(arity)));
  }
  return codes;
}

inline Table random_table(const std::vector<int>& arities, size_t rows, Random& random) {
  Table table(arities);
  table.append(random_rows(arities, rows, random));
  return table;
}

// Each column repeats one value on its own share of the rows: none, nearly all, or in between.
inline Table uneven_table(const std::vector<int>& arities, size_t rows, Random& random) {
  std::vector<std::vector<Code>> columns;
  for (const int arity : arities) {
    const double share = 1.4 * random.uniform() - 0.3;
    const size_t usual = random.below(arity);
    for (Code& code : columns.emplace_back(rows))
      code = static_cast<Code>(random.uniform() < share ? usual : random.below(arity));
  }
  return Table::of_columns(std::move(columns), arities);
}

// `rule` of each row, flipped with the chance `noise`.
inline std::vector<Code> noisy_outcome(const Table& table, auto rule, double noise,
                                       Random& random) {
  std::vector<Code> outcome;
  for (size_t r = 0; r < table.rows(); ++r) {
    outcome.push_back(static_cast<Code>((rule(table.row(r)) != 0) != (random.uniform() < noise)));
  }
  return outcome;
}

// Values from 0 to `most`.
inline Factor random_factor(const Subset& scope, std::span<const int> arities, size_t width,
                            double most, Random& random) {
  Factor factor{scope,
                std::vector<double>(static_cast<size_t>(cell_count(scope, arities)) * width)};
  for (double& value : factor.values) value = most * random.uniform();
  return factor;
}

// Rows of probabilities that each sum to `mass`.
inline Factor random_dynamics(int feature, const Subset& scope, std::span<const int> arities,
                              double mass, Random& random) {
  const int width = arities[feature];
  Factor factor = random_factor(scope, arities, width, 1, random);
  for (auto row = factor.values.begin(); row != factor.values.end(); row += width) {
    const double scale = mass / std::accumulate(row, row + width, 0.0);
    for (double& chance : std::span(row, width)) chance *= scale;
  }
  return factor;
}

}  // namespace fsee
