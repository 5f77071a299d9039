// Upper bounds on the log-likelihood gained from a pair of features; see kernels.inc. They only
// decide which pairs are scored exactly, so their rounding may differ between instruction sets.

// As a template argument, means that the features' numbers of values are known only at run time.
constexpr size_t kAnyPlanes = kMostPlanes + 1;

template <size_t TilePlanes, size_t BatchPlanes>
struct PairTables {
  static constexpr size_t kMostEntries =
      TilePlanes == kAnyPlanes ? kAnyPlanes * kAnyPlanes : (TilePlanes + 1) * (BatchPlanes + 1);

  const PairCounts& counts;
  size_t t, part;

  FSEE_INLINE size_t down() const {
    return TilePlanes == kAnyPlanes ? counts.tile_planes : TilePlanes;
  }
  FSEE_INLINE size_t across() const {
    return TilePlanes == kAnyPlanes ? counts.batch_planes : BatchPlanes;
  }
  FSEE_INLINE size_t entries() const { return (down() + 1) * (across() + 1); }

  // Fills in one class's contingency table for a pair, from the counted entries and the margins.
  FSEE_INLINE void complete(const ClassInCell& outcome, Lanes* table) const {
    Lanes* const last = table + down() * (across() + 1);
    const Batch* margins = counts.batch + outcome.group * counts.batch_stride;
    last[across()] = Lanes{} + outcome.rows;
    for (size_t j = 0; j < across(); ++j) last[across()] -= last[j] = part_of(margins[j], part);
    for (size_t i = 0; i < down(); ++i, table += across() + 1) {
      const Batch* both = counts.both + (outcome.group * down() + i) * counts.both_stride + t;
      Lanes rest =
          Lanes{} + counts.tile[outcome.group * counts.tile_stride + i].lane[counts.tile_lane + t];
      for (size_t j = 0; j < across(); ++j) {
        table[j] = part_of(both[j * kTileFeatures], part);
        rest -= table[j];
        last[j] -= table[j];
      }
      last[across()] -= table[across()] = rest;
    }
  }
};

constexpr float kRoughSlack = 1.002F;  // covers the error of `rough_inverse`
constexpr float kNearlyZero = 1e-20F;  // added to a count, to avoid dividing by 0

FSEE_INLINE Reals real(Lanes counts) { return __builtin_convertvector(Signed(counts), Reals); }
FSEE_INLINE Reals all(float value) { return value - Reals{}; }

// An upper bound on ln r = e ln 2 + ln(1 + x), where r = 2^e (1 + x), by five terms of the series.
FSEE_INLINE Reals log_from_above(Reals r) {
  constexpr Word kRootOfAHalf = 0x3f3504f3;
  constexpr int kMantissaBits = 23;
  const Signed e = Signed(Lanes(r) - kRootOfAHalf) >> kMantissaBits;
  const Reals x = Reals(Lanes(r) - (Lanes(e) << kMantissaBits)) - 1;
  Reals series = all(1.F / 5);
  for (const float term : {-1.F / 4, 1.F / 3, -1.F / 2, 1.F})
    series = multiply_add(series, x, all(term));
  return multiply_add(series, x, real(Lanes(e)) * std::numbers::ln2_v<float>);
}

// An upper bound on the sum of n ln(n / expected), for `Classes` classes, or any number if it is 0.
template <size_t Classes, class Tables>
FSEE_INLINE Reals close_bound(const Tables& tables, std::span<const ClassInCell> cell) {
  Lanes kept[std::max<size_t>(Classes, 1)][Tables::kMostEntries];
  Lanes totals[Tables::kMostEntries];
  Reals inverses[Tables::kMostEntries];
  const size_t classes = Classes == 0 ? cell.size() : Classes;
  for (size_t c = 0; c < classes; ++c) {
    Lanes* const table = kept[Classes == 0 ? 0 : c];
    tables.complete(cell[c], table);
    for (size_t e = 0; e < tables.entries(); ++e)
      totals[e] = c == 0 ? table[e] : totals[e] + table[e];
  }
  for (size_t e = 0; e < tables.entries(); ++e) inverses[e] = 1 / (real(totals[e]) + kNearlyZero);
  Reals sum{};
  for (size_t c = 0; c < classes; ++c) {
    Lanes* const table = kept[Classes == 0 ? 0 : c];
    if (Classes == 0) tables.complete(cell[c], table);
    Reals gain{};
    for (size_t e = 0; e < tables.entries(); ++e) {
      const Reals n = real(table[e]);
      gain = multiply_add(n, log_from_above(n * inverses[e] * cell[c].inverse_share), gain);
    }
    sum += gain;
  }
  return sum;
}

