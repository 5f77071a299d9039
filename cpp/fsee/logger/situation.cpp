#include "fsee/logger/situation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "fsee/base/parallel.hpp"
#include "fsee/logger/rule.hpp"

namespace fsee {

InputValues rule_outputs(const Logger& logger, const Design& design) {
  if (!logger.amounts.empty()) return {{kUsualInput, design.exact_products(logger.weights)}};
  Likeliest found = likeliest_under(design, logger.weights);
  return {{kUsualInput, std::move(found.actions)}, {kLeadInput, std::move(found.leads)}};
}

Code class_of(const Logger& logger, double usual, Code action) {
  if (!logger.amounts.empty()) return logger.amounts.choice_of(usual, action);
  return action == usual ? static_cast<Code>(logger.actions) : action;
}

Situation::Situation(const Logger& logger, const InputValues& values, size_t points)
    : logger_(logger) {
  InputValues read = rule_outputs(logger, logger.features.design(values, points));
  for (const int input : logger.tree.inputs()) {
    if (values.contains(input)) read[input] = values.at(input);
  }
  leaves_ = logger.tree.leaves(read, points);
  usual_ = std::move(read[kUsualInput]);
  for (const Fence& fence : logger.fences) add(fence, values);
}

void Situation::add(const Fence& fence, const InputValues& values) {
  checkpoint();
  beyond_.resize(leaves_.size());
  const std::vector<bool> region = fence.beyond(values, beyond_.size());
  for (size_t point = 0; point < region.size(); ++point) {
    if (region[point]) beyond_[point].push_back(&fence);
  }
}

bool Situation::is_fenced(size_t point, Code action, bool lenient) const {
  return !beyond_.empty() && std::ranges::any_of(beyond_[point], [&](const Fence* fence) {
    return fence->first <= action && action <= fence->last && (fence->is_clear || !lenient);
  });
}

Code Situation::choice_of(size_t point, Code action) const {
  return logger_.amounts.empty() ? action : logger_.amounts.choice_of(usual_[point], action);
}

Code Situation::dithered_choice(size_t point, Code action, double luck) const {
  const Amounts& amounts = logger_.amounts;
  const Code choice = choice_of(point, action);
  if (choice >= amounts.means.size()) return choice;
  const double offset = amounts.offset(usual_[point], action);
  const size_t other = offset > amounts.means[choice] ? choice + 1 : choice - 1;
  if (other >= amounts.means.size() || shares(point)[other] == 0) return choice;
  const double gap = std::abs(amounts.means[other] - amounts.means[choice]);
  return luck * gap < std::abs(offset - amounts.means[choice]) ? static_cast<Code>(other) : choice;
}

double Situation::chance_of_label(size_t point, Code action) const {
  return shares(point)[action] + (action == usual_[point] ? shares(point).back() : 0);
}

bool Situation::was_tried(size_t point, Code action, bool lenient) const {
  const Amounts& amounts = logger_.amounts;
  if (is_fenced(point, action, lenient)) return false;
  if (amounts.empty()) return chance_of_label(point, action) > 0;
  const size_t choice = choice_of(point, action);
  const Code* range = &logger_.ranges[2 * size_t{leaves_[point]}];
  const bool is_inner = choice > 0 && choice < amounts.edges.size();
  return shares(point)[choice] > 0 &&
         (choice >= amounts.means.size() || (is_inner && range[0] <= action && action <= range[1]));
}

std::array<Code, 2> Situation::amounts_near(size_t point, size_t range) const {
  const Amounts& amounts = logger_.amounts;
  const Code* ends = &logger_.ranges[2 * size_t{leaves_[point]}];
  return amounts.around(usual_[point] + amounts.unit(usual_[point]) * amounts.means[range], ends[0],
                        ends[1]);
}

// The likeliest point mass if it outweighs all other actions together, and else their median.
Code Situation::likeliest_amount(size_t point) const {
  const auto ranges = shares(point).first(logger_.amounts.means.size());
  const auto atoms = shares(point).subspan(ranges.size());
  double left = sum_of(ranges);
  if (const auto atom = std::ranges::max_element(atoms); atom != atoms.end() && *atom > left)
    return static_cast<Code>(logger_.amounts.atoms[atom - atoms.begin()]);
  size_t median = 0;
  for (left /= 2; median + 1 < ranges.size() && ranges[median] < left; ++median)
    left -= ranges[median];
  return amounts_near(point, median)[0];
}

Code Situation::likeliest(size_t point, std::span<const Code> allowed) const {
  if (!logger_.amounts.empty()) {
    Code best = likeliest_amount(point);
    Code lowest = 0;
    auto highest = static_cast<Code>(logger_.actions - 1);
    for (const Fence* fence : beyond_.empty() ? std::span<const Fence* const>() : beyond_[point]) {
      if (!fence->is_clear) continue;
      if (fence->first > 0) highest = std::min<Code>(highest, fence->first - 1);
      if (fence->first == 0) lowest = std::max<Code>(lowest, fence->last + 1);
    }
    if (lowest <= highest) best = std::clamp(best, lowest, highest);
    const std::vector<double>& values = logger_.amounts.values;
    const auto distance = [&](Code action) {
      return std::pair(is_fenced(point, action, true), std::abs(values[action] - values[best]));
    };
    return allowed.empty() ? best : std::ranges::min(allowed, {}, distance);
  }
  const auto standing = [&](Code action) {
    return std::pair(!is_fenced(point, action, true), chance_of_label(point, action));
  };
  if (!allowed.empty()) return std::ranges::max(allowed, {}, standing);
  auto best = static_cast<Code>(usual_[point]);
  auto most = standing(best);
  for (Code action = 0; action < static_cast<Code>(logger_.actions); ++action) {
    if (most.first && shares(point)[action] <= most.second) continue;
    if (const auto rank = standing(action); rank > most) best = action, most = rank;
  }
  return best;
}

// Offers the discrete actions that were tried. Failing any, it ignores insignificant fences (bounds
// on where actions were tried), then all fences, then the tree's zero frequencies.
void Situation::offer_labels(size_t point, std::span<const Code> labels,
                             std::span<Code> offers) const {
  const auto bars_all = [&](const Fence* fence) { return fence->bars_all(logger_.actions); };
  if (!beyond_.empty() && std::ranges::any_of(beyond_[point], bars_all)) {
    const Code usual = likeliest(point, labels);
    offers[usual] = usual;
    return;
  }
  const auto objection = [&](Code action) {
    if (chance_of_label(point, action) == 0) return 3;
    return !is_fenced(point, action, false) ? 0 : is_fenced(point, action, true) ? 2 : 1;
  };
  int least = 3;
  for (size_t k = 0; k < labels.size() && least > 0; ++k)
    least = std::min(least, objection(labels[k]));
  for (const Code action : labels)
    offers[action] = objection(action) == least ? action : Menu::kBarred;
}

// For each bin of a continuous action's offsets, offers the tried action nearest the bin's mean.
void Situation::offer_amounts(size_t point, std::span<const Code> allowed,
                              std::span<Code> offers) const {
  const Amounts& amounts = logger_.amounts;
  const auto offer = [&](Code action) {
    if (!was_tried(point, action)) return;
    const Code choice = choice_of(point, action);
    const auto miss = [&](Code amount) {
      return choice < amounts.means.size()
                 ? std::abs(amounts.offset(usual_[point], amount) - amounts.means[choice])
                 : 0;
    };
    if (offers[choice] == Menu::kBarred || miss(action) < miss(offers[choice]))
      offers[choice] = action;
  };
  std::ranges::for_each(allowed, offer);
  if (allowed.empty()) {
    for (const int atom : amounts.atoms) offer(static_cast<Code>(atom));
    for (size_t range = 1; range < amounts.edges.size(); ++range)
      std::ranges::for_each(amounts_near(point, range), offer);
  }
  if (std::ranges::count(offers, Menu::kBarred) == std::ssize(offers)) {
    const Code action = likeliest(point, allowed);
    offers[choice_of(point, action)] = action;
  }
}

void Situation::require_actions(std::span<const Code> allowed) const {
  require(std::ranges::all_of(allowed, [&](Code action) { return action < logger_.actions; }),
          "an allowed action is out of range");
}

std::vector<Code> Situation::imitate(std::span<const Code> allowed) const {
  require_actions(allowed);
  std::vector<Code> actions(leaves_.size());
  for (size_t point = 0; point < actions.size(); ++point)
    actions[point] = likeliest(point, allowed);
  return actions;
}

Menu Situation::menu(std::span<const Code> allowed) const {
  require_actions(allowed);
  Menu made{logger_.choices(), std::vector(leaves_.size() * logger_.choices(), Menu::kBarred)};
  std::vector<Code> all(made.choices);
  std::iota(all.begin(), all.end(), 0);
  const std::span<const Code> labels = allowed.empty() ? all : allowed;
  for (size_t point = 0; point < leaves_.size(); ++point) {
    if (point % kStripRows == 0) checkpoint();
    const auto offers = std::span(made.actions).subspan(point * made.choices, made.choices);
    logger_.amounts.empty() ? offer_labels(point, labels, offers)
                            : offer_amounts(point, allowed, offers);
  }
  return made;
}

}  // namespace fsee
