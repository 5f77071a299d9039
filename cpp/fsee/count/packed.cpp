#include "fsee/count/packed.hpp"

#include <algorithm>

namespace fsee {

Word lanes_between(size_t batch, size_t from, size_t end) {
  const size_t first = batch * kBatchFeatures;
  const auto below = [&](size_t place) {
    return (Word{1} << (std::clamp(place, first, first + kBatchFeatures) - first)) - 1;
  };
  return below(end) & ~below(from);
}

RowGroups::RowGroups(const Partition& partition) : rows(partition.rows()) {
  for (const Partition::Group& group : partition.groups()) ends.push_back(group.end);
}

void PackedRows::pack(const Planes& planes, const RowGroups& groups, size_t first, size_t end) {
  planes_ = &planes;
  groups_ = groups;
  word_ends_.clear();
  for (size_t g = 0; g < groups.size(); ++g)
    word_ends_.push_back(words() + ceil_div(groups[g].size(), kWordBits));
  if (first == end) return;
  const auto plane_end = [&](size_t batch_end) {
    return planes.of_batch(batch_end - 1).first + planes.of_batch(batch_end - 1).count;
  };
  first_plane_ = planes.of_batch(first).first;
  width_ = plane_end(end) - first_plane_;
  room_for(width_ * words(), words_);
  room_for(width_ * groups.size(), margins_);

  const Kernels& simd = kernels();
  for (size_t batch = first, next = 0; batch < end && groups.size() > 0; batch = next) {
    next = std::min(end, planes.page_end(batch));
    const size_t bit = planes.of_batch(batch).first % kWordBits;
    const size_t count = plane_end(next) - planes.of_batch(batch).first;
    for (size_t g = 0; g < groups.size() && count > 0; ++g) {
      Batch* out = words_.data() + offset(batch) * words() + (g == 0 ? 0 : word_ends_[g - 1]);
      simd.transpose_batches(planes.page(batch), groups[g], bit, bit + count, out, words());
    }
    for (size_t i = 0; i < count; ++i)
      simd.count_batch(words_of(batch, i), word_ends_, &margins_[offset(batch) + i], width_);
  }
}

void PackedRows::select(size_t place, size_t plane, std::vector<Row>& storage,
                        RowGroups& into) const {
  size_t end = into.ends.empty() ? 0 : into.ends.back();
  Row* const rows = room_for(end + groups_.rows.size() + kBatchFeatures, storage);
  const Batch* words = words_of(place / kBatchFeatures, plane);
  const auto select_rows = kernels().select_rows;
  for (size_t g = 0; g < groups_.size(); ++g) {
    const Word* mask = &words[g == 0 ? 0 : word_ends_[g - 1]].lane[place % kBatchFeatures];
    into.ends.push_back(end += select_rows(groups_[g], mask, rows + end));
  }
  into.rows = {rows, end};
}

void PackedRows::mask(const PackedRows& whole, size_t place, size_t parts, size_t first) {
  planes_ = whole.planes_;
  first_plane_ = planes_->of_batch(first).first;
  width_ = whole.width_ - whole.offset(first);
  word_ends_.clear();
  for (size_t part = 0; part < parts; ++part) {
    for (const Row end : whole.word_ends_) word_ends_.push_back(part * whole.words() + end);
  }
  if (words() == 0) return;
  Batch* out = room_for(width_ * words(), words_);
  room_for(width_ * word_ends_.size(), margins_);
  const Kernels& simd = kernels();
  for (size_t plane = 0; plane < width_; ++plane) {
    for (size_t part = 0; part < parts; ++part, out += whole.words()) {
      const Word* mask =
          &whole.words_of(place / kBatchFeatures, part)->lane[place % kBatchFeatures];
      simd.mask_words({whole.words_of(first, plane), whole.words()}, mask, out);
    }
    simd.count_batch(words_of(first, plane), word_ends_, &margins_[plane], width_);
  }
}

void PackedRows::add_rest(const PackedRows& whole, size_t parts) {
  const size_t groups = whole.groups_.size();
  Batch* const margins = room_for((parts + 1) * groups * width_, margins_);
  Batch* const rest = margins + parts * groups * width_;
  const Batch* from = whole.margins_.data() + (first_plane_ - whole.first_plane_);
  for (size_t g = 0; g < groups; ++g)
    std::copy_n(from + g * whole.width_, width_, rest + g * width_);
  kernels().subtract_parts(rest, groups * width_, parts, margins);
}

void PackedRows::count_pairs(size_t place, size_t batch, Batch* both) const {
  const size_t tile_batch = place / kBatchFeatures;
  const size_t down = planes_->of_batch(tile_batch).count;
  const size_t across = planes_->of_batch(batch).count;
  if (words() == 0) {
    std::fill_n(both, word_ends_.size() * down * across * kTileFeatures, Batch{});
    return;
  }
  const Word lanes = lanes_between(batch, place + 1, planes_->features().size());
  const auto count_tile = kernels().count_tile;
  for (size_t i = 0; i < down; ++i) {
    for (size_t j = 0; j < across; ++j) {
      count_tile(&words_of(tile_batch, i)->lane[place % kBatchFeatures], words_of(batch, j), lanes,
                 word_ends_, both + (i * across + j) * kTileFeatures,
                 down * across * kTileFeatures);
    }
  }
}

}  // namespace fsee
