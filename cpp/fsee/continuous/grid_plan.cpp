#include "fsee/continuous/grid_plan.hpp"

#include "fsee/base/indexing.hpp"
#include "fsee/continuous/constants.hpp"
#include "fsee/continuous/step_sums.hpp"
#include "fsee/plan/bonus.hpp"
#include "fsee/plan/constants.hpp"
#include "fsee/plan/sparse_mdp.hpp"

namespace fsee {
namespace {

using namespace continuous;

Subset nearest_features(const Graph& graph) {
  Subset features;
  for (const auto& [feature, parents] : graph.dynamics) {
    if (features.size() < kMostAxes) features = joined(features, {feature});
  }
  return features;
}

// The predicted result of each action at each grid point, indexed by point and then action.
struct Predictions {
  std::map<int, std::vector<double>> next;  // each feature's next values
  std::vector<double> rewards;              // the rewards, given that the episode goes on
};

Predictions predict_steps(const AgentLog& log, const Graph& graph, const Grid& grid) {
  StepSums::Extra pairs;
  for (size_t point = 0; point < grid.points(); ++point) {
    for (int action = 0; action < log.actions(); ++action) pairs.actions.push_back(Code(action));
    for (size_t place = 0; place < grid.features().size(); ++place) {
      auto& values = pairs.values[grid.features()[place]];
      values.insert(values.end(), log.actions(), grid.coordinate(point, place));
    }
  }
  StepSums sums(log, grid.features(), kFitRows, pairs);
  const auto predict = [&](const StepSums::Result& result, const std::vector<Link>& parents) {
    return sums.predict(result, sums.fit(result, features_of(parents), {}));
  };
  Predictions predictions{.rewards = predict(sums.reward(), graph.reward)};
  for (const auto& [feature, parents] : graph.dynamics) {
    if (!contains(grid.features(), feature)) continue;
    auto& next = predictions.next[feature] =
        predict(sums.change(feature, features_of(parents)), parents);
    std::ranges::transform(next, pairs.values[feature], next.begin(), std::plus());
  }
  return predictions;
}

// Each grid point's novelty: the sum over axes of the uncertainty left by the visits to its bin.
std::vector<double> novelty(const AgentLog& log, const Grid& grid) {
  std::vector<double> sums(grid.points());
  for (size_t place = 0; place < grid.features().size(); ++place) {
    const auto axis = grid.axis(place);
    if (axis.size() == 1) continue;
    const auto bins = static_cast<double>(std::min(kNoveltyBins, axis.size()));
    const auto bin_of = [&](double value) {
      return static_cast<size_t>(
          std::min((value - axis.front()) / (axis.back() - axis.front()) * bins, bins - 1));
    };
    std::vector<double> visits(kNoveltyBins);
    for (const double value : log.next(grid.features()[place]).all()) ++visits[bin_of(value)];
    const double even = static_cast<double>(log.steps()) / bins;
    for (size_t point = 0; point < sums.size(); ++point)
      sums[point] += uncertainty_after(visits[bin_of(grid.coordinate(point, place))], even);
  }
  return sums;
}

}  // namespace

GridPlan::GridPlan(const AgentLog& log, const RealStructure& structure, double discount)
    : grid_(log, nearest_features(structure.explored), kMostPairs / log.actions()),
      actions_(log.actions()) {
  const Predictions predictions = predict_steps(log, structure.explored, grid_);
  // Termination or a mask may read a feature outside the grid, which keeps its first logged value.
  std::vector<double> next(log.features());
  for (int feature = 0; feature < log.features(); ++feature) next[feature] = log.now(feature)[0];

  std::vector<double> now = next;
  Mask mask;
  SparseMdp mdp;
  std::vector<Grid::Corner> corners(features().size() + 1);
  for (size_t pair = 0; pair < predictions.rewards.size(); ++pair) {
    if (pair % actions_ == 0) {
      for (size_t place = 0; place < features().size(); ++place)
        now[features()[place]] = grid_.coordinate(pair / actions_, place);
      mask = structure.predict_mask(now);
    }
    for (const auto& [feature, values] : predictions.next) next[feature] = values[pair];
    const auto [ending, last_reward] = structure.endings.at(next);
    grid_.interpolate(next, corners);
    for (const auto& [point, weight] : corners)
      mdp.add_edge(point, discount * (1 - ending) * weight);
    mdp.end_choice(std::lerp(predictions.rewards[pair], last_reward, ending));
    if (!mask.empty() && mask[pair % actions_] == 0) mdp.forbid_last_choice();
    if ((pair + 1) % actions_ == 0) mdp.end_state();
  }
  const auto solved = [&](double scale) {
    std::vector<double> values(grid_.points());
    mdp.iterate(values, std::nullopt, kMostSweeps, kPlanTolerance * scale);
    return mdp.choice_values(values);
  };
  const double scale = scale_of(log.total_rewards());
  q_.push_back(solved(scale));
  if (!structure.seeking) return;
  const double worth = kNoveltyWorth * scale;
  mdp.add_to_states(mapped(novelty(log, grid_), [&](double novel) { return worth * novel; }));
  q_.push_back(solved(worth));
}

std::vector<double> GridPlan::action_values(std::span<const double> state, bool explore) const {
  const std::vector<double>& q = explore ? q_.back() : q_.front();
  std::vector<Grid::Corner> corners(features().size() + 1);
  grid_.interpolate(state, corners);
  std::vector<double> values(actions_);
  for (const auto& [point, weight] : corners) {
    for (size_t action = 0; action < actions_; ++action)
      values[action] += weight * q[point * actions_ + action];
  }
  return values;
}

}  // namespace fsee
