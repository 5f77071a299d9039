#include "fsee/fitted_q/tabular.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "fsee/base/random.hpp"
#include "fsee/fitted_q/constants.hpp"

namespace fsee {

std::optional<JointStates> JointStates::of(const InputValues& values, const Trajectories& steps) {
  std::vector<std::uint64_t> keys(steps.points());
  for (const auto& [input, column] : values) {
    for (size_t i = 0; i < keys.size(); ++i) {
      const auto bits = std::isnan(column[i]) ? 1 : std::bit_cast<std::uint64_t>(column[i] + 0.0);
      keys[i] = Random(keys[i], bits).bits();
    }
  }
  JointStates joint;
  std::unordered_map<std::uint64_t, Row> numbers;
  for (const std::uint64_t key : keys)
    joint.states_.push_back(numbers.try_emplace(key, numbers.size()).first->second);

  std::vector<Row> visits(numbers.size());
  std::vector<std::pair<Row, Code>> taken(steps.steps());
  for (size_t i = 0; i < taken.size(); ++i) {
    taken[i] = {joint.states_[i], steps.actions[i]};
    ++visits[joint.states_[i]];
  }
  const auto singletons = static_cast<double>(std::ranges::count(visits, 1));
  if (singletons > fitted::kMostSingletons * static_cast<double>(taken.size())) return std::nullopt;

  std::ranges::sort(taken);
  taken.erase(std::unique(taken.begin(), taken.end()), taken.end());
  joint.first_pair_.resize(numbers.size() + 1);
  for (const auto& [state, action] : taken)
    ++joint.first_pair_[state + 1], joint.actions_.push_back(action);
  std::partial_sum(joint.first_pair_.begin(), joint.first_pair_.end(), joint.first_pair_.begin());
  joint.index_places(steps.choices);
  return joint;
}

size_t JointStates::place(size_t point, Code action) const {
  const Row state = states_[point];
  if (!places_.empty()) return places_[state * choices_ + action];
  const auto last = actions_.begin() + first_pair_[state + 1];
  const auto found = std::lower_bound(actions_.begin() + first_pair_[state], last, action);
  return found != last && *found == action ? found - actions_.begin() : pairs() + state;
}

void JointStates::index_places(size_t choices) {
  constexpr size_t kMostPlaces = 1 << 22;
  if (states() * choices > kMostPlaces) return;
  choices_ = choices;
  for (size_t state = 0; state < states(); ++state) {
    places_.insert(places_.end(), choices, static_cast<Row>(pairs() + state));
    for (Row pair = first_pair_[state]; pair < first_pair_[state + 1]; ++pair)
      places_[state * choices + actions_[pair]] = pair;
  }
}

TabularRidge::TabularRidge(const JointStates& joint, std::span<const Code> actions,
                           std::span<const double> weights)
    : joint_(joint), counts_(TabularRidge::sums(actions, weights)) {}

std::vector<double> TabularRidge::sums(std::span<const Code> actions,
                                       std::span<const double> amounts) const {
  std::vector<double> sums(joint_.pairs() + joint_.states());
  for (size_t i = 0; i < amounts.size(); ++i) {
    if (amounts[i] != 0) sums[joint_.place(i, actions[i])] += amounts[i];
  }
  return sums;
}

// Hierarchical shrinkage: sums pass up from pairs to states to the root, and then values pass down.
std::vector<double> TabularRidge::solve(std::vector<double> sums) const {
  using fitted::kTableRidge;
  std::vector<double> counts = counts_;
  double whole_sum = 0;
  double whole_count = 1 / fitted::kSharedVariance;
  const auto pass_up = [&](size_t from, double& sum, double& count) {
    const double share = kTableRidge / (counts[from] + kTableRidge);
    sum += share * sums[from], count += share * counts[from];
  };
  for (size_t state = 0, slot = joint_.pairs(); state < joint_.states(); ++state, ++slot) {
    for (Row pair = joint_.first_pair(state); pair < joint_.first_pair(state + 1); ++pair)
      pass_up(pair, sums[slot], counts[slot]);
    pass_up(slot, whole_sum, whole_count);
  }
  const auto pass_down = [&](double above, size_t to) {
    sums[to] = (sums[to] + kTableRidge * above) / (counts[to] + kTableRidge);
  };
  for (size_t state = 0, slot = joint_.pairs(); state < joint_.states(); ++state, ++slot) {
    pass_down(whole_sum / whole_count, slot);
    for (Row pair = joint_.first_pair(state); pair < joint_.first_pair(state + 1); ++pair)
      pass_down(sums[slot], pair);
  }
  return sums;
}

std::vector<double> TabularRidge::predict(std::span<const double> coefficients,
                                          std::span<const Code> actions) const {
  std::vector<double> values(actions.size());
  for (size_t i = 0; i < values.size(); ++i) {
    if (actions[i] != kNoAction) values[i] = coefficients[joint_.place(i, actions[i])];
  }
  return values;
}

double TabularRidge::unsupported(std::span<const Code> actions,
                                 std::span<const double> amounts) const {
  double empty = 0;
  for (size_t i = 0; i < amounts.size(); ++i) {
    if (amounts[i] != 0 && counts_[joint_.place(i, actions[i])] == 0) empty += amounts[i];
  }
  return empty;
}

}  // namespace fsee
