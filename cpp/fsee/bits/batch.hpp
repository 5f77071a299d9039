// What the kernels of a sweep read and write: sixteen features side by side.
#pragma once

#include <array>
#include <span>

#include "fsee/base/types.hpp"

namespace fsee {

inline constexpr size_t kBatchFeatures = 16;
// A tile is this many neighbouring features, counted against a batch at once to share its loads.
inline constexpr size_t kTileFeatures = 4;
inline constexpr size_t kMostPlanes = 15;

// A word of bits, or a count, for each feature.
struct alignas(64) Batch {
  std::array<std::uint32_t, kBatchFeatures> lane{};
};

// Bit 16 t + j stands for the pair of a tile's feature t and a batch's feature j.
using PairSet = std::uint64_t;
using PairGains = std::array<float, kTileFeatures * kBatchFeatures>;

// The rows of one outcome, in a cell that has several outcomes.
struct ClassInCell {
  Row group;
  Row rows;
  float share, inverse_share;  // of the cell's rows
};

// The contingency tables of a tile's features by a batch's, in each group of rows. A feature has a
// plane for each value but one, whose counts follow by subtraction.
struct PairCounts {
  size_t tile_planes, batch_planes;
  const Batch* tile;   // [group * tile_stride + plane]
  size_t tile_lane;    // of the tile's first feature
  const Batch* batch;  // [group * batch_stride + plane]
  const Batch* both;   // [(group * tile_planes + i) * both_stride + j * kTileFeatures + t]
  size_t tile_stride, batch_stride, both_stride;

  std::span<const ClassInCell> classes;  // by cell; of two, the commoner comes first
  std::span<const Row> cell_ends;
  bool coarsely = false;  // a quicker screen, which lets more pairs through
};

}  // namespace fsee
