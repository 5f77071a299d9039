#include "fsee/count/packed.hpp"

#include <algorithm>
#include <utility>

#include "fsee/count/constants.hpp"

namespace fsee {

bool PackedPartition::pays(const Partition& partition, double ways) {
  const auto rows = static_cast<double>(partition.rows().size());
  return static_cast<double>(partition.groups().size()) * ways <= count::kMostEntriesARow * rows;
}

bool PackedPartition::has_room_for_triples(const Partition& partition, double planes) {
  return planes * planes * static_cast<double>(partition.groups().size()) <= count::kMostPairCounts;
}

void PackedPartition::pack(const Table& table, const Partition& partition,
                           std::span<const int> features) {
  partition_ = &partition;
  sizes_.clear();
  word_ends_.clear();
  size_t words = 0;
  for (size_t g = 0; g < partition.groups().size(); ++g) {
    sizes_.push_back(partition.group_size(g));
    word_ends_.push_back(static_cast<Row>(words += ceil_div(sizes_.back(), kWordBits)));
  }
  tabled_ = true;
  for (size_t c = 0; c < partition.cells().size(); ++c) {
    tabled_ = tabled_ && partition.cell_size(c) < NLogN::kTabled;
  }

  // Only the batches of 8 planes that hold a wanted feature are packed.
  std::vector<size_t> batches;
  planes_.clear();
  for (const int feature : features) {
    const size_t first = table.first_plane(feature);
    const size_t last = table.first_plane(feature + 1);
    const size_t end = ceil_div(std::max(last, first + 1), kLanes);
    for (size_t b = first / kLanes; b < end && first < last; ++b) {
      if (batches.empty() || batches.back() < b) batches.push_back(b);
    }
    const size_t start = first < last ? (batches.size() - end) * kLanes + first
                                      : std::max<size_t>(batches.size(), 1) * kLanes - kLanes;
    planes_.push_back({static_cast<Row>(start), static_cast<Row>(last - first)});
  }
  width_ = batches.size() * kLanes;
  for (binary_from_ = planes_.size(); binary_from_ > 0; --binary_from_) {
    if (planes_[binary_from_ - 1].count != 1) break;
  }

  words_.resize(batches.size() * words);
  const auto transpose = kernels().transpose;
  for (size_t i = 0, j = 0; i < batches.size(); i = j) {
    const size_t page = batches[i] / kWordBits;
    const size_t bit = batches[i] % kWordBits;
    while (j < batches.size() && batches[j] == batches[i] + j - i && bit + j - i < kWordBits) ++j;
    for (size_t g = 0; g < sizes_.size(); ++g) {
      Block* out = &words_[i * words + (g == 0 ? 0 : word_ends_[g - 1])];
      transpose(table.page(page), partition.rows_of(g), bit, bit + j - i, out, words);
    }
  }
  const Word everything = ~Word{0};
  count(&everything, 0, 0, alone_);
  for (Counts& counts : overlaps_) counts.clear();
  masked_for_ = {width_, 0};
}

void PackedPartition::count(const Word* mask, size_t mask_stride, size_t from_plane,
                            Counts& counts) const {
  counts.resize(sizes_.size() * width_);
  if (counts.empty()) return;
  const auto count_overlap = kernels().count;
  for (size_t plane = from_plane / kLanes * kLanes; plane < width_; plane += kLanes) {
    count_overlap(words_of(plane), mask, mask_stride, word_ends_, &counts[plane], width_);
  }
}

const PackedPartition::Counts& PackedPartition::overlap(size_t plane) {
  Counts& counts = overlaps_[plane];
  if (counts.empty()) count(&words_of(plane)->lane[plane % kLanes], kLanes, plane, counts);
  return counts;
}

void PackedPartition::subtract(const Counts& whole, const Counts& part, size_t from_plane,
                               Counts& rest) const {
  rest.resize(whole.size());
  for (size_t row = 0; row < whole.size(); row += width_) {
    for (size_t at = row + from_plane / kLanes * kLanes, end = row + width_; at < end;
         at += kLanes) {
      std::array<Row, kLanes> batch{};  // a copy, since `rest` may be `whole`
      for (size_t j = 0; j < kLanes; ++j) batch[j] = whole[at + j] - part[at + j];
      std::ranges::copy(batch, &rest[at]);
    }
  }
}

std::span<const Loss> PackedPartition::single_losses() {
  losses_.assign(planes_.size(), 0);
  add_losses(alone_, sizes_, 0);
  return losses_;
}

// Splits some rows, counted in `alone`, by features[first]. Its last value is what is left over.
template <class Overlap>
void PackedPartition::add_pair_losses(const Counts& alone, std::span<const Row> sizes, size_t first,
                                      Overlap overlap_of) {
  const size_t later = first + 1;
  rest_sizes_.assign(sizes.begin(), sizes.end());
  value_sizes_.resize(sizes.size());
  const Counts* rest = &alone;
  const auto [start, values] = planes_[first];
  for (size_t plane = start; plane < start + values; ++plane) {
    const Counts& both = overlap_of(plane);
    for (size_t g = 0; g < sizes.size(); ++g)
      rest_sizes_[g] -= value_sizes_[g] = alone[g * width_ + plane];
    subtract(*rest, both, planes_[later].start, rest_);
    rest = &rest_;
    add_losses(both, value_sizes_, later);
  }
  add_losses(*rest, rest_sizes_, later);
}

std::span<const Loss> PackedPartition::pair_losses(size_t first) {
  losses_.assign(planes_.size(), 0);
  if (first + 1 < planes_.size() && !sizes_.empty()) {
    add_pair_losses(alone_, sizes_, first, [&](size_t plane) -> const Counts& {
      count(&words_of(plane)->lane[plane % kLanes], kLanes, planes_[first + 1].start, both_);
      return both_;
    });
  }
  return std::span(losses_).subspan(first + 1);
}

std::span<const Loss> PackedPartition::triple_losses(size_t first, size_t second) {
  losses_.assign(planes_.size(), 0);
  const auto later = std::span(losses_).subspan(second + 1);
  if (later.empty() || sizes_.empty()) return later;
  overlaps_.resize(width_);
  const size_t flag = planes_[first].start;
  const Counts& with = overlap(flag);
  if (masked_for_.first != flag) {
    masked_for_ = {flag, width_};
    with_sizes_.resize(sizes_.size());
    without_sizes_ = sizes_;
    for (size_t g = 0; g < sizes_.size(); ++g)
      without_sizes_[g] -= with_sizes_[g] = alone_[g * width_ + flag];
    subtract(alone_, with, flag, without_);
  }
  const size_t from_plane = planes_[second + 1].start;
  const size_t start = planes_[second].start;
  add_pair_losses(with, with_sizes_, second, [&](size_t plane) -> const Counts& {
    if (std::exchange(masked_for_.second, plane / kLanes) != plane / kLanes) {
      masked_.assign(words_of(plane), words_of(plane) + word_ends_.back());
      const Block* flags = words_of(flag);
      for (Block& block : masked_) {
        const Word mask = flags++->lane[flag % kLanes];
        for (Word& word : block.lane) word &= mask;
      }
    }
    count(&masked_[0].lane[plane % kLanes], kLanes, from_plane, all_three_[plane - start]);
    return all_three_[plane - start];
  });
  add_pair_losses(without_, without_sizes_, second, [&](size_t plane) -> const Counts& {
    subtract(overlap(plane), all_three_[plane - start], from_plane, both_);
    return both_;
  });
  return later;
}

// Adds n ln n, signed, over the ways in which each feature splits `size` rows.
template <class Lookup>
void PackedPartition::add_term(const Row* counts, Row size, size_t first, Loss sign, Lookup term) {
  for (size_t f = first; f < planes_.size(); ++f) {
    Row last = size;
    Loss sum = 0;
    for (const Row n : std::span(counts + planes_[f].start, planes_[f].count)) {
      last -= n;
      sum += term(n);
    }
    losses_[f] += sign * (sum + term(last));
  }
}

// The commonest case, in one loop: binary features and a cell with two outcomes.
template <class Lookup>
void PackedPartition::add_binary_losses(const Row* counts, std::span<const Row> sizes, size_t first,
                                        Lookup term) {
  const Row* others = counts + width_;
  const Row size = sizes[0];
  const Row other_size = sizes[1];
  for (size_t f = first, end = planes_.size(); f < end; ++f) {
    const Row a = counts[planes_[f].start];
    const Row b = others[planes_[f].start];
    losses_[f] += term(a + b) + term(size + other_size - a - b) -
                  (term(a) + term(size - a) + term(b) + term(other_size - b));
  }
}

void PackedPartition::add_losses(const std::vector<Row>& counts, std::span<const Row> sizes,
                                 size_t first) {
  const auto add_with = [&](auto term) {
    for (size_t c = 0; c < partition_->cells().size(); ++c) {
      const size_t begin = partition_->first_group(c);
      const size_t end = partition_->cells()[c].end;
      if (end - begin == 2 && first >= binary_from_) {
        add_binary_losses(counts.data() + begin * width_, sizes.subspan(begin), first, term);
        continue;
      }
      cell_total_.assign(width_, 0);
      Row cell_size = 0;
      for (size_t g = begin; g < end; ++g) {
        if (sizes[g] == 0) continue;
        const Row* in_group = counts.data() + g * width_;
        for (size_t p = planes_[first].start, width = width_; p < width; ++p) {
          cell_total_[p] += in_group[p];
        }
        cell_size += sizes[g];
        add_term(in_group, sizes[g], first, -1, term);
      }
      add_term(cell_total_.data(), cell_size, first, 1, term);
    }
  };
  const NLogN n_log_n;
  if (tabled_) {
    add_with([n_log_n](Row n) { return n_log_n.tabled(n); });
  } else {
    add_with(n_log_n);
  }
}

}  // namespace fsee
