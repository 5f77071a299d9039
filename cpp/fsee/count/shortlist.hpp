// The feature subsets with the lowest log loss so far in an exhaustive search.
#pragma once

#include <map>

#include "fsee/count/entropy.hpp"
#include "fsee/data/table.hpp"

namespace fsee {

// A feature's number of values, where absent values count 0 and all rare values together 1/2.
// Subsets are ranked by G within one table size, and rare values add few degrees of freedom.
double effective_arity(const Table& table, int feature);

// The subsets of lowest loss for each size of contingency table. Ties go to the lowest feature
// numbers, so the contents do not depend on the order of arrival.
class Shortlist {
 public:
  using Entry = std::pair<Loss, Subset>;

  // Keeps `length` subsets of each size. A subset's size is the product of its features' `sizes`.
  Shortlist(size_t length, std::vector<double> sizes) : length_(length), sizes_(std::move(sizes)) {}

  double size_of(int feature) const { return sizes_[feature]; }
  double size_of(const Subset& subset) const;
  // The highest loss with which a subset of this table size can still enter the shortlist.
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
