#include "fsee/count/shortlist.hpp"

#include <algorithm>
#include <limits>

namespace fsee {

Loss Shortlist::bar(double cells) const {
  const auto found = heaps_.find(by_size_ ? cells : 0);
  const bool is_full = found != heaps_.end() && found->second.size() == length_;
  return is_full ? found->second.front().first : std::numeric_limits<Loss>::max();
}

bool Shortlist::offer(double cells, Entry entry) {
  std::vector<Entry>& heap = heaps_[by_size_ ? cells : 0];
  std::ranges::sort(entry.second);
  if (heap.size() == length_) {
    if (heap.front() < entry) return false;
    std::ranges::pop_heap(heap);
    heap.pop_back();
  }
  heap.push_back(std::move(entry));
  std::ranges::push_heap(heap);
  return true;
}

void Shortlist::absorb(const Shortlist& other) {
  for (const auto& [cells, heap] : other.heaps_) {
    for (const Entry& entry : heap) offer(cells, entry);
  }
}

std::vector<Shortlist::Entry> Shortlist::best_first() const {
  std::vector<Entry> all;
  for (const auto& [cells, heap] : heaps_) all.insert(all.end(), heap.begin(), heap.end());
  std::ranges::sort(all);
  return all;
}

}  // namespace fsee