// 4pq times a logarithm-free upper bound on the log-likelihood gain, for a rare and a common class
// of shares p and q. Since ln r <= (r - 1)(r + 5) / (4r + 2), a table entry of n rows with a rare
// share of p + u gains at most n u^2 (1 / 4pq + 9 / 16ab), with a = 3p / 2 + u and b = 3q / 2 - u.
// The bound is within 1% if p = 1/2, and loose only for a few rows of a rare class.
template <class Tables>
FSEE_INLINE Reals quick_bound(const Tables& tables, const ClassInCell& common,
                              const ClassInCell& rare) {
  Lanes commons[Tables::kMostEntries];
  Lanes rares[Tables::kMostEntries];
  tables.complete(common, commons);
  tables.complete(rare, rares);
  const Reals minus_p = all(-rare.share);
  const Reals tilt = all(1.5F * (common.share - rare.share));
  const Reals ab_at_zero = all(2.25F * rare.share * common.share);
  Reals plain{};
  Reals over_ab{};
  for (size_t e = 0; e < tables.entries(); ++e) {
    const Reals n = real(commons[e] + rares[e]);
    const Reals excess = multiply_add(minus_p, n, real(rares[e]));
    const Reals u = excess * rough_inverse(n + kNearlyZero);
    const Reals square = excess * u;
    const Reals inverse = rough_inverse(multiply_add(u, tilt - u, ab_at_zero));
    plain = e == 0 ? square : plain + square;
    over_ab = multiply_add(square, inverse, over_ab);
  }
  return multiply_add(over_ab, ab_at_zero, plain);
}

// Sums n u^2 over table entries of n rows whose rare-class share is u above the expected one. A
// multiple of this Pearson-like sum bounds the log-likelihood gain, 40% high for balanced classes.
template <class Tables>
FSEE_INLINE Reals sum_of_squares(const Tables& tables, const ClassInCell& common,
                                 const ClassInCell& rare) {
  Lanes commons[Tables::kMostEntries];
  Lanes rares[Tables::kMostEntries];
  tables.complete(common, commons);
  tables.complete(rare, rares);
  Reals sum{};
  for (size_t e = 0; e < tables.entries(); ++e) {
    const Reals n = real(commons[e] + rares[e]);
    const Reals excess = multiply_add(all(-rare.share), n, real(rares[e]));
    sum = multiply_add(excess * excess, rough_inverse(n + kNearlyZero), sum);
  }
  return sum;
}

// n ln n for n below 16, in units of 1 / `kTinyScale`: its low bytes, and its high bytes.
constexpr float kTinyScale = 1600;
constexpr auto kTinyNLogN = [] {
  constexpr std::array kUnits{0,     0,     2218,  5273,  8872,  12876, 17201, 21794,
                              26617, 31640, 36841, 42203, 47710, 53351, 59115, 64993};
  std::array<std::array<std::uint8_t, kUnits.size()>, 2> bytes{};
  for (size_t n = 0; n < kUnits.size(); ++n)
    bytes[0][n] = kUnits[n] & 0xff, bytes[1][n] = kUnits[n] >> 8;
  return bytes;
}();

// The gain of a cell of two classes and under 16 rows, from that table, plus its rounding. A lane's
// bytes hold an entry's rows of each class, and their sum.
template <class Tables>
FSEE_INLINE Reals tiny_bound(const Tables& tables, const ClassInCell& common,
                             const ClassInCell& rare) {
  Lanes commons[Tables::kMostEntries];
  Lanes rares[Tables::kMostEntries];
  tables.complete(common, commons);
  tables.complete(rare, rares);
  const Row rows = common.rows + rare.rows;
  const auto whole = Lanes{} + (common.rows | rare.rows << 8 | rows << 16);
  Lanes low = -look_up(kTinyNLogN[0], whole);
  Lanes high = -look_up(kTinyNLogN[1], whole);
  for (size_t e = 0; e < tables.entries(); ++e) {
    const auto bytes = commons[e] | rares[e] << 8 | (commons[e] + rares[e]) << 16;
    low += look_up(kTinyNLogN[0], bytes), high += look_up(kTinyNLogN[1], bytes);
  }
  return real(low + (high << 8) + (rows / 2 + 2)) * (1 / kTinyScale);
}

