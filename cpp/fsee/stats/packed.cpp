#include "fsee/stats/packed.hpp"

#include <algorithm>

namespace fsee {

bool PackedPartition::pays(const Partition& partition, double ways) {
  const auto rows = static_cast<double>(partition.rows().size());
  return static_cast<double>(partition.groups().size()) * ways <= 2 * rows;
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
}

void PackedPartition::count(const Word* mask, size_t mask_stride, size_t first,
                            std::vector<Row>& counts) const {
  counts.resize(sizes_.size() * width_);
  if (counts.empty()) return;
  const auto count_overlap = kernels().count;
  for (size_t plane = planes_[first].start / kLanes * kLanes; plane < width_; plane += kLanes) {
    count_overlap(&words_[plane / kLanes * word_ends_.back()], mask, mask_stride, word_ends_,
                  &counts[plane], width_);
  }
}

std::span<const Loss> PackedPartition::single_losses() {
  losses_.assign(planes_.size(), 0);
  add_losses(alone_, sizes_, 0);
  return losses_;
}

std::span<const Loss> PackedPartition::pair_losses(size_t first) {
  losses_.assign(planes_.size(), 0);
  const size_t later = first + 1;
  if (later == planes_.size() || sizes_.empty()) return std::span(losses_).subspan(later);
  rest_sizes_ = sizes_;
  value_sizes_.resize(sizes_.size());
  rest_.resize(alone_.size());
  const std::vector<Row>* rest = &alone_;
  const auto [start, values] = planes_[first];
  for (size_t plane = start; plane < start + values; ++plane) {
    const Block& mask = words_[plane / kLanes * word_ends_.back()];
    count(&mask.lane[plane % kLanes], kLanes, later, both_);
    for (size_t g = 0; g < sizes_.size(); ++g) {
      rest_sizes_[g] -= value_sizes_[g] = alone_[g * width_ + plane];
      for (size_t at = g * width_ + planes_[later].start, end = (g + 1) * width_; at < end; ++at) {
        rest_[at] = (*rest)[at] - both_[at];
      }
    }
    rest = &rest_;
    add_losses(both_, value_sizes_, later);
  }
  add_losses(*rest, rest_sizes_, later);
  return std::span(losses_).subspan(later);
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
