#include "fsee/plan/successors.hpp"

namespace fsee {

void list_successors(const FactoredMdp& mdp, const Subset& features, std::span<const Code> state,
                     int action, double least, Successors& into) {
  into.reward = mdp.reward(state, action);
  into.termination = mdp.termination_chance(state, action);

  const size_t width = features.size();
  auto& [reward, termination, chances, values] = into;
  chances.assign(1, 1);
  values.assign(width, 0);
  for (size_t place = 0; place < width; ++place) {
    const int feature = features[place];
    const auto row = mdp.row(mdp.dynamics(feature, action), state, mdp.arities()[feature]);
    // Extend each partial next state: in place by the likeliest value, and in a copy by each other.
    const auto likeliest = static_cast<Code>(std::ranges::max_element(row) - row.begin());
    const size_t before = chances.size();
    for (size_t value = 0; value < row.size(); ++value) {
      for (size_t i = 0; value != likeliest && row[value] >= least && i < before; ++i) {
        if (chances[i] * row[value] < least) continue;
        chances.push_back(chances[i] * row[value]);
        values.resize(values.size() + width);
        std::copy_n(&values[i * width], place, &values[values.size() - width]);
        values[values.size() - width + place] = static_cast<Code>(value);
      }
    }
    for (size_t i = 0; i < before; ++i) {
      chances[i] *= row[likeliest];
      values[i * width + place] = likeliest;
    }
  }
  size_t kept = 0;
  for (size_t i = 0; i < chances.size(); ++i) {
    if (chances[i] < least) continue;
    if (kept < i) std::copy_n(&values[i * width], width, &values[kept * width]);
    chances[kept++] = chances[i];
  }
  chances.resize(kept);
  values.resize(kept * width);
}

}  // namespace fsee
