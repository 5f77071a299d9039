#include "fsee/terms/known_products.hpp"

#include <algorithm>

#include "fsee/terms/constants.hpp"

namespace fsee {

void KnownProducts::follow(const Sum& sum) {
  sum_.clear();
  for (const Term& term : sum)
    sum_.emplace_back(term, numbers_.try_emplace(term, numbers_.size()).first->second);
}

KnownProducts::Entry* KnownProducts::entry(ShapedFeature factor) {
  if (entries_.size() >= terms::kMostRememberedShapes && !entries_.contains(factor)) return nullptr;
  Entry& found = entries_[factor];
  found.resize(numbers_.size());
  return &found;
}

Sum KnownProducts::lacking(std::span<Entry* const> entries) const {
  return keys_of(filtered(sum_, [&](const auto& known) {
    return std::ranges::any_of(entries, [&](Entry* each) { return (*each)[known.second].empty(); });
  }));
}

Matrix KnownProducts::completed(Entry& entry, const Sum& lacking, const Matrix& products) const {
  size_t columns = 1;
  for (const auto& [term, number] : sum_) columns += width(variables_, term);
  Matrix all(products.rows(), columns);
  for (size_t i = 0; i < all.rows(); ++i) all[i][0] = products[i][0];
  auto next = lacking.begin();
  size_t from = 1;
  size_t to = 1;
  for (const auto& [term, number] : sum_) {
    const size_t size = width(variables_, term);
    std::vector<double>& stored = entry[number];
    if (next != lacking.end() && *next == term) {
      stored.resize(all.rows() * size);
      for (size_t i = 0; i < all.rows(); ++i)
        std::ranges::copy(products[i].subspan(from, size), stored.data() + i * size);
      from += size, ++next;
    }
    for (size_t i = 0; i < all.rows(); ++i)
      std::copy_n(stored.data() + i * size, size, all[i].data() + to);
    to += size;
  }
  return all;
}

}  // namespace fsee
