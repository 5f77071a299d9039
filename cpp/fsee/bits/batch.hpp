// The data of the SIMD kernels that score every subset of features, in batches of 16 features.
#pragma once

#include <array>
#include <span>

#include "fsee/base/types.hpp"

namespace fsee {

inline constexpr size_t kBatchFeatures = 16;
// A tile is this many adjacent features, paired with a batch of 16 in one pass to share loads.
inline constexpr size_t kTileFeatures = 4;
inline constexpr size_t kMostPlanes = 15;

// A 32-bit word of row bits, or a count, for each of 16 features.
struct alignas(64) Batch {
  std::array<std::uint32_t, kBatchFeatures> lane{};
};

// A set of feature pairs: bit 16 t + j pairs the t-th of 4 features with the j-th of 16 features.
using PairSet = std::uint64_t;
using PairGains = std::array<float, kTileFeatures * kBatchFeatures>;

// The rows of one outcome class, in a contingency-table cell that holds more than one class.
struct ClassInCell {
  Row group;
  Row rows;
  float share, inverse_share;  // the class's share of the cell's rows, and 1 / share
};

// Upper bounds on a pair's gain, quickest and loosest first. All are close for over two classes.
enum class Bound : std::uint8_t { kCoarse, kQuick, kClose };

// The contingency tables of 4 features (a tile) by 16 (a batch), in each group of rows. A feature
// has a plane, or indicator bitmap, for each value but one, whose counts follow by subtraction.
struct PairCounts {
  size_t tile_planes, batch_planes;
  const Batch* tile;   // [group * tile_stride + plane]
  size_t tile_lane;    // the lane of the tile's first feature
  const Batch* batch;  // [group * batch_stride + plane]
  const Batch* both;   // [(group * tile_planes + i) * both_stride + j * kTileFeatures + t]
  size_t tile_stride, batch_stride, both_stride;

  std::span<const ClassInCell> classes;  // by cell; the commoner of two classes is first
  std::span<const Row> cell_ends;
  Bound bound = Bound::kClose;
};

// A group of rows that all have one score, such as a rounded residual.
struct ScoredGroup {
  Row group;
  Row rows;
  float score;
};

// What `screen_departures` needs besides the counts. The scores have a variance of about 1.
struct PairScores {
  std::span<const ScoredGroup> groups;  // by cell
  std::span<const Row> cell_ends;
  const Batch *tile_missing, *batch_missing;  // each feature's plane of missing values, if any
  float skew;                                 // a third of the scores' skewness
  float bar;                                  // positive
};

}  // namespace fsee
