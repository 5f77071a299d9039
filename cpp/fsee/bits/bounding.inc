// Upper bounds on what a pair of features takes off the loss; see kernels.inc. They only decide
// which pairs are scored exactly, so their rounding may differ between builds.

// The planes of a tile and of a batch, as constants unless they are `kAnyPlanes`.
constexpr size_t kAnyPlanes = kMostPlanes + 1;

template <size_t TilePlanes, size_t BatchPlanes>
struct PairTables {
  static constexpr size_t kMostEntries = TilePlanes == kAnyPlanes ? kAnyPlanes * kAnyPlanes : (TilePlanes + 1) * (BatchPlanes + 1);

  const PairCounts& counts;
  size_t t, part;

  FSEE_INLINE size_t down() const { return TilePlanes == kAnyPlanes ? counts.tile_planes : TilePlanes; }
  FSEE_INLINE size_t across() const { return TilePlanes == kAnyPlanes ? counts.batch_planes : BatchPlanes; }
  FSEE_INLINE size_t entries() const { return (down() + 1) * (across() + 1); }

  // One group's whole table, from the counted entries and the margins.
  FSEE_INLINE void complete(const ClassInCell& own, Lanes* table) const {
    Lanes* const last = table + down() * (across() + 1);
    const Batch* margins = counts.batch + own.group * counts.batch_stride;
    last[across()] = Lanes{} + own.rows;
    for (size_t j = 0; j < across(); ++j) last[across()] -= last[j] = part_of(margins[j], part);
    for (size_t i = 0; i < down(); ++i, table += across() + 1) {
      const Batch* both = counts.both + (own.group * down() + i) * counts.both_stride + t;
      Lanes rest = Lanes{} + counts.tile[own.group * counts.tile_stride + i].lane[counts.tile_lane + t];
      for (size_t j = 0; j < across(); ++j) {
        table[j] = part_of(both[j * kTileFeatures], part);
        rest -= table[j];
        last[j] -= table[j];
      }
      last[across()] -= table[across()] = rest;
    }
  }
};

FSEE_INLINE Reals real(Lanes counts) { return __builtin_convertvector(Signed(counts), Reals); }
// A count that can be divided by. Only 0 changes.
FSEE_INLINE Reals above_zero(Reals count) { return count + 1e-20F; }
FSEE_INLINE Reals all(float value) { return value - Reals{}; }

// With r = 2^e (1 + x), ln r is e ln 2 + ln(1 + x), whose series lies above it after an odd term.
FSEE_INLINE Reals log_from_above(Reals r) {
  constexpr int kRootOfAHalf = 0x3f3504f3;
  constexpr int kMantissaBits = 23;
  const Signed e = (Signed(r) - kRootOfAHalf) >> kMantissaBits;
  const Reals x = Reals(Lanes(r) - (Lanes(e) << kMantissaBits)) - 1;
  Reals series = all(1.F / 5);
  for (const float term : {-1.F / 4, 1.F / 3, -1.F / 2, 1.F})
    series = multiply_add(series, x, all(term));
  return multiply_add(series, x, real(Lanes(e)) * std::numbers::ln2_v<float>);
}

// The sum of n ln(n / expected), for any number of classes.
template <class Tables>
FSEE_INLINE Reals close_bound(const Tables& tables, std::span<const ClassInCell> cell) {
  Lanes table[Tables::kMostEntries];
  Lanes totals[Tables::kMostEntries];
  Reals inverses[Tables::kMostEntries];
  tables.complete(cell[0], totals);
  for (const ClassInCell& own : cell.subspan(1)) {
    tables.complete(own, table);
    for (size_t e = 0; e < tables.entries(); ++e) totals[e] += table[e];
  }
  for (size_t e = 0; e < tables.entries(); ++e) inverses[e] = 1 / above_zero(real(totals[e]));
  Reals sum{};
  for (const ClassInCell& own : cell) {
    tables.complete(own, table);
    Reals gain{};
    for (size_t e = 0; e < tables.entries(); ++e) {
      const Reals n = real(table[e]);
      gain = multiply_add(n, log_from_above(n * inverses[e] * own.inverse_share), gain);
    }
    sum += gain;
  }
  return sum;
}

// For two classes with shares p and q, and no logarithm. By ln r <= (r - 1)(r + 5) / (4r + 2), an
// entry of n rows with a share of p + u gains at most n u^2 (1 / 4pq + 9 / (6p + 4u)(6q - 4u)).
// That is within 1% of the truth if p is a half, and loose only for a few rows of a rare class.
template <class Tables>
FSEE_INLINE Reals quick_bound(const Tables& tables, const ClassInCell& common,
                              const ClassInCell& rare) {
  Lanes commons[Tables::kMostEntries];
  Lanes rares[Tables::kMostEntries];
  tables.complete(common, commons);
  tables.complete(rare, rares);
  const Reals level = all(rare.inverse_share * common.inverse_share / 4);
  const Reals minus_p = all(-rare.share);
  const Reals twice_p = all(2 * rare.share);
  const Reals twice_q = all(2 * common.share);
  Reals sum{};
  for (size_t e = 0; e < tables.entries(); ++e) {
    const Reals n = real(commons[e] + rares[e]);
    const Reals excess = multiply_add(minus_p, n, real(rares[e]));
    const Reals u = excess * rough_inverse(above_zero(n));
    const Reals ninth = multiply_add(u, all(4.F / 3), twice_p) * multiply_add(u, all(-4.F / 3), twice_q);
    sum = multiply_add(excess * u, level + rough_inverse(ninth), sum);
  }
  return sum;
}

template <size_t TilePlanes, size_t BatchPlanes>
FSEE_TARGET PairSet screen_tables(const PairCounts& counts, const PairGains& needed, PairSet wanted) {
  PairSet passed = 0;
  for (size_t first = 0; first < needed.size(); first += kWidth) {
    auto open = static_cast<unsigned>(wanted >> first) & ((1U << kWidth) - 1);
    const PairTables<TilePlanes, BatchPlanes> tables{counts, first / kBatchFeatures,
                                                     first % kBatchFeatures / kWidth};
    Reals need;
    std::memcpy(&need, &needed[first], sizeof need);
    // What the quick bound lets through gets the close one.
    for (bool quick = true; open != 0; quick = false) {
      Reals gain{};
      bool is_close = true;
      size_t from = 0;
      for (const size_t end : counts.cell_ends) {
        if (quick && end - from == 2) {
          gain += quick_bound(tables, counts.classes[from], counts.classes[from + 1]);
          is_close = false;
        } else {
          gain += close_bound(tables, counts.classes.subspan(from, end - from));
        }
        from = end;
      }
      open &= lanes_at_least(gain, need);
      if (is_close) break;
    }
    passed |= PairSet{open} << first;
  }
  return passed;
}

FSEE_TARGET PairSet screen_pairs(const PairCounts& counts, const PairGains& needed, PairSet wanted) {
  const std::pair planes(counts.tile_planes, counts.batch_planes);
  const auto are = [&](size_t tile, size_t batch) { return planes == std::pair(tile, batch); };
  if (are(1, 1)) return screen_tables<1, 1>(counts, needed, wanted);
  if (are(2, 2)) return screen_tables<2, 2>(counts, needed, wanted);
  if (are(2, 1)) return screen_tables<2, 1>(counts, needed, wanted);
  return screen_tables<kAnyPlanes, kAnyPlanes>(counts, needed, wanted);
}
