#include "fsee/logger/tails.hpp"

#include "fsee/fitted_q/constants.hpp"

namespace fsee {
namespace {

// The action with the lowest mean rise of `heights`, on the steps that start at `low` or higher.
Code most_inward(const Trajectories& steps, std::span<const double> heights, double low) {
  std::vector<Average> rises(steps.choices);
  for (size_t i = 0; i < steps.steps(); ++i) {
    if (steps.next[i] == Trajectories::kNone || !(heights[i] >= low)) continue;
    if (const double rise = heights[steps.next[i]] - heights[i]; !std::isnan(rise))
      rises[steps.actions[i]].add(rise);
  }
  const auto mean = [](const Average& rise) { return rise.count > 0 ? rise.mean() : INFINITY; };
  return static_cast<Code>(std::ranges::min_element(rises, {}, mean) - rises.begin());
}

// Fences the top end of `sign` times `input`.
void fence_end(const Observations& seen, int input, double sign, double share, bool has_habit,
               std::vector<Fence>& fences) {
  const Trajectories& steps = seen.trajectories();
  const auto heights = mapped(seen.read(input).values, [&](double value) { return sign * value; });
  const auto order =
      sorted(filtered(std::vector(heights.begin(), heights.begin() + std::ssize(steps.actions)),
                      [](double height) { return !std::isnan(height); }));
  if (order.empty()) return;
  const auto from_top = [&](double part) {
    return order.rbegin()[std::lround(part * static_cast<double>(order.size() - 1))];
  };
  // Ties join the tail, unless so many steps rest on the value that it is no thin tail.
  const double thick = from_top(fitted::kMostUnsupported);
  const double edge = from_top(std::max(share, fitted::kKnotQuantiles[0]));
  if (thick == order.back()) return;
  // A missing value counts as the median, and so is inside.
  const double median = from_top(0.5);
  Fence fence{0, static_cast<Code>(steps.choices - 1), {input}, {sign}, {sign * median}};
  fence.threshold = std::max(std::nextafter(edge - median, -INFINITY), thick - median);
  if (has_habit) return fences.push_back(fence);
  const Code inward = most_inward(steps, heights, thick);
  if (inward > 0) fences.emplace_back(fence).last = inward - 1;
  if (inward < fence.last) fences.emplace_back(fence).first = inward + 1;
}

}  // namespace

std::vector<Fence> tail_fences(const Observations& seen, const Subset& inputs, double share,
                               bool has_habit) {
  std::vector<Fence> fences;
  for (const int input : inputs) {
    if (seen.has_labels(input)) continue;
    for (const double sign : {1, -1}) fence_end(seen, input, sign, share, has_habit, fences);
  }
  return fences;
}

}  // namespace fsee
