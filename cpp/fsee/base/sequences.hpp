// Operations on a whole range that return a vector, which C++20's algorithms and views do not.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <numeric>
#include <vector>

namespace fsee {

template <class T>
std::vector<T> numbers_below(std::size_t count) {
  std::vector<T> numbers(count);
  std::iota(numbers.begin(), numbers.end(), T{0});
  return numbers;
}

// The result of `function`, which may be a pointer to a member, on each item.
auto mapped(const auto& items, auto function) {
  std::vector<std::decay_t<decltype(std::invoke(function, *items.begin()))>> results(items.size());
  std::ranges::transform(items, results.begin(), function);
  return results;
}

auto gathered(const auto& source, const auto& places) {
  return mapped(places, [&](std::size_t place) { return source[place]; });
}

auto keys_of(const auto& map) {
  return mapped(map, [](const auto& entry) { return entry.first; });
}

// The ranges part_of(item) of all the items, end to end.
template <class PartOf = std::identity>
auto concatenated(const auto& items, PartOf part_of = {}) {
  std::vector<std::ranges::range_value_t<decltype(std::invoke(part_of, *items.begin()))>> all;
  for (const auto& item : items) {
    const auto& part = std::invoke(part_of, item);
    all.insert(all.end(), part.begin(), part.end());
  }
  return all;
}

template <class T>
std::vector<T> filtered(std::vector<T> items, auto keep) {
  std::erase_if(items, std::not_fn(keep));
  return items;
}

template <class T>
std::vector<T> sorted(std::vector<T> items) {
  std::ranges::sort(items);
  return items;
}

template <class T>
std::vector<T> sorted_distinct(std::vector<T> items) {
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
  return items;
}

// Up to `most` items of the highest key(item), highest first. Ties keep their order.
template <class T>
std::vector<T> highest_by(std::vector<T> items, auto key, std::size_t most = SIZE_MAX) {
  std::ranges::stable_sort(items, std::greater(), key);
  items.resize(std::min(items.size(), most));
  return items;
}

}  // namespace fsee
