#include "fsee/count/joint.hpp"

#include <cmath>

#include "fsee/base/indexing.hpp"

namespace fsee {

JointCounts::JointCounts(const Log& log, Subset features)
    : log_(log),
      features_(std::move(features)),
      moves_(log.actions()),
      left_(static_cast<size_t>(cell_count(features_, log.arities()))),
      ended_in_(states()) {
  visits_.resize(states() * log.actions());
  rewards_.resize(visits_.size());
  catch_up();
}

bool JointCounts::catch_up() {
  bool news = false;
  std::vector<Code> next(log_.features());
  for (; counted_ < log_.steps(); ++counted_) {
    // Counted here, such a step would look like the end of all rewards. The tables keep its own.
    if (log_.endings()[counted_] == Log::kNextUnknown) continue;
    for (const int feature : features_) next[feature] = log_.next(feature).codes[counted_];
    const auto from =
        static_cast<Row>(cell_of(features_, log_.arities(), log_.table().row(counted_)));
    const auto to = static_cast<Row>(cell_of(features_, log_.arities(), next));
    const size_t pair = log_.action(counted_) * states() + from;
    if (const double n = visits_[pair]; n > 0) {
      squared_error_ +=
          std::pow(log_.total_rewards()[counted_] - rewards_[pair] / n, 2) * n / (n + 1);
      ++repeats_;
    }
    news |= ++visits_[pair] <= 2;
    rewards_[pair] += log_.total_rewards()[counted_];
    left_[from] = true;
    if (log_.terminated().codes[counted_] != 0) {
      if (!ended_in_[to]) ends_.push_back(to);
      ended_in_[to] = true;
      continue;
    }
    auto& moves = moves_[log_.action(counted_)];
    const auto [place, fresh] = places_.try_emplace(pair * states() + to, moves.size());
    if (fresh) moves.push_back({from, to, 0});
    ++moves[place->second].count;
  }
  return news;
}

double JointCounts::reward_noise() const {
  return std::sqrt(squared_error_ / std::max(repeats_, 1.0));
}

void JointCounts::blend(int action, std::span<const double> values, double discount, double prior,
                        std::span<double> q) const {
  const size_t first = action * states();
  for (size_t s = 0; s < q.size(); ++s) q[s] = prior * q[s] + rewards_[first + s];
  for (const Move& move : moves_[action]) q[move.from] += discount * move.count * values[move.to];
  for (size_t s = 0; s < q.size(); ++s) q[s] /= prior + visits_[first + s];
}

void JointCounts::close_dead_ends(std::span<double> q) const {
  for (const Row state : ends_) {
    if (!left_[state]) q[state] = 0;
  }
}

}  // namespace fsee
