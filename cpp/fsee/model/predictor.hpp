// What predicts one outcome of a step: a feature's next value, termination or the reward.
// The implementations are in table_predictor.hpp, noisy_or.hpp and sum_of_terms.hpp.
#pragma once

#include "fsee/data/log.hpp"
#include "fsee/model/factored_mdp.hpp"

namespace fsee {

// The outcomes of a step that are predicted by their mean. Termination's mean is its probability.
enum class MeanOf : std::uint8_t { kReward, kTermination };

inline double outcome_at(const Log& log, MeanOf of, size_t step) {
  return of == MeanOf::kReward ? log.total_rewards()[step] : log.terminated().codes[step];
}

// Where a small table applies: under `actions`, with a cell for each joint value of `scope`.
struct Domain {
  std::vector<int> actions;
  Subset scope;
};

// The visit counts behind one small table, from which a planner judges its uncertainty.
struct Support {
  Domain domain;
  std::span<const Row> visits;  // each cell's visits; a live view of the predictor's counts
  double accuracy = 1;          // the share of steps so far that gave their cell's commonest class
};

// The prediction for a state and an action is the sum of the factors that apply to the action. A
// predictor learns from one log, which must outlive it.
class Predictor {
 public:
  virtual ~Predictor() = default;

  // The domain of each factor that `fit` writes.
  virtual std::vector<Domain> domains() const = 0;

  // Counts the log's next step. Returns the fewest visits among the cells that it fell into.
  virtual Row learn(size_t step) = 0;

  // Refits `factors` to the steps learned. Pass the same factors every time, since only the cells
  // that changed need be written.
  virtual void fit(std::span<Factor> factors) = 0;

  virtual std::vector<Support> supports() const = 0;
  // How many of the tables in `supports()` apply to any one step.
  virtual size_t terms() const = 0;
  // The residual sum of squares of the last fit.
  virtual double squared_error() const = 0;
};

}  // namespace fsee
