#include "fsee/count/plane_counter.hpp"

#include <algorithm>
#include <cmath>

#include "fsee/count/constants.hpp"

namespace fsee {
namespace {

using namespace count;

size_t tile_of(size_t place) { return place / kTileFeatures * kTileFeatures; }

}  // namespace

// Whether so few features remain that scanning rows is quicker. A SIMD block of 4 x 16 pairs costs
// the same however few are wanted, and pads each feature to the highest arity of its batch.
bool PlaneCounter::tile_is_wasted(const Partition& partition, size_t from, size_t last) const {
  const auto later = static_cast<double>(features() - from - (last == 3 ? 1 : 0));
  if (later > kBatchFeatures) return false;
  const auto rows = static_cast<double>(partition.rows().size());
  const auto groups = static_cast<double>(partition.groups().size());
  const double packing = kCyclesAPackedWord * (rows / kWordBits + groups);
  if (last == 1) return packing > later * rows * kCyclesAScannedRow;
  const auto planes = static_cast<double>(planes_.of_batch(planes_.batches() - 1).count);
  const double parts = last == 3 ? static_cast<double>(planes_at(from) + 1) : 1;
  const double counting = planes * planes * (rows / kWordBits + parts * groups);
  const double scoring = (planes + 1) * (planes + 1) * parts * groups;
  const double scanning = later * rows * (kCyclesASortedRow + (later - 1) / 2 * kCyclesAScannedRow);
  return packing + kCyclesATileEntry * (counting + scoring) > scanning;
}

bool PlaneCounter::pays(const Partition& partition, size_t from, size_t last) const {
  if (from + last > features()) return false;
  const auto groups = static_cast<double>(partition.groups().size());
  const auto most = static_cast<double>(planes_at(from) + 1);
  const auto middle = static_cast<double>(planes_at((from + features()) / 2) + 1);
  double entries = groups * (last == 1 ? middle : most);
  double largest = groups * most;
  for (size_t i = 1; i < last; ++i) entries *= middle, largest *= most;
  if (entries > kMostEntriesARow * static_cast<double>(partition.rows().size())) return false;
  if (tile_is_wasted(partition, from, last)) return false;
  const Planes::Range end = planes_.of_batch(planes_.batches() - 1);
  const size_t planes = end.first + end.count - planes_.of_batch(from / kBatchFeatures).first;
  const double pairs = std::pow(static_cast<double>(planes * kBatchFeatures), 2) / 2;
  return largest <= kMostEntries && (last < 3 || groups * pairs <= kMostPairCounts);
}

size_t PlaneCounter::pair_entries(size_t place, size_t batch) const {
  return planes_.of_batch(place / kBatchFeatures).count * planes_.of_batch(batch).count *
         kTileFeatures;
}

PairSet PlaneCounter::pairs_between(size_t place, size_t batch, size_t from, size_t end) const {
  if (from <= place && place + kTileFeatures <= std::min(end, batch * kBatchFeatures))
    return ~PairSet{0};
  PairSet pairs = 0;
  for (size_t first = std::max(place, from); first < std::min(place + kTileFeatures, end); ++first)
    pairs |= PairSet{lanes_between(batch, first + 1, features())}
             << (first - place) * kBatchFeatures;
  return pairs;
}

PairCounts PlaneCounter::counts_of(size_t place, size_t batch) const {
  const size_t tile_batch = place / kBatchFeatures;
  return {.tile_planes = planes_.of_batch(tile_batch).count,
          .batch_planes = planes_.of_batch(batch).count,
          .tile = packed_.margins(tile_batch),
          .tile_lane = place % kBatchFeatures,
          .batch = packed_.margins(batch),
          .both = both_.data(),
          .tile_stride = packed_.stride(),
          .batch_stride = packed_.stride(),
          .both_stride = planes_.of_batch(batch).count * kTileFeatures};
}

void PlaneCounter::start(const Subset& prefix, const Partition& partition) {
  sizes_.clear();
  for (size_t g = 0; g < partition.groups().size(); ++g) sizes_.push_back(partition.group_size(g));
  scorer_.start(prefix, partition, sizes_);
}

bool PlaneCounter::goes_on(size_t work) {
  work_ += work + 1;
  if (work_ >= kWorkACheck) {
    work_ = 0;
    checkpoint();
    stopped_ = stopped(watch_);
  }
  return !stopped_;
}

void PlaneCounter::singles(const Subset& prefix, const Partition& partition, size_t from) {
  start(prefix, partition);
  const RowGroups groups(partition);
  for (size_t batch = from / kBatchFeatures; batch < planes_.batches();) {
    const size_t end = planes_.page_end(batch);
    packed_.pack(planes_, groups, batch, end);
    goes_on(packed_.words() * kWordBits);
    for (; batch < end; ++batch) {
      scorer_.score({.batch_planes = planes_.of_batch(batch).count,
                     .batch = packed_.margins(batch),
                     .batch_stride = packed_.stride()},
                    SubsetScorer::kNoTile, batch, lanes_between(batch, from, features()));
    }
  }
}

void PlaneCounter::pairs(const Subset& prefix, const Partition& partition, size_t from,
                         size_t end) {
  start(prefix, partition);
  const RowGroups groups(partition);
  const bool suits = groups.size() > 0 && groups.rows.size() >= kRowsToAddUp * groups.size() &&
                     std::ranges::max(sizes_) <= kMostCountedRows;
  if (suits && (features() - from) * planes_at(from) >= kPlanesToAddUp) {
    for (; from < end; from += kStripeFeatures)
      pairs_by_rows(groups, from, std::min(end, from + kStripeFeatures));
    return;
  }
  packed_.pack(planes_, groups, from / kBatchFeatures, planes_.batches());
  for (size_t batch = from / kBatchFeatures; batch < planes_.batches(); ++batch) {
    for (size_t place = tile_of(from); place < end; place += kTileFeatures) {
      const PairSet wanted = pairs_between(place, batch, from, end);
      if (wanted == 0) continue;
      const size_t entries = pair_entries(place, batch);
      if (!goes_on(entries * packed_.words())) return;
      packed_.count_pairs(place, batch, room_for(groups.size() * entries, both_));
      scorer_.score(counts_of(place, batch), place, batch, wanted);
    }
  }
}

// Counts pairs by summing the indicator bits of the rows with each rarer value of a first feature
// in [from, end). Each block of second features stays in the cache for all the first features.
void PlaneCounter::pairs_by_rows(const RowGroups& groups, size_t from, size_t end) {
  const size_t first_batch = from / kBatchFeatures;
  packed_.pack(planes_, groups, first_batch, ceil_div(end, kBatchFeatures));
  const size_t most_planes = planes_.of_batch(first_batch).count;
  selected_.ends.clear();
  for (size_t place = from; place < end; ++place) {
    for (size_t i = 0; i < most_planes; ++i) {
      if (i < planes_at(place)) {
        packed_.select(place, i, selected_rows_, selected_);
      } else {
        selected_.ends.resize(selected_.size() + groups.size(),
                              selected_.size() == 0 ? 0 : selected_.ends.back());
      }
    }
  }
  constexpr size_t kStride = kWordBits * kTileFeatures;
  Batch* const both = room_for(groups.size() * most_planes * kStride, both_);
  Batch* const margins = room_for(groups.size() * kWordBits, page_margins_);
  const auto count_rows = kernels().count_rows;
  for (size_t first = first_batch, last = 0; first < planes_.batches(); first = last) {
    last = planes_.page_end(first);
    const Batch* page = planes_.page(first);
    for (size_t g = 0; g < groups.size(); ++g)
      count_rows(page, groups[g], margins + g * kWordBits, 1);
    for (size_t place = tile_of(from); place < end; place += kTileFeatures) {
      if (!goes_on(groups.rows.size())) return;
      const size_t down = planes_.of_batch(place / kBatchFeatures).count;
      for (size_t at = std::max(place, from); at < std::min(place + kTileFeatures, end); ++at) {
        for (size_t i = 0; i < down; ++i) {
          for (size_t g = 0; g < groups.size(); ++g) {
            count_rows(page, selected_[((at - from) * most_planes + i) * groups.size() + g],
                       both + (g * down + i) * kStride + at - place, kTileFeatures);
          }
        }
      }
      PairCounts counts = counts_of(place, place / kBatchFeatures);
      counts.batch_stride = kWordBits;
      counts.both_stride = kStride;
      for (size_t batch = first; batch < last; ++batch) {
        const Planes::Range range = planes_.of_batch(batch);
        counts.batch_planes = range.count;
        counts.batch = margins + range.first % kWordBits;
        counts.both = both + range.first % kWordBits * kTileFeatures;
        scorer_.score(counts, place, batch, pairs_between(place, batch, from, end));
      }
    }
  }
}

void PlaneCounter::keep_pairs(const Partition& partition, size_t place) {
  whole_.pack(planes_, RowGroups(partition), place / kBatchFeatures, planes_.batches());
  const size_t groups = partition.groups().size();
  const auto each_tile = [&](auto visit) {
    size_t at = 0;
    for (size_t batch = (place + 1) / kBatchFeatures; batch < planes_.batches(); ++batch) {
      const size_t end = std::min(features() - 1, (batch + 1) * kBatchFeatures);
      for (size_t tile = tile_of(place + 1); tile < end; tile += kTileFeatures) {
        visit(tile, batch, at);
        at += groups * pair_entries(tile, batch);
      }
      kept_ends_[batch] = at;
    }
    return at;
  };
  kept_ends_.resize(planes_.batches());
  Batch* const kept = room_for(each_tile([](size_t, size_t, size_t) {}), kept_);
  each_tile([&](size_t tile, size_t batch, size_t at) {
    goes_on(pair_entries(tile, batch) * whole_.words());
    whole_.count_pairs(tile, batch, kept + at);
  });
  kept_from_ = place;
}

// Estimates the passes over each bitmap word needed to count all feature pairs from `from` on.
double PlaneCounter::tile_passes(size_t from) const {
  const auto later = static_cast<double>(features() - from);
  const auto planes = static_cast<double>(planes_at((from + features()) / 2));
  return planes * planes * (later / kTileFeatures + 1) * (later / 2 / kBatchFeatures + 1);
}

void PlaneCounter::triples(Subset prefix, const Partition& partition, size_t place) {
  if (kept_from_ > place) keep_pairs(partition, place);
  const size_t groups = partition.groups().size();
  const size_t parts = planes_at(place);
  const size_t from = place + 1;
  sizes_.resize((parts + 1) * groups);
  size_t selected_words = 0;
  for (size_t g = 0; g < groups; ++g) {
    Row& rest = sizes_[parts * groups + g] = partition.group_size(g);
    for (size_t i = 0; i < parts; ++i) {
      rest -= sizes_[i * groups + g] = whole_.margin(g, place, i);
      selected_words += ceil_div(sizes_[i * groups + g], kWordBits);
    }
  }
  const double passes = tile_passes(from);
  const double packing =
      partition.rows().size() > kCachedBatches ? kPassesToPackUncached : kPassesToPack;
  if (static_cast<double>(parts * whole_.words()) * passes <
      static_cast<double>(selected_words) * (passes + packing)) {
    packed_.mask(whole_, place, parts, from / kBatchFeatures);
  } else {
    selected_.ends.clear();
    for (size_t i = 0; i < parts; ++i) whole_.select(place, i, selected_rows_, selected_);
    packed_.pack(planes_, selected_, from / kBatchFeatures, planes_.batches());
  }
  packed_.add_rest(whole_, parts);
  prefix.push_back(planes_.features()[place]);
  scorer_.start(prefix, partition, sizes_);

  const auto subtract_parts = kernels().subtract_parts;
  for (size_t batch = from / kBatchFeatures; batch < planes_.batches(); ++batch) {
    const size_t end = std::min(features() - 1, (batch + 1) * kBatchFeatures);
    size_t at = kept_ends_[batch];
    for (size_t tile = tile_of(from); tile < end; tile += kTileFeatures)
      at -= groups * pair_entries(tile, batch);
    for (size_t tile = tile_of(from); tile < end; tile += kTileFeatures) {
      const size_t entries = pair_entries(tile, batch);
      if (!goes_on(entries * (packed_.words() + groups))) return;
      Batch* const both = room_for((parts + 1) * groups * entries, both_);
      for (size_t i = 0; kept_.size() > kCachedBatches && i < groups * entries; ++i)
        __builtin_prefetch(kept_.data() + at + i);
      packed_.count_pairs(tile, batch, both);
      subtract_parts(kept_.data() + at, groups * entries, parts, both);
      at += groups * entries;
      scorer_.score(counts_of(tile, batch), tile, batch,
                    pairs_between(tile, batch, from, features()));
    }
  }
}

}  // namespace fsee
