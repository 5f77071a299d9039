// A copy of some rows of a table and its target.
#pragma once

#include "fsee/terms/target.hpp"

namespace fsee {

class Sample {
 public:
  // `rows` must ascend. The table's columns are the `features`, numbered from 0.
  Sample(const Table& whole, const Target& all, std::span<const Row> rows, const Subset& features);
  Sample(const Table& whole, const Target& all, std::span<const Row> rows);
  Sample(const Sample&) = delete;  // `table` and `target` point into this object
  Sample& operator=(const Sample&) = delete;

  Table table;
  Target target;

 private:
  std::vector<std::vector<double>> values_;
  std::vector<Code> codes_;
  Relation relation_;
};

}  // namespace fsee
