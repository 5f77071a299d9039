// A network's tables, counted from the log, and the doubt that is left in them.
#pragma once

#include "fsee/model/additive.hpp"
#include "fsee/model/factored_mdp.hpp"
#include "fsee/search/network.hpp"

namespace fsee {

// The doubt in a cell seen `count` times, where `enough` times would remove most of it. It never
// reaches zero, so with nothing to gain the least seen cell is still the most attractive.
inline double doubt_after(double count, double enough) {
  const double left = enough / (enough + count);
  return left * left * left * left;
}

inline constexpr double kEnoughIfCertain = 0.5;

class Estimate {
 public:
  // `features` is closed under parents and holds the necessary ones. The log must outlive this.
  // Noise is judged once, on the first `steps`.
  Estimate(const Log& log, const Network& network, Subset features, size_t steps);

  // Counts the log's new steps, and returns whether the doubt in some cell fell by much.
  bool catch_up() { return count_to(log_.steps()); }

  // The most likely model.
  FactoredMdp model();
  // What `daring` standard errors add to the last model's rewards, by action and then state.
  std::vector<double> margins(double daring) const;

  // For each action, the doubt in `state`: that of the least known cell that it would use.
  std::vector<double> doubts(std::span<const Code> state) const;
  // The same for every joint value of `features()`, by action and then state.
  std::vector<double> doubts() const;

  // The share of steps in which the likeliest next value of every feature would be right.
  double accuracy() const;
  // From the lowest reward to the highest, or 1 if they have not differed.
  double reward_range() const;
  double reward_deviation() const {
    return std::sqrt(reward_spread_ / static_cast<double>(counted_));
  }

  const Log& log() const { return log_; }
  const Subset& features() const { return features_; }

 private:
  enum class Of : std::uint8_t { kFeature, kTermination, kReward, kVisits };

  // The steps that took one of `actions`, by their joint value of `scope`.
  struct Counts {
    Of of;
    int feature;
    std::vector<int> actions;
    Subset scope;
    std::vector<double> visits;
    std::vector<double> sums;  // by cell: of each outcome, or of the reward and its square
    double enough = 1;
  };

  void track(Of of, int feature, const std::vector<int>& actions, const Subset& scope);
  void track_term(const Subset& term);
  bool count_to(size_t steps);
  void weigh_noise();
  size_t width(const Counts& counts) const;
  static double accuracy(const Counts& counts, size_t width);
  Factor dynamics(const Counts& counts) const;
  static Factor means(const Counts& counts);
  // Each returns the squared error that is left.
  double add_reward_sum(FactoredMdp& model);
  double add_reward_tables(FactoredMdp& model) const;
  template <class OfCell, class Fold>
  std::vector<double> spread(OfCell of_cell, Fold fold) const;

  const Log& log_;
  Subset features_;
  bool reward_is_sum_;
  std::vector<Subset> terms_;
  AdditiveFit fit_;
  std::vector<Counts> counts_;
  std::vector<std::vector<size_t>> by_action_;
  double lowest_ = INFINITY, highest_ = -INFINITY;
  double mean_reward_ = 0, reward_spread_ = 0;  // by Welford's method
  double squared_error_ = 0;                    // of the reward
  size_t counted_ = 0;
};

}  // namespace fsee
