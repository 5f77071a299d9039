// The best subsets that a sweep has seen.
#pragma once

#include <map>

#include "fsee/count/entropy.hpp"
#include "fsee/data/table.hpp"

namespace fsee {

// A feature's size on a shortlist: its number of values, where absent values count for nothing and
// all rare values together for a half. A table with rare values then need not match a full one's G.
double effective_arity(const Table& table, int feature);

// The lowest losses for each size of table. Ties go to the lowest features, so the contents do not
// depend on the order of arrival.
class Shortlist {
 public:
  using Entry = std::pair<Loss, Subset>;

  // Keeps `length` subsets of each size. A subset's size is the product of its features' `sizes`.
  Shortlist(size_t length, std::vector<double> sizes) : length_(length), sizes_(std::move(sizes)) {}

  double size_of(int feature) const { return sizes_[feature]; }
  double size_of(const Subset& subset) const;
  // The highest loss that can still enter.
  Loss bar(double size) const;
  // Returns whether the entry was kept. Its subset may be in any order.
  bool offer(Entry entry);
  void absorb(const Shortlist& other);
  std::vector<Entry> best_first() const;

 private:
  size_t length_;
  std::vector<double> sizes_;
  std::map<double, std::vector<Entry>> heaps_;
};

}  // namespace fsee
