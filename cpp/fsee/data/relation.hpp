// How a table's rows are related, and so are not each new evidence.
#pragma once

#include <span>

#include "fsee/base/types.hpp"

namespace fsee {

// Every row of a table, in chains of related rows: each subject's visits, or one series in time.
struct Chains {
  // A chain for each of the `units`, which are by row. Its rows are as `order` lists them.
  static Chains of_units(std::span<const Row> units, std::span<const Row> order);
  static Chains of_series(std::vector<Row> order);

  size_t count() const { return ends.size(); }
  std::span<const Row> chain(size_t number) const {
    const Row first = number == 0 ? 0 : ends[number - 1];
    return std::span(rows).subspan(first, ends[number] - first);
  }
  // Each row's chain.
  std::vector<Row> numbers() const;
  // The chains of a table whose row i is row `origins[i]` of this one. The origins must not
  // descend.
  Chains taken(std::span<const Row> origins) const;

  std::vector<Row> rows;
  std::vector<Row> ends;  // where each chain ends in `rows`
};

// One way in which rows are related.
struct Kinship {
  enum class Kind : std::uint8_t {
    kGroups,    // named by the user
    kSubjects,  // found in the data; new rows are taken to be of new subjects
    kBatches,   // few and large; new rows may be of known batches, so their name is a candidate
    kSeries,
    kCopies,  // of one weighted row
  };

  Kind kind;
  Chains chains;
  Subset columns;  // those that tell the chains apart
  int clock = -1;  // the column that orders a series, if one does
  // Whether the series is sorted by class. The columns may then drift, but the errors say nothing.
  bool by_class = false;
  double design_effect = 1;  // how many times a test that ignored this could overstate its evidence

  // Whether `feature` names the chains and is a candidate, so that its own test ignores them.
  bool is_named_by(int feature) const;
};

struct Relation {
  // The relation in a table whose row i is row `origins[i]` of this one. The origins must not
  // descend. Rows of one origin are related as copies.
  Relation taken(std::span<const Row> origins) const;
  void validate(size_t rows) const;

  std::vector<Kinship> kinships;  // none if the rows are independent
  std::vector<Row> blocks;        // by row, what a fold holds out whole; empty if single rows
  bool in_order = false;          // whether the blocks are stretches of time, numbered in order
};

}  // namespace fsee
