// Tabular Q-learning, the baseline that keeps no model:
//   Q(s, a) += learning_rate * (r + discount * max over b of Q(next state, b) - Q(s, a)).
#pragma once

#include <string>
#include <unordered_map>

#include "fsee/data/log.hpp"

namespace fsee {

class QTable {
 public:
  // The log must outlive this.
  QTable(const Log& log, double learning_rate, double discount)
      : log_(log), learning_rate_(learning_rate), discount_(discount) {}

  // Makes one update for each of the log's new steps.
  void catch_up();
  // Each action's Q value in `state`; all 0 if no step was taken from it.
  std::vector<double> action_values(std::span<const Code> state) const;

 private:
  const Log& log_;
  double learning_rate_, discount_;
  std::unordered_map<std::u16string, std::vector<double>> rows_;  // Q values, keyed by the state
  size_t learned_ = 0;
};

}  // namespace fsee
