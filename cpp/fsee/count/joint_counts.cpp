#include "fsee/count/joint_counts.hpp"

#include <cmath>

namespace fsee {

JointCounts::JointCounts(const Log& log, Subset features)
    : log_(log),
      features_(std::move(features)),
      pairs_(log.table().arities(),
             {concatenated(std::vector<Subset>{{log.action_column()}, features_})}, 1),
      transitions_(log.actions()),
      departures_(pairs_.cells() / log.actions()),
      ended_in_(states()) {
  catch_up();
}

Row JointCounts::catch_up() {
  Row fewest = kNoVisit;
  std::vector<Code> next(log_.features());
  for (; counted_ < log_.steps(); ++counted_) {
    // A step whose next state is unknown would be counted as terminal.
    if (log_.endings()[counted_] == Log::kNextUnknown) continue;
    for (const int feature : features_) next[feature] = log_.next(feature).codes[counted_];
    const size_t pair = pairs_.cell(0, log_.table().row(counted_));
    const auto from = static_cast<Row>(pair % states());
    const auto to = static_cast<Row>(cell_of(features_, log_.arities(), next));
    const double reward = log_.total_rewards()[counted_];
    if (const double n = pairs_.visits(pair); n > 0) {  // Welford's update
      squared_error_ += std::pow(reward - pairs_.mean(pair, 0), 2) * n / (n + 1);
      ++repeats_;
    }
    fewest = std::min(fewest, pairs_.visit(pair));
    pairs_.sums(pair)[0] += reward;
    ++departures_[from];
    const bool ended = !log_.continues(counted_);
    if (ended && !ended_in_[to]) ends_.push_back(to);
    if (ended) ended_in_[to] = true;
    auto& transitions = transitions_[log_.action(counted_)];
    const auto [place, fresh] =
        places_.try_emplace(pair * (states() + 1) + (ended ? states() : to), transitions.size());
    if (fresh) transitions.push_back({from, ended ? kEnded : to, 0});
    ++transitions[place->second].count;
  }
  return fewest;
}

double JointCounts::reward_noise() const {
  return std::sqrt(squared_error_ / std::max(repeats_, 1.0));
}

void JointCounts::blend(int action, std::span<const double> rewards, std::span<const double> values,
                        double discount, ModelWeights weights, std::span<double> q) const {
  const double* earned = &pairs_.all_sums()[action * states()];
  const Row* visits = &pairs_.all_visits()[action * states()];
  for (size_t s = 0; s < q.size(); ++s) q[s] = weights.transitions * (q[s] - rewards[s]);
  for (const auto& [from, to, count] : transitions_[action]) {
    if (to != kEnded) q[from] += discount * count * values[to];
  }
  for (size_t s = 0; s < q.size(); ++s) {
    const double of_future = weights.transitions + visits[s];
    const double of_reward = weights.reward + visits[s];
    q[s] = (q[s] * of_reward + (weights.reward * rewards[s] + earned[s]) * of_future) /
           (of_future * of_reward);
  }
}

void JointCounts::close_terminal_states(std::span<double> q) const {
  for (const Row state : ends_) {
    if (departures_[state] == 0) q[state] = 0;
  }
}

}  // namespace fsee
