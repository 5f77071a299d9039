#include "fsee/data/masks.hpp"

#include <algorithm>
#include <cmath>

namespace fsee {

void apply_mask(const Mask& mask, std::span<double> values) {
  for (size_t action = 0; action < mask.size(); ++action) {
    if (mask[action] == 0) values[action] = -INFINITY;
  }
}

Masks::Masks(std::vector<int> parts) : parts_(std::move(parts)) {
  for (const int values : parts_) firsts_.push_back(firsts_.back() + values);
}

void Masks::validate(std::span<const std::uint8_t> mask) const {
  require(mask.size() == choices() && std::ranges::max(mask) <= 1,
          "a mask needs a 0 or a 1 for each choice");
  for (size_t part = 0; part < parts_.size(); ++part) {
    require(std::ranges::max(mask.subspan(firsts_[part], parts_[part])) == 1,
            "the mask allows no action");
  }
}

void Masks::set(size_t step, std::span<const std::uint8_t> mask) {
  validate(mask);
  const auto [known, fresh] = place_of_.try_emplace(std::string(mask.begin(), mask.end()),
                                                    static_cast<std::int32_t>(patterns_.size()));
  if (fresh) patterns_.emplace_back(mask.begin(), mask.end());
  places_.resize(std::max(places_.size(), step + 1), kUnknown);
  places_[step] = known->second;
}

std::span<const std::uint8_t> Masks::at(size_t step) const {
  if (step >= places_.size() || places_[step] == kUnknown) return {};
  return patterns_[places_[step]];
}

}  // namespace fsee
