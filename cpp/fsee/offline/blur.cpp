#include "fsee/offline/blur.hpp"

#include <cmath>

#include "fsee/base/random.hpp"
#include "fsee/offline/constants.hpp"

namespace fsee {

WiderBlur::WiderBlur(const Amounts& amounts, const Situation& situation,
                     std::span<const Code> logged, std::span<const int> actions,
                     std::span<const Code> chosen)
    : choices(chosen.begin(), chosen.end()) {
  const std::vector<double>& means = amounts.means;
  const auto squared_miss = [&](size_t point, Code action, size_t range) {
    return std::pow(amounts.offset(situation.usual(point), action) - means[range], 2);
  };
  std::vector<Average> scatter(means.size());
  for (size_t i = 0; i < logged.size(); ++i) {
    if (const size_t range = situation.choice_of(i, logged[i]); range < means.size())
      scatter[range].add(squared_miss(i, logged[i], range));
  }
  Random random(1);
  for (size_t i = 0; i < choices.size(); ++i) {
    const size_t range = chosen[i];
    if (actions[i] < 0 || range >= means.size() || scatter[range].count == 0) continue;
    variance += scatter[range].mean() + squared_miss(i, static_cast<Code>(actions[i]), range);
    // The first and last bins are unbounded tails, so no action is moved there.
    for (size_t reach = offline::kBlurRanges; reach > 0; --reach) {
      if (range <= reach || range + reach + 1 >= means.size()) continue;
      if (situation.shares(i)[range - reach] == 0 || situation.shares(i)[range + reach] == 0)
        continue;
      const double down = means[range] - means[range - reach];
      const double up = means[range + reach] - means[range];
      choices[i] =
          static_cast<Code>(random.uniform() * (down + up) < down ? range + reach : range - reach);
      added += down * up;
      break;
    }
  }
}

void WiderBlur::extrapolate(const Evaluation& wider, Evaluation& found) const {
  const double ratio = variance / added;
  const double margin = margin_of(found.scores);
  for (size_t episode = 0; episode < found.scores.size(); ++episode)
    found.scores[episode] += ratio * (found.scores[episode] - wider.scores[episode]);
  found.gain += ratio * (found.gain - wider.gain);
  found.margin += std::max(0.0, margin_of(found.scores) - margin);
}

}  // namespace fsee
