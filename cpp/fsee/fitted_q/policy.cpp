#include "fsee/fitted_q/policy.hpp"

#include <algorithm>

#include "fsee/base/parallel.hpp"

namespace fsee {

Strip standard_errors(Strips features, size_t rows, const double* root) {
  Strip squares;
  Strip part;
  for (size_t first = 0; first < features.size(); root += features.size() - first++) {
    kernels().combine(features.subspan(first), root, rows, part);
    for (size_t i = 0; i < kStripRows; ++i) squares.value[i] += part.value[i] * part.value[i];
  }
  for (float& value : squares.value) value = std::sqrt(value);
  return squares;
}

void bar(const Menu& menu, size_t block, size_t choice, Strip& errors) {
  const size_t first = block * kStripRows;
  for (size_t i = 0; i < std::min(kStripRows, menu.points() - first); ++i) {
    if (!menu.offers(first + i, choice)) errors.value[i] = -1;
  }
}

void FittedPolicy::validate() const {
  features.validate();
  const size_t width = features.features.products.size();
  const size_t stages = penalties.size();
  const size_t set = actions * root_size(width);
  require(actions >= 1 && actions <= kMaxArity && stages >= 1 &&
              stages <= std::max<size_t>(horizon, 1) &&
              coefficients.size() == stages * actions * width &&
              (roots.size() == set || roots.size() == 2 * set),
          "the parts of a policy differ in size");
}

std::vector<Code> FittedPolicy::act(const InputValues& values, std::span<const Row> times,
                                    const Menu& menu) const {
  require(menu.choices == actions && menu.points() == times.size(),
          "the menu is for another policy");
  const Design design = features.design(values, times.size());
  const size_t width = design.width();
  const auto stage_of = [&](size_t point) {
    return stage_at(times[point], horizon, penalties.size());
  };
  std::vector<Code> chosen(times.size());
  for (size_t block = 0, first = 0; block < design.blocks(); ++block, first += kStripRows) {
    checkpoint();
    const size_t rows = design.rows_in(block);
    const auto strips = design.strips(block);
    std::map<size_t, Greedy> stages;
    for (size_t i = 0; i < rows; ++i) stages.try_emplace(stage_of(first + i));
    for (size_t action = 0; action < actions; ++action) {
      std::map<size_t, Strip> errors;  // standard errors, by set of covariance factors
      for (auto& [stage, best] : stages) {
        const size_t set = stage > 0 && roots.size() > actions * root_size(width) ? 1 : 0;
        if (!errors.contains(set)) {
          errors[set] =
              standard_errors(strips, rows, &roots[(set * actions + action) * root_size(width)]);
          bar(menu, block, action, errors[set]);
        }
        Strip fitted;
        kernels().combine(strips, &coefficients[(stage * actions + action) * width], rows, fitted);
        best.offer(static_cast<Code>(action), fitted, errors[set], penalties[stage]);
      }
    }
    for (size_t i = 0; i < rows; ++i)
      chosen[first + i] = menu.action(first + i, stages[stage_of(first + i)].action(i));
  }
  return chosen;
}

}  // namespace fsee
