#include "fsee/model/learned_mdp.hpp"

#include "fsee/base/parallel.hpp"

namespace fsee {
namespace {

CellCounts action_counts(const Log& log, const Subset& features) {
  std::vector<Subset> scopes{{log.action_column()}};
  for (const int feature : features) scopes.push_back({log.action_column(), feature});
  return {log.table().arities(), std::move(scopes), 0};
}

}  // namespace

LearnedMdp::LearnedMdp(const Log& log, Predictors predictors)
    : log_(log),
      predictors_(std::move(predictors)),
      features_(keys_of(predictors_.dynamics)),
      mdp_(log.arities(), log.actions()),
      action_counts_(action_counts(log, features_)),
      legality_(log, predictors_.mask_scopes) {
  require(log.steps() > 0, "there are no steps to learn from");
  // Adds a predictor's factors to the MDP. Every row is uniform until the first fit.
  const auto place = [&](Predictor& predictor, size_t width, auto add) {
    const auto domains = predictor.domains();
    slots_.push_back({&predictor, mdp_.factors().size(), domains.size()});
    for (const auto& [actions, scope] : domains) {
      checkpoint();
      const size_t size = static_cast<size_t>(cell_count(scope, log.arities())) * width;
      add(actions, Factor{scope, std::vector(size, 1 / static_cast<double>(width))});
    }
  };
  for (const int feature : features_) {
    place(*predictors_.dynamics[feature], log.arities()[feature],
          [&](auto& actions, Factor f) { mdp_.set_dynamics(feature, actions, std::move(f)); });
  }
  place(*predictors_.termination, 1,
        [&](auto& actions, Factor f) { mdp_.add_termination(actions, std::move(f)); });
  place(*predictors_.reward, 1,
        [&](auto& actions, Factor f) { mdp_.add_reward(actions, std::move(f)); });
  catch_up();
}

LearnedMdp::Novelty LearnedMdp::catch_up() {
  constexpr size_t kStepsBetweenChecks = 1024;
  Novelty novelty;
  Row& fewest = novelty.fewest_visits;
  for (; learned_ < log_.steps(); ++learned_) {
    if ((learned_ + 1) % kStepsBetweenChecks == 0) checkpoint();
    const double reward = log_.total_rewards()[learned_];
    novelty.reward_range_grew |= reward < lowest_ || reward > highest_;
    lowest_ = std::min(lowest_, reward);
    highest_ = std::max(highest_, reward);
    const double residual = reward - reward_mean_;
    reward_mean_ += residual / static_cast<double>(learned_ + 1);
    reward_squares_ += residual * (reward - reward_mean_);

    for (const Slot& slot : slots_) fewest = std::min(fewest, slot.predictor->learn(learned_));
    legality_.learn(learned_);
    for (size_t table = 0; table < action_counts_.tables(); ++table) {
      const size_t cell = action_counts_.cell(table, log_.table().row(learned_));
      fewest = std::min(fewest, action_counts_.visit(cell));
    }
  }
  return novelty;
}

const FactoredMdp& LearnedMdp::mdp() {
  if (fitted_ == learned_) return mdp_;
  for (const Slot& slot : slots_)
    slot.predictor->fit(mdp_.factors().subspan(slot.first, slot.count));
  fitted_ = learned_;
  return mdp_;
}

std::vector<Support> LearnedMdp::supports() const {
  return concatenated(slots_, [](const Slot& slot) { return slot.predictor->supports(); });
}

std::vector<Support> LearnedMdp::action_supports() const {
  std::vector<Support> all;
  const Row* visits = action_counts_.all_visits().data();
  for (const Subset& columns : action_counts_.scopes()) {
    const Subset scope(columns.begin() + 1, columns.end());  // the action comes first
    const auto cells = static_cast<size_t>(cell_count(scope, log_.arities()));
    for (int action = 0; action < log_.actions(); ++action, visits += cells) {
      all.push_back({{{action}, scope}, {visits, cells}});
    }
  }
  return all;
}

double LearnedMdp::accuracy() const {
  std::vector<double> by_action(log_.actions(), 1);
  for (const auto& [feature, predictor] : predictors_.dynamics) {
    for (const Support& support : predictor->supports()) {
      for (const int action : support.domain.actions) by_action[action] *= support.accuracy;
    }
  }
  return sum_of(by_action) / log_.actions();
}

}  // namespace fsee
