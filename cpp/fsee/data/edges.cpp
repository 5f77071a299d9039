#include "fsee/data/edges.hpp"

#include <algorithm>

namespace fsee {

Levels levels_of(std::span<const double> values, int most) {
  std::vector<double> tops;  // the highest value of each class
  for (const double value : values) {
    const auto place = std::lower_bound(tops.begin(), tops.end(), value);
    if (place == tops.end() || *place != value) tops.insert(place, value);
    if (std::ssize(tops) > most) break;
  }
  const bool distinct = std::ssize(tops) <= most;
  if (!distinct) {
    std::vector<double> sorted(values.begin(), values.end());
    std::sort(sorted.begin(), sorted.end());
    tops.clear();
    for (auto from = sorted.begin(); from != sorted.end();) {
      auto last = from + (sorted.end() - from - 1) / (most - std::ssize(tops));
      // A run of ties that fills a class by itself does not take the values below it along.
      const auto [tie, past] = std::equal_range(from, sorted.end(), *last);
      if (tie > from && past - tie > last - from && std::ssize(tops) + 1 < most) last = tie - 1;
      tops.push_back(*last);
      from = std::upper_bound(last, sorted.end(), *last);
    }
  }
  Levels levels{{}, std::max(1, static_cast<int>(tops.size())), distinct};
  levels.codes.reserve(values.size());
  for (const double value : values) {
    levels.codes.push_back(std::lower_bound(tops.begin(), tops.end(), value) - tops.begin());
  }
  return levels;
}

}  // namespace fsee
