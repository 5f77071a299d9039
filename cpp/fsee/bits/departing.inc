// The bound of `screen_departures`; see kernels.hpp. No additive fit leaves less error than the
// best one, so the error of the fit from the two margins bounds the interaction from above.

// Some rows, and the sum of their scores.
struct Totals {
  Lanes rows;
  Reals sum;

  FSEE_INLINE void operator-=(const Totals& part) { rows -= part.rows, sum -= part.sum; }
};

using ScoredCell = std::span<const ScoredGroup>;

FSEE_INLINE Reals where(Signed holds, Reals value) { return Reals(holds & Signed(value)); }
FSEE_INLINE Reals larger(Reals a, Reals b) { return a > b ? a : b; }

FSEE_INLINE Totals totals_of(ScoredCell cell, const Batch* counts, size_t stride, size_t part) {
  Totals totals{};
  for (const ScoredGroup& group : cell) {
    const Lanes rows = part_of(counts[group.group * stride], part);
    totals.rows += rows, totals.sum += real(rows) * group.score;
  }
  return totals;
}

// Some features' totals and mean scores, for each of their values, in one cell.
template <size_t MostPlanes>
struct Margins {
  Totals totals[MostPlanes + 1];
  Reals means[MostPlanes + 1];
  Signed known[MostPlanes + 1];  // all ones if the value has rows, and is not the missing one
  Signed values{};               // minus the number of those

  // NOLINTNEXTLINE(*-member-init): only the planes in use are set
  FSEE_INLINE Margins(ScoredCell cell, Totals rest, const Batch* counts, size_t stride,
                      size_t planes, const Batch& missing, size_t part) {
    for (size_t i = 0; i < planes; ++i)
      rest -= totals[i] = totals_of(cell, counts + i, stride, part);
    totals[planes] = rest;
    for (Word i = 0; i <= planes; ++i) {
      means[i] = totals[i].sum / larger(real(totals[i].rows), all(1));
      values += known[i] = (part_of(missing, part) != i) & (totals[i].rows != 0);
    }
  }
};

template <size_t TilePlanes, size_t BatchPlanes>
FSEE_INLINE void add_departures(const PairCounts& counts, const PairScores& scores, ScoredCell cell,
                                size_t part, std::span<Reals> sums, Signed* freedoms) {
  const PairTables<TilePlanes, BatchPlanes> shape{counts, 0, part};
  const size_t down = shape.down();
  const size_t across = shape.across();
  Totals whole{};
  for (const ScoredGroup& group : cell)
    whole.rows += group.rows, whole.sum += static_cast<float>(group.rows) * group.score;
  const float mean = whole.sum[0] / static_cast<float>(whole.rows[0]);
  const Margins<TilePlanes> tile(cell, whole, counts.tile, counts.tile_stride, down,
                                 *scores.tile_missing, counts.tile_lane / kWidth);
  const Margins<BatchPlanes> batch(cell, whole, counts.batch, counts.batch_stride, across,
                                   *scores.batch_missing, part);
  for (size_t t = 0; t < sums.size(); ++t) {
    const size_t lane = counts.tile_lane % kWidth + t;
    Totals last[BatchPlanes + 1];
    for (size_t j = 0; j < across; ++j) last[j] = batch.totals[j];
    Reals sum{};
    Signed entries{};  // minus the number that have rows
#pragma GCC unroll 4
    for (size_t i = 0; i <= down; ++i) {
      Totals rest{Lanes{} + tile.totals[i].rows[lane], all(tile.totals[i].sum[lane])};
      const Reals shift = all(tile.means[i][lane] - mean);
      const Signed known = Signed{} + tile.known[i][lane];
#pragma GCC unroll 4
      for (size_t j = 0; j <= across; ++j) {
        Totals entry = j == across ? rest : last[j];
        if (i < down && j < across) {
          const Batch* both = counts.both + i * counts.both_stride + j * kTileFeatures + t;
          last[j] -= entry = totals_of(cell, both, down * counts.both_stride, part);
        }
        rest -= entry;
        const Reals n = real(entry.rows);
        const Reals excess = entry.sum - n * (shift + batch.means[j]);
        const Signed counted = known & batch.known[j] & (Signed(entry.rows) > 0);
        sum += where(counted, excess * excess / larger(n + scores.skew * excess, n / 2));
        entries += counted;
      }
    }
    const Signed freedom = batch.values + tile.values[lane] + 1 - entries;
    sums[t] += sum, freedoms[t] += freedom & (freedom > 0) & (entries != 0);
  }
}

template <size_t TilePlanes, size_t BatchPlanes>
FSEE_TARGET PairSet screen_sums(const PairCounts& counts, const PairScores& scores,
                                PairSet wanted) {
  const float square = scores.bar * scores.bar;
  PairSet passed = 0;
  for (size_t part = 0; part < kParts; ++part) {
    const size_t features = features_in(wanted, part);
    if (features == 0) continue;
    Reals sums[kTileFeatures] = {};
    Signed freedoms[kTileFeatures] = {};
    for (size_t from = 0; const size_t end : scores.cell_ends) {
      add_departures<TilePlanes, BatchPlanes>(counts, scores,
                                              scores.groups.subspan(from, end - from), part,
                                              {sums, features}, freedoms);
      from = end;
    }
    for (size_t t = 0; t < features; ++t) {
      // The comparison of square roots, squared twice.
      const Reals freedom = real(Lanes(freedoms[t]));
      const Reals spare = sums[t] - freedom - square;
      const Reals reached = where((spare > 0) & (freedom > 0), spare * spare);
      passed |= PairSet{lanes_at_least(reached, 4 * square * larger(freedom, all(1)))}
                << (t * kBatchFeatures + part * kWidth);
    }
  }
  return passed & wanted;
}

FSEE_TARGET PairSet screen_departures(const PairCounts& counts, const PairScores& scores,
                                      PairSet wanted) {
  return by_planes(counts, [&]<size_t TilePlanes, size_t BatchPlanes>() {
    return screen_sums<TilePlanes, BatchPlanes>(counts, scores, wanted);
  });
}
