#include "fsee/count/pair_scorer.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "fsee/count/constants.hpp"

namespace fsee {
namespace {

bool all_equal(std::span<const int> values) {
  return std::ranges::adjacent_find(values, std::not_equal_to()) == values.end();
}

// The number of bytes that are not zero. The multiplication sums a bit for each in the top byte.
int bytes_in_use(PairSet pairs) {
  constexpr PairSet kLowBits = 0x0101'0101'0101'0101;
  for (const int shift : {4, 2, 1}) pairs |= pairs >> shift;
  return static_cast<int>((pairs & kLowBits) * kLowBits >> 56);
}

}  // namespace

PairScorer::PairScorer(const Table& table, const Planes& planes, Shortlist empty)
    : SubsetScorer(std::move(empty)), table_(table), planes_(planes) {
  for (const int feature : planes.features())
    halves_.push_back(static_cast<int>(2 * shortlist().size_of(feature)));
  for (size_t batch = 0; batch < planes.batches(); ++batch)
    alike_.push_back(all_equal(std::span(halves_).subspan(batch * kBatchFeatures, kBatchFeatures)));
}

void PairScorer::start(const Subset& prefix, const Partition& partition,
                       std::span<const Row> sizes) {
  ++round_;
  prefix_ = prefix;
  prefix_cells_ = shortlist().size_of(prefix);
  prefix_loss_ = 0;
  rows_ = static_cast<double>(partition.rows().size());
  classes_.clear();
  cell_ends_.clear();
  const NLogN n_log_n;
  for (size_t group = 0, base = 0; group < sizes.size(); base = group) {
    for (const Partition::Cell& cell : partition.cells()) {
      const size_t first = classes_.size();
      Row rows = 0;
      for (; group < base + cell.end; ++group) {
        if (sizes[group] > 0) classes_.push_back({static_cast<Row>(group), sizes[group]});
        rows += sizes[group];
      }
      const auto cell_classes = std::span(classes_).subspan(first);
      if (cell_classes.size() < 2) {  // a cell of one class has no loss, however it is split
        classes_.resize(first);
        continue;
      }
      if (cell_classes[0].rows < cell_classes[1].rows) std::swap(cell_classes[0], cell_classes[1]);
      prefix_loss_ += n_log_n(rows);
      for (ClassInCell& each : cell_classes) {
        prefix_loss_ -= n_log_n(each.rows);
        each.share = static_cast<float>(static_cast<double>(each.rows) / rows);
        each.inverse_share = static_cast<float>(static_cast<double>(rows) / each.rows);
      }
      cell_ends_.push_back(classes_.size());
    }
  }
}

float PairScorer::gain_needed(int quarters) {
  using namespace count;
  auto& [round, needed] = by_quarters_[quarters];
  if (std::exchange(round, round_) == round_) return needed;
  const double gain = nats(prefix_loss_ - shortlist().bar(prefix_cells_ * quarters / 4));
  const double share = kBoundSlack + kBoundSlackAClass * static_cast<double>(classes_.size());
  return needed = static_cast<float>(gain - share * std::abs(gain) - kBoundSlackARow * rows_);
}

void PairScorer::set_needed(size_t place, size_t batch) {
  const size_t first = batch * kBatchFeatures;
  const auto tile_halves = [&](size_t t) { return place == kNoTile ? 2 : halves_[place + t]; };
  const bool alike =
      alike_[batch] != 0 && (place == kNoTile || alike_[place / kBatchFeatures] != 0);
  const int quarters = tile_halves(0) * halves_[first];
  const size_t key = alike ? round_ * by_quarters_.size() + quarters : 0;
  if (std::exchange(needed_for_, key) == key && alike) return;
  if (alike) {
    needed_.fill(gain_needed(quarters));
    return;
  }
  for (size_t t = 0; t < kTileFeatures; ++t) {
    float* const row = &needed_[t * kBatchFeatures];
    if (t > 0 && tile_halves(t) == tile_halves(t - 1)) {
      std::copy_n(row - kBatchFeatures, kBatchFeatures, row);
      continue;
    }
    for (size_t lane = 0; lane < kBatchFeatures; ++lane)
      row[lane] = gain_needed(tile_halves(t) * halves_[first + lane]);
  }
}

// The pairs whose gain might reach the shortlist. Looser bounds go first while they mostly work.
PairSet PairScorer::screened(PairCounts& counts, PairSet wanted) {
  using namespace count;
  const auto screen_pairs = kernels().screen_pairs;
  const bool is_binary = classes_.size() == 2 * cell_ends_.size();
  for (size_t level = 0; is_binary && wanted != 0 && level < records_.size(); ++level) {
    auto& [miss_cost, skipped] = records_[level];
    if (miss_cost > kMostMissCost) {
      if (++skipped % kTilesARetry == 0) miss_cost = kMostMissCost / 2;
      continue;
    }
    counts.bound = static_cast<Bound>(level);
    const int tried = bytes_in_use(wanted);
    wanted = screen_pairs(counts, needed_, wanted);
    miss_cost = std::max(0, miss_cost + (kMissCosts[level] + 1) * bytes_in_use(wanted) - tried);
  }
  counts.bound = Bound::kClose;
  return wanted == 0 ? 0 : screen_pairs(counts, needed_, wanted);
}

void PairScorer::score(PairCounts counts, size_t place, size_t batch, PairSet wanted) {
  counts.classes = classes_;
  counts.cell_ends = cell_ends_;
  set_needed(place, batch);
  for (PairSet left = screened(counts, wanted); left != 0; left &= left - 1) {
    const size_t t = std::countr_zero(left) / kBatchFeatures;
    const size_t lane = std::countr_zero(left) % kBatchFeatures;
    const size_t last = batch * kBatchFeatures + lane;
    const double cells =
        prefix_cells_ * halves_[last] * (place == kNoTile ? 2 : halves_[place + t]) / 4;
    const Loss loss = exact_loss(counts, t, lane);
    if (loss > shortlist().bar(cells)) continue;
    Subset subset = prefix_;
    if (place != kNoTile) subset.push_back(planes_.features()[place + t]);
    subset.push_back(planes_.features()[last]);
    if (shortlist().offer({loss, std::move(subset)})) ++round_;
  }
}

void PairScorer::scan(const Subset& prefix, const Partition& partition, int feature) {
  const Loss loss = partition.loss_with(table_.outcome(feature));
  if (loss > shortlist().bar(shortlist().size_of(prefix) * shortlist().size_of(feature))) return;
  Subset subset = prefix;
  subset.push_back(feature);
  shortlist().offer({loss, std::move(subset)});
}

Loss PairScorer::exact_loss(const PairCounts& counts, size_t t, size_t lane) const {
  const size_t down = counts.tile_planes;
  const size_t across = counts.batch_planes;
  const NLogN n_log_n;
  std::array<Row, kArities * kArities> totals;  // NOLINT(*-member-init): only those in use are set
  const std::span used(totals.data(), (down + 1) * (across + 1));
  Loss loss = 0;
  for (size_t at = 0; const size_t end : cell_ends_) {
    std::ranges::fill(used, 0);
    for (; at < end; ++at) {
      const size_t group = classes_[at].group;
      std::array<Row, kArities> left{};  // each batch plane's rows not yet assigned
      for (size_t j = 0; j < across; ++j)
        left[j] = counts.batch[group * counts.batch_stride + j].lane[lane];
      Row rows_left = classes_[at].rows;
      Row* total = used.data();
      const auto add = [&](Row n) { loss -= n_log_n(n), *total++ += n; };
      for (size_t i = 0; i <= down; ++i) {
        Row rest = i < down ? counts.tile[group * counts.tile_stride + i].lane[counts.tile_lane + t]
                            : rows_left;
        rows_left -= rest;
        for (size_t j = 0; j < across; ++j) {
          const size_t entry = (group * down + i) * counts.both_stride + j * kTileFeatures + t;
          const Row n = i < down ? counts.both[entry].lane[lane] : left[j];
          left[j] -= n, rest -= n;
          add(n);
        }
        add(rest);
      }
    }
    for (const Row n : used) loss += n_log_n(n);
  }
  return loss;
}

}  // namespace fsee
