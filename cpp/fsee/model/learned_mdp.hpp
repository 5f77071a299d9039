// A factored MDP learned incrementally from a log, with one predictor for each outcome of a step.
#pragma once

#include <cmath>
#include <map>
#include <memory>

#include "fsee/count/cell_counts.hpp"
#include "fsee/data/log.hpp"
#include "fsee/model/legality.hpp"
#include "fsee/model/predictor.hpp"

namespace fsee {

class LearnedMdp {
 public:
  struct Predictors {
    std::map<int, std::unique_ptr<Predictor>> dynamics;  // by feature; closed under parents
    std::unique_ptr<Predictor> termination, reward;
    std::vector<Subset> mask_scopes;  // the features that predict each mask entry; see `Legality`
  };

  // How novel the steps of one `catch_up` were.
  struct Novelty {
    Row fewest_visits = kNoVisit;  // the least count of any table cell that the steps fell in
    bool reward_range_grew = false;
  };

  // Learns all of the log, which must hold a step and outlive the model.
  LearnedMdp(const Log& log, Predictors predictors);

  Novelty catch_up();

  // The maximum-likelihood MDP of the steps learned, refitted where new steps changed it. With no
  // new steps the call writes nothing, so threads may share the model.
  const FactoredMdp& mdp();

  const Log& log() const { return log_; }
  size_t steps() const { return learned_; }
  const Subset& features() const { return features_; }
  const Predictor& reward() const { return *predictors_.reward; }
  const Predictor& dynamics(int feature) const { return *predictors_.dynamics.at(feature); }
  const Legality& legality() const { return legality_; }

  std::vector<Support> supports() const;
  // Visit counts of each action, alone and with each value of each feature. No prediction uses
  // them: they show whether the data could have revealed an effect that the predictors omit.
  std::vector<Support> action_supports() const;

  // The chance that the likeliest next value of every feature is right, averaged over actions.
  double accuracy() const;
  // The highest reward minus the lowest, or 1 if all rewards were equal.
  double reward_range() const { return highest_ > lowest_ ? highest_ - lowest_ : 1; }
  double lowest_reward() const { return lowest_; }
  double reward_deviation() const {
    return std::sqrt(reward_squares_ / static_cast<double>(learned_));
  }

 private:
  // A predictor, and the index range of the MDP's factors that it writes.
  struct Slot {
    Predictor* predictor;
    size_t first, count;
  };

  const Log& log_;
  Predictors predictors_;
  Subset features_;
  FactoredMdp mdp_;
  std::vector<Slot> slots_;
  CellCounts action_counts_;
  Legality legality_;
  double lowest_ = INFINITY, highest_ = -INFINITY;
  double reward_mean_ = 0, reward_squares_ = 0;  // Welford's mean and squared deviations
  size_t learned_ = 0, fitted_ = 0;
};

}  // namespace fsee
