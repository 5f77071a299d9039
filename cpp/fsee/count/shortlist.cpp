#include "fsee/count/shortlist.hpp"

#include <algorithm>
#include <limits>

#include "fsee/count/constants.hpp"

namespace fsee {

double effective_arity(const Table& table, int feature) {
  if (!table.narrow(feature)) return table.arity(feature);
  double full = 0;
  double rare = 0;
  for (const Row rows : table.frequencies(feature)) {
    if (rows >= count::kRowsOfAFullValue) {
      ++full;
    } else if (rows > 0) {
      rare = 0.5;
    }
  }
  // In a table so short that every value is rare, all values count.
  return full == 0 ? table.arity(feature) : full + rare;
}

double Shortlist::size_of(const Subset& subset) const {
  double size = 1;
  for (const int feature : subset) size *= sizes_[feature];
  return size;
}

Loss Shortlist::bar(double size) const {
  const auto found = heaps_.find(size);
  const bool is_full = found != heaps_.end() && found->second.size() == length_;
  return is_full ? found->second.front().first : std::numeric_limits<Loss>::max();
}

bool Shortlist::offer(Entry entry) {
  std::vector<Entry>& heap = heaps_[size_of(entry.second)];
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
    for (const Entry& entry : heap) offer(entry);
  }
}

std::vector<Shortlist::Entry> Shortlist::best_first() const {
  return sorted(concatenated(heaps_, [](const auto& of_size) { return of_size.second; }));
}

}  // namespace fsee
