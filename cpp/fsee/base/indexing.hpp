// Subsets of features, and mixed-radix indexing of their joint values. The last axis runs fastest.
#pragma once

#include <algorithm>
#include <span>

#include "fsee/base/types.hpp"

namespace fsee {

double choose(size_t n, size_t k);
inline Subset first_features(size_t count) { return numbers_below<int>(count); }
std::vector<Subset> subsets_of(const Subset& features, size_t size);
Subset joined(const Subset& a, const Subset& b);
Subset common(const Subset& a, const Subset& b);
Subset without(const Subset& a, const Subset& b);

inline bool contains(const Subset& set, int feature) {
  return std::binary_search(set.begin(), set.end(), feature);
}

inline bool within(const Subset& part, const Subset& whole) {
  return std::includes(whole.begin(), whole.end(), part.begin(), part.end());
}

// Checks that `features`, in any order, are distinct and below `count`.
void require_features(const Subset& features, size_t count);
void require_arities(std::span<const int> arities);
void require_state(std::span<const Code> state, std::span<const int> arities);

double cell_count(const Subset& scope, std::span<const int> arities);
// The number of joint values, summed over all subsets of `size` features without listing them.
double total_cells(const Subset& features, size_t size, std::span<const int> arities);

// The index of the joint value that `state`, indexed by feature, gives to `scope`.
template <class State>
size_t cell_of(const Subset& scope, std::span<const int> arities, const State& state) {
  size_t cell = 0;
  for (const int feature : scope) cell = cell * arities[feature] + state[feature];
  return cell;
}

// The inverse of `cell_of`; features outside `scope` are left alone.
void write_cell(size_t cell, const Subset& scope, std::span<const int> arities,
                std::span<Code> state);

// Maps each cell (joint value) of the features `axes` to its cell over `scope`, a subset of them;
// both in any order. The map is a sum of two small tables, so it costs little memory.
class Projection {
 public:
  Projection() = default;
  Projection(const Subset& axes, const Subset& scope, std::span<const int> arities);

  // Calls visit(cell over the axes, its cell over the scope) for each cell, in order.
  template <class Visit>
  void for_each(Visit visit) const {
    size_t cell = 0;
    for (const size_t high : high_) {
      for (const size_t low : low_) visit(cell++, high + low);
    }
  }

  // Calls visit(cell, its projection, its projection by `other`). Both must have the same axes.
  template <class Visit>
  void for_each(const Projection& other, Visit visit) const {
    size_t cell = 0;
    for (size_t h = 0; h < high_.size(); ++h) {
      for (size_t l = 0; l < low_.size(); ++l) {
        visit(cell++, high_[h] + low_[l], other.high_[h] + other.low_[l]);
      }
    }
  }

 private:
  std::vector<size_t> high_{0}, low_{0};
};

}  // namespace fsee
