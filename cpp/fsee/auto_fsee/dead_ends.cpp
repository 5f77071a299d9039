#include "fsee/auto_fsee/dead_ends.hpp"

#include <map>
#include <set>

#include "fsee/base/parallel.hpp"

namespace fsee {
namespace {

using Condition = DeadEnds::Condition;

bool holds_before(const Condition& condition, const AgentLog& log, size_t step) {
  return std::ranges::all_of(condition,
                             [&](auto is) { return log.now(is.first)[step] == is.second; });
}

bool holds_after(const Condition& condition, const AgentLog& log, size_t step) {
  return std::ranges::all_of(condition,
                             [&](auto is) { return log.next(is.first)[step] == is.second; });
}

bool stays(const AgentLog& log, const Subset& features, size_t step) {
  return log.endings()[step] != 1 && std::ranges::all_of(features, [&](int f) {
           return log.now(f)[step] == log.next(f)[step];
         });
}

// Whether every step that began in `condition` paid `reward`, ended in `condition`, and changed
// none of the `steered` features.
bool absorbs(const Condition& condition, const AgentLog& log, const Subset& steered,
             double reward) {
  checkpoint();
  for (size_t step = 0; step < log.steps(); ++step) {
    if (holds_before(condition, log, step) &&
        (log.total_rewards()[step] != reward || !holds_after(condition, log, step) ||
         !stays(log, steered, step)))
      return false;
  }
  return true;
}

// Candidate dead ends: joint values of `steered` entered from three or more others and never left,
// with every allowed action tried. Each is paired with its last reward, the lowest first.
std::set<std::pair<double, Condition>> kept_states(const AgentLog& log, const Subset& steered) {
  struct Visits {
    std::set<const Visits*> entered_from;
    bool was_left = false;
    double reward = 0;
    std::set<std::pair<size_t, Code>> tried;  // values of the action's parts
  };
  const size_t parts = log.masks().parts().size();
  std::map<Condition, Visits> states;
  for (size_t step = 0; step < log.steps(); ++step) {
    Visits& visits = states[mapped(steered, [&](int f) { return std::pair(f, log.now(f)[step]); })];
    if (!stays(log, steered, step)) {
      visits.was_left = true;
      const auto next = mapped(steered, [&](int f) { return std::pair(f, log.next(f)[step]); });
      if (log.endings()[step] == 0) states[next].entered_from.insert(&visits);
    }
    if (visits.was_left) continue;
    visits.reward = log.total_rewards()[step];
    const auto mask = log.masks().at(step);
    for (size_t part = 0, choice = 0; part < parts; ++part) {
      for (Code value = 0; value < log.masks().parts()[part]; ++value, ++choice) {
        if (value == log.actions_taken()[step * parts + part] ||
            (!mask.empty() && mask[choice] == 0))
          visits.tried.emplace(part, value);
      }
    }
  }
  std::set<std::pair<double, Condition>> kept;
  for (const auto& [state, visits] : states) {
    if (!visits.was_left && visits.entered_from.size() > 2 &&
        visits.tried.size() == log.masks().choices())
      kept.emplace(visits.reward, state);
  }
  return kept;
}

}  // namespace

DeadEnds DeadEnds::updated(const AgentLog& log, const Subset& movable, double discount) const {
  const Subset steered = joined(movable, features());  // old conditions may need narrowing
  DeadEnds found = *this;
  std::erase_if(found.conditions, [&](auto& each) { return !absorbs(each, log, {}, reward); });
  if (found.conditions.empty()) found = {};
  if (steered.empty()) return found;
  const auto [lowest, highest] = std::ranges::minmax(log.total_rewards());
  for (auto [paid, condition] : kept_states(log, steered)) {
    const auto covers = [&](const Condition& known) {
      return std::ranges::includes(condition, known);
    };
    const bool is_goal = paid == highest && lowest < highest;
    if (is_goal || (!found.conditions.empty() && paid != found.reward) ||
        std::ranges::any_of(found.conditions, covers) || !absorbs(condition, log, steered, paid))
      continue;
    // Drop the values that the dead end does not need, so that a crash is recognised anywhere.
    for (const auto& value : Condition(condition)) {
      Condition wider = condition;
      std::erase(wider, value);
      if (absorbs(wider, log, steered, paid)) condition = std::move(wider);
    }
    found.conditions.push_back(condition);
    found.reward = paid;
    found.later_rewards = paid * discount / (1 - discount);
  }
  return found;
}

Subset DeadEnds::features() const {
  Subset read;
  for (const Condition& condition : conditions) read = joined(read, keys_of(condition));
  return read;
}

bool DeadEnds::hold(const AgentLog& log) const {
  return std::ranges::all_of(conditions,
                             [&](auto& each) { return absorbs(each, log, {}, reward); });
}

bool DeadEnds::are_entered(const AgentLog& log, size_t step) const {
  return std::ranges::any_of(conditions,
                             [&](auto& each) { return holds_after(each, log, step); }) &&
         std::ranges::none_of(conditions,
                              [&](auto& each) { return holds_before(each, log, step); });
}

}  // namespace fsee
