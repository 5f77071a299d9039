#include "fsee/continuous/grid_plan.hpp"

#include "fsee/base/indexing.hpp"
#include "fsee/continuous/constants.hpp"
#include "fsee/continuous/novelty.hpp"
#include "fsee/continuous/step_sums.hpp"
#include "fsee/plan/constants.hpp"
#include "fsee/plan/sparse_mdp.hpp"

namespace fsee {
namespace {

using namespace continuous;

// The predicted result of each action at each grid point, indexed by point and then action.
struct Predictions {
  std::map<int, std::vector<double>> next;   // each feature's next values
  std::vector<double> rewards;               // the rewards, given that the episode goes on
  std::vector<double> last_rewards;          // terminal rewards, less what `endings` predicts
  std::map<int, std::vector<double>> noise;  // draws to add to the next values of noisy features
};

Predictions predict_steps(const AgentLog& log, const RealStructure& structure, const Grid& grid) {
  const Graph& graph = structure.explored;
  StepSums::Extra pairs;
  for (size_t point = 0; point < grid.points(); ++point) {
    for (int action = 0; action < log.actions(); ++action) pairs.actions.push_back(Code(action));
    for (size_t place = 0; place < grid.features().size(); ++place) {
      auto& values = pairs.values[grid.features()[place]];
      values.insert(values.end(), log.actions(), grid.coordinate(point, place));
    }
  }
  StepSums sums(log, grid.features(), kFitRows, pairs);
  Predictions predictions{
      .rewards = sums.predict(sums.on_steps(log.total_rewards(), false), graph.reward),
      .last_rewards =
          sums.predict(sums.on_steps(structure.last_rewards, true), structure.last_reward_parents)};
  for (const auto& [feature, parents] : graph.dynamics) {
    const StepSums::Result change = sums.change(feature, features_of(parents));
    const Regression model = sums.fit(change, features_of(parents), {});
    auto& next = predictions.next[feature] = sums.predict(change, model);
    // Interpolation already spreads a step over one cell, so only wider noise is drawn.
    const std::vector<double> noise = sums.noise(change, model, kDraws);
    const auto& axis =
        grid.axes()[std::ranges::find(grid.features(), feature) - grid.features().begin()];
    if (axis.size() > 1 && (noise.back() - noise.front()) * static_cast<double>(axis.size() - 1) >
                               axis.back() - axis.front()) {
      // Each feature takes its quantiles in another order, as in a Latin hypercube.
      const size_t turn = predictions.noise.size() % kDraws + 1;
      predictions.noise[feature] = mapped(numbers_below<size_t>(kDraws), [&](size_t k) {
        return noise[(k + 1) * turn % (kDraws + 1) - 1];
      });
    }
    std::ranges::transform(next, pairs.values[feature], next.begin(), std::plus());
  }
  return predictions;
}

// The novelty of each grid point.
std::vector<double> novelty_of(const Grid& grid, const StateNovelty& novelty, size_t features) {
  std::vector<double> state(features);
  return mapped(numbers_below<size_t>(grid.points()), [&](size_t point) {
    grid.locate(point, state);
    return novelty.of_state(state);
  });
}

}  // namespace

GridPlan::GridPlan(const AgentLog& log, const RealStructure& structure, Grid grid, double discount)
    : RealPlan(log, structure, grid.features()), grid_(std::move(grid)) {
  const Predictions predictions = predict_steps(log, structure, grid_);
  // Termination or a mask may read a feature outside the grid, which keeps its first logged value.
  const int width = log.features();
  std::vector<double> step(2 * width + 1);
  for (int f = 0; f < 2 * width; ++f) step[f] = log.now(f % width)[0];
  const auto next = std::span(step).first(width);
  const auto now = std::span(step).subspan(width, width);

  const size_t draws = predictions.noise.empty() ? 1 : kDraws;
  const double share = 1 / static_cast<double>(draws);
  std::optional<StateNovelty> novelty;
  if (exploring_steps_ > 0) novelty.emplace(log, features_, grid_.axes(), discount);
  const auto of_points = novelty ? novelty_of(grid_, *novelty, width) : std::vector<double>();
  std::vector<double> bonuses(predictions.rewards.size());
  const double scale = scale_of(log.total_rewards());
  const double worth = kNoveltyWorth * scale;
  Mask mask;
  SparseMdp mdp;
  std::vector<Grid::Corner> corners(features().size() + 1);
  for (size_t pair = 0; pair < predictions.rewards.size(); ++pair) {
    if (pair % actions_ == 0) {
      grid_.locate(pair / actions_, now);
      mask = structure.predict_mask(now);
    }
    step.back() = static_cast<double>(pair % actions_);
    double reward = 0;
    for (size_t draw = 0; draw < draws; ++draw) {
      for (const auto& [feature, values] : predictions.next) next[feature] = values[pair];
      for (const auto& [feature, noise] : predictions.noise) next[feature] += noise[draw];
      const auto [ending, last_reward] = structure.endings.at(step);
      grid_.interpolate(next, corners);
      for (const auto& [point, weight] : corners)
        mdp.add_edge(point, share * discount * (1 - ending) * weight);
      if (novelty) {
        const double ahead =
            sum_of(corners, [&](Grid::Corner c) { return c.weight * of_points[c.point]; });
        bonuses[pair] += share * worth * novelty->of_step(next, ahead, {ending, last_reward});
      }
      reward += share * std::lerp(predictions.rewards[pair],
                                  last_reward + predictions.last_rewards[pair], ending);
    }
    mdp.end_choice(reward);
    if (!mask.empty() && mask[pair % actions_] == 0) mdp.forbid_last_choice();
    if ((pair + 1) % actions_ == 0) mdp.end_state();
  }
  const auto solved = [&](double unit, size_t sweeps) {
    std::vector<double> values(grid_.points());
    mdp.iterate(values, std::nullopt, sweeps, kPlanTolerance * unit);
    return mdp.choice_values(values);
  };
  plain_ = solved(scale, kGreedyBackups);
  if (!novelty) return;
  mdp.add_to_rewards(bonuses);
  novel_ = solved(worth, std::min(kGreedyBackups, exploring_steps_));
}

std::vector<double> GridPlan::values_at(std::span<const double> state,
                                        std::span<const double> parameters) const {
  std::vector<Grid::Corner> corners(features().size() + 1);
  grid_.interpolate(state, corners);
  std::vector<double> values(actions_);
  for (const auto& [point, weight] : corners) {
    for (size_t action = 0; action < actions_; ++action)
      values[action] += weight * parameters[point * actions_ + action];
  }
  return values;
}

}  // namespace fsee
