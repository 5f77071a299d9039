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
    if (range == 0 || range + 1 == means.size()) continue;
    if (situation.shares(i)[range - 1] == 0 || situation.shares(i)[range + 1] == 0) continue;
    const double down = means[range] - means[range - 1];
    const double up = means[range + 1] - means[range];
    choices[i] = static_cast<Code>(random.uniform() * (down + up) < down ? range + 1 : range - 1);
    added += down * up;
  }
}

void WiderBlur::extrapolate(const Evaluation& wider, Evaluation& found) const {
  const double margin = margin_of(found.scores);
  std::vector<double> corrections(found.scores.size());
  for (size_t i = 0; i < corrections.size(); ++i)
    found.scores[i] += corrections[i] = variance / added * (found.scores[i] - wider.scores[i]);
  const double correction = mean_of(corrections);
  found.gain += correction;
  // The correction's sampling error is in the scores already, so only its excess is allowed for.
  const double noise = deviation_of(corrections) / std::sqrt(corrections.size());
  found.margin += std::max(0.0, margin_of(found.scores) - margin) +
                  offline::kBlurAllowance * std::max(0.0, std::abs(correction) - noise);
}

}  // namespace fsee
