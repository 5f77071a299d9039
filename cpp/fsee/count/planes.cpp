#include "fsee/count/planes.hpp"

#include <algorithm>

#include "fsee/base/parallel.hpp"
#include "fsee/count/shortlist.hpp"

namespace fsee {

Planes::Planes(const Table& table, Subset features, int threads)
    : features_(std::move(features)), padding_(-features_.size() % kBatchFeatures) {
  if (padding_ > 0) features_.insert(features_.begin(), padding_, int{features_.front()});
  size_t next = 0;
  for (size_t first = 0; first < features_.size(); first += kBatchFeatures) {
    size_t count = 0;
    for (size_t f = first; f < std::min(features_.size(), first + kBatchFeatures); ++f)
      count = std::max<size_t>(count, table.arity(features_[f]) - 1);
    if (next % kWordBits + count > kWordBits) next = ceil_div(next, kWordBits) * kWordBits;
    ranges_.push_back({next, count});
    next += count;
  }
  std::vector<size_t> starts;
  for (size_t batch = 0; batch < batches(); batch = page_end(batch)) starts.push_back(batch);
  pages_.resize(starts.size());
  parallel_for(starts.size(), threads, [&](size_t page, int) { fill_page(table, starts[page]); });
}

size_t Planes::page_end(size_t batch) const {
  const size_t page = ranges_[batch].first / kWordBits;
  while (batch < batches() && ranges_[batch].first / kWordBits == page) ++batch;
  return batch;
}

size_t Planes::plane_of(const Table& table, size_t place, size_t value) const {
  const auto frequencies = table.frequencies(features_[place]);
  const size_t commonest = std::ranges::max_element(frequencies) - frequencies.begin();
  if (value == commonest) return ranges_[place / kBatchFeatures].count;
  return value < commonest ? value : value - 1;
}

void Planes::fill_page(const Table& table, size_t first_batch) {
  struct Source {
    const Word* words;
    size_t stride, plane, lane;
  };
  std::vector<Source> sources;
  const size_t end = std::min(features_.size(), page_end(first_batch) * kBatchFeatures);
  for (size_t f = first_batch * kBatchFeatures; f < end && table.rows() > 0; ++f) {
    const size_t values = table.arity(features_[f]);
    const Range range = ranges_[f / kBatchFeatures];
    for (size_t value = 0; value < values; ++value) {
      if (const size_t plane = plane_of(table, f, value); plane < range.count)
        sources.push_back({&table.bits(features_[f])[value], values,
                           range.first % kWordBits + plane, f % kBatchFeatures});
    }
  }

  constexpr size_t kWordsAtOnce = 8;
  const size_t words = ceil_div(table.rows(), kWordBits);
  Aligned<Batch>& page = pages_[ranges_[first_batch].first / kWordBits];
  page.reserve(words * kWordBits);
  std::vector<std::array<Batch, kWordBits>> gathered(kWordsAtOnce);
  const auto in_order = numbers_below<Row>(kWordBits);
  const auto transpose = kernels().transpose_batches;
  for (size_t first = 0; first < words; first += kWordsAtOnce) {
    const size_t count = std::min(kWordsAtOnce, words - first);
    page.resize((first + count) * kWordBits);  // cleared just before it is written, in the cache
    for (const auto [from, stride, plane, lane] : sources) {
      for (size_t w = 0; w < count; ++w) gathered[w][plane].lane[lane] = from[(first + w) * stride];
    }
    for (size_t w = 0; w < count; ++w)
      transpose(gathered[w].data(), in_order, 0, kWordBits, &page[(first + w) * kWordBits], 1);
  }
}

Subset narrow_in_sweep_order(const Table& table, Subset features) {
  const auto narrow = [&](int feature) { return table.narrow(feature); };
  return highest_by(filtered(std::move(features), narrow), [&](int feature) {
    return std::tuple(table.arity(feature), -effective_arity(table, feature),
                      std::ranges::max(table.frequencies(feature)));
  });
}

}  // namespace fsee