// The bound on what one cell gains from one vector of pairs.
template <Bound Kind, class Tables>
FSEE_INLINE Reals bound_of(const Tables& tables, std::span<const ClassInCell> cell) {
  if (kLooksUp && cell.size() == 2 && cell[0].rows + cell[1].rows < kTinyNLogN[0].size())
    return tiny_bound(tables, cell[0], cell[1]);
  if (Kind == Bound::kClose)
    return cell.size() == 2 ? close_bound<2>(tables, cell) : close_bound<0>(tables, cell);
  const float over_4pq = kRoughSlack / 4 * cell[0].inverse_share * cell[1].inverse_share;
  if (Kind == Bound::kQuick) return quick_bound(tables, cell[0], cell[1]) * over_4pq;
  // For class shares p <= q, `quick_bound`'s term 9 / 16ab is at most 9 / 4p(2 + q) <= 0.9 / p.
  return sum_of_squares(tables, cell[0], cell[1]) *
         (over_4pq + kRoughSlack * 0.9F * cell[1].inverse_share);
}

// How many of the tile's features it takes to cover the `wanted` pairs in one vector of the batch.
FSEE_INLINE size_t features_in(PairSet wanted, size_t part) {
  constexpr PairSet kVector = (PairSet{1} << kWidth) - 1;
  constexpr PairSet kEachFeature = 0x0001'0001'0001'0001;
  return ceil_div(std::bit_width(wanted & (kVector * kEachFeature << part * kWidth)),
                  kBatchFeatures);
}

// Calls `screen` with the numbers of planes as template arguments, if they are common ones.
FSEE_INLINE PairSet by_planes(const PairCounts& counts, const auto& screen) {
  const std::pair planes(counts.tile_planes, counts.batch_planes);
  const auto are = [&](size_t tile, size_t batch) { return planes == std::pair(tile, batch); };
  if (are(1, 1)) return screen.template operator()<1, 1>();
  if (are(2, 2)) return screen.template operator()<2, 2>();
  if (are(3, 3)) return screen.template operator()<3, 3>();
  if (are(3, 2)) return screen.template operator()<3, 2>();
  if (are(2, 1)) return screen.template operator()<2, 1>();
  return screen.template operator()<kAnyPlanes, kAnyPlanes>();
}

template <Bound Kind, class Tables>
FSEE_TARGET PairSet screen_tables(const PairCounts& counts, const PairGains& needed,
                                  PairSet wanted) {
  constexpr PairSet kVector = (PairSet{1} << kWidth) - 1;
  PairSet passed = 0;
  for (size_t part = 0; part < kParts; ++part) {
    const size_t features = features_in(wanted, part);
    if (features == 0) continue;
    const auto first_pair = [&](size_t t) { return t * kBatchFeatures + part * kWidth; };
    Reals gains[kTileFeatures] = {};
    for (size_t from = 0; const size_t end : counts.cell_ends) {
      for (size_t t = 0; t < features; ++t) {
        if (Kind == Bound::kCoarse || (wanted >> first_pair(t) & kVector) != 0)
          gains[t] +=
              bound_of<Kind>(Tables{counts, t, part}, counts.classes.subspan(from, end - from));
      }
      from = end;
    }
    for (size_t t = 0; t < features; ++t) {
      Reals need;
      std::memcpy(&need, &needed[first_pair(t)], sizeof need);
      passed |= PairSet{lanes_at_least(gains[t], need)} << first_pair(t);
    }
  }
  return passed & wanted;
}

FSEE_TARGET PairSet screen_pairs(const PairCounts& counts, const PairGains& needed,
                                 PairSet wanted) {
  return by_planes(counts, [&]<size_t TilePlanes, size_t BatchPlanes>() {
    using Tables = PairTables<TilePlanes, BatchPlanes>;
    if (counts.bound == Bound::kClose || counts.classes.size() != 2 * counts.cell_ends.size())
      return screen_tables<Bound::kClose, Tables>(counts, needed, wanted);
    return counts.bound == Bound::kQuick
               ? screen_tables<Bound::kQuick, Tables>(counts, needed, wanted)
               : screen_tables<Bound::kCoarse, Tables>(counts, needed, wanted);
  });
}
