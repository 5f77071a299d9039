// The best subsets that a sweep has seen.
#pragma once

#include <map>

#include "fsee/count/entropy.hpp"

namespace fsee {

// The lowest losses for each size of table. Ties go to the lowest features, so the contents do not
// depend on the order of arrival.
class Shortlist {
 public:
  using Entry = std::pair<Loss, Subset>;

  // Keeps `length` subsets of each size, or else in all.
  Shortlist(size_t length, bool by_size) : length_(length), by_size_(by_size) {}

  // The highest loss that can still enter.
  Loss bar(double cells) const;
  // Returns whether it entered. The subset may be in any order.
  bool offer(double cells, Entry entry);
  void absorb(const Shortlist& other);
  std::vector<Entry> best_first() const;

 private:
  size_t length_;
  bool by_size_;
  std::map<double, std::vector<Entry>> heaps_;
};

}  // namespace fsee
