#include "fsee/plan/estimate.hpp"

#include <numeric>

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"

namespace fsee {
namespace {

// The actions that a term's action columns cannot tell apart.
std::map<size_t, std::vector<int>> actions_alike(const Log& log, const Subset& term) {
  const Subset columns = without(term, first_features(log.features()));
  std::map<size_t, std::vector<int>> groups;
  std::vector<Code> row(log.table().features());
  for (int action = 0; action < log.actions(); ++action) {
    log.write_action(action, row);
    groups[cell_of(columns, log.table().arities(), row)].push_back(action);
  }
  return groups;
}

}  // namespace

Estimate::Estimate(const Log& log, const Network& network, Subset features, size_t steps)
    : log_(log),
      features_(std::move(features)),
      reward_is_sum_(network.reward_is_sum),
      terms_(network.reward_sum.terms),
      fit_(log.table()),
      by_action_(log.actions()) {
  network.validate(log);
  require(steps > 0 && steps <= log.steps() && std::ranges::is_sorted(features_),
          "there is nothing to estimate");
  require_features(features_, log.features());
  require(network.ancestors(features_) == features_ && within(network.necessary(), features_),
          "the features lack some of their parents");
  const auto track_groups = [&](Of of, int feature, const Conditional& conditional) {
    for (const ActionGroup& group : conditional.groups) {
      track(of, feature, group.actions, features_of(group.parents));
    }
  };
  for (const int feature : features_)
    track_groups(Of::kFeature, feature, network.dynamics.at(feature));
  track_groups(Of::kTermination, 0, network.termination);
  if (reward_is_sum_) {
    for (const Subset& term : terms_) track_term(term);
  } else {
    track_groups(Of::kReward, 0, network.reward_table);
  }
  // Sharing and dropping are only as sound as the data: every action must meet every value.
  for (int action = 0; action < log.actions(); ++action) {
    track(Of::kVisits, 0, {action}, {});
    for (const int feature : features_) track(Of::kVisits, 0, {action}, {feature});
  }
  count_to(steps);
  weigh_noise();
}

size_t Estimate::width(const Counts& counts) const {
  if (counts.of == Of::kVisits) return 0;
  return counts.of == Of::kFeature ? log_.arities()[counts.feature] : 2;
}

void Estimate::track(Of of, int feature, const std::vector<int>& actions, const Subset& scope) {
  checkpoint();
  for (const int action : actions) by_action_[action].push_back(counts_.size());
  Counts& counts = counts_.emplace_back(Counts{of, feature, actions, scope});
  counts.visits.resize(static_cast<size_t>(cell_count(scope, log_.arities())));
  counts.sums.resize(counts.visits.size() * width(counts));
}

void Estimate::track_term(const Subset& term) {
  for (const auto& [cell, actions] : actions_alike(log_, term)) {
    track(Of::kReward, 0, actions, common(term, features_));
  }
}

bool Estimate::count_to(size_t steps) {
  bool news = false;
  for (; counted_ < steps; ++counted_) {
    if (counted_ % 1024 == 1023) checkpoint();
    const double reward = log_.total_rewards()[counted_];
    const Code ended = log_.terminated().codes[counted_];
    news |= reward < lowest_ || reward > highest_;
    const double surprise = reward - mean_reward_;
    mean_reward_ += surprise / static_cast<double>(counted_ + 1);
    reward_spread_ += surprise * (reward - mean_reward_);
    lowest_ = std::min(lowest_, reward);
    highest_ = std::max(highest_, reward);
    for (const size_t i : by_action_[log_.action(counted_)]) {
      Counts& counts = counts_[i];
      const size_t cell = cell_of(counts.scope, log_.arities(), log_.table().row(counted_));
      double* sums = counts.sums.data() + cell * width(counts);
      constexpr double kFew = 12;
      news |= ++counts.visits[cell] <= kFew;
      if (counts.of == Of::kFeature && log_.continues(counted_))
        ++sums[log_.next(counts.feature).codes[counted_]];
      if (counts.of == Of::kTermination) ++sums[ended];
      if (counts.of == Of::kReward) {
        sums[0] += reward;
        sums[1] += reward * reward;
      }
    }
  }
  return news;
}

double Estimate::accuracy(const Counts& counts, size_t width) {
  double right = 0;
  double all = 0;
  for (size_t at = 0; at < counts.sums.size(); at += width) {
    const auto row = std::span(counts.sums).subspan(at, width);
    right += std::ranges::max(row);
    all += std::accumulate(row.begin(), row.end(), 0.0);
  }
  return all > 0 ? right / all : 1;
}

double Estimate::accuracy() const {
  double total = 0;
  std::vector<double> of_table(counts_.size(), 1);  // once each, however many actions share it
  for (size_t i = 0; i < counts_.size(); ++i) {
    if (counts_[i].of == Of::kFeature) of_table[i] = accuracy(counts_[i], width(counts_[i]));
  }
  for (const auto& tables : by_action_) {
    double right = 1;
    for (const size_t i : tables) right *= of_table[i];
    total += right;
  }
  return total / log_.actions();
}

double Estimate::reward_range() const { return highest_ > lowest_ ? highest_ - lowest_ : 1; }

// One sample settles a deterministic cell. A noisy one needs more, and slowly ever more.
void Estimate::weigh_noise() {
  const double patience = std::log(static_cast<double>(counted_) + 1);
  for (Counts& counts : counts_) {
    const bool has_outcomes = counts.of == Of::kFeature || counts.of == Of::kTermination;
    double noise = counts.of == Of::kVisits ? 0.15 : 0;  // a reward's noise is in its margin
    if (has_outcomes) noise = 1 - accuracy(counts, width(counts));
    counts.enough = kEnoughIfCertain + 2 * noise * patience;
  }
}

Factor Estimate::dynamics(const Counts& counts) const {
  const size_t arity = width(counts);
  std::vector<double> overall(arity, 1e-9);
  for (size_t at = 0; at < counts.sums.size(); ++at) overall[at % arity] += counts.sums[at];
  Factor factor{counts.scope, counts.sums};
  std::vector<Code> state(log_.features());
  for (size_t cell = 0; cell < counts.visits.size(); ++cell) {
    const auto row = std::span(factor.values).subspan(cell * arity, arity);
    if (std::ranges::max(row) == 0) {  // unseen: it stays as it is, or does what is usual
      write_cell(cell, counts.scope, log_.arities(), state);
      if (contains(counts.scope, counts.feature)) {
        row[state[counts.feature]] = 1;
      } else {
        std::ranges::copy(overall, row.begin());
      }
    }
    const double total = std::accumulate(row.begin(), row.end(), 0.0);
    for (double& chance : row) chance /= total;
  }
  return factor;
}

Factor Estimate::means(const Counts& counts) {
  const size_t part = counts.of == Of::kTermination ? 1 : 0;
  double sum = 0;
  for (size_t at = part; at < counts.sums.size(); at += 2) sum += counts.sums[at];
  const double visits = std::accumulate(counts.visits.begin(), counts.visits.end(), 1e-9);
  Factor factor{counts.scope, {}};
  for (size_t cell = 0; cell < counts.visits.size(); ++cell) {
    const double n = counts.visits[cell];
    factor.values.push_back(n > 0 ? counts.sums[2 * cell + part] / n : sum / visits);
  }
  return factor;
}

double Estimate::add_reward_tables(FactoredMdp& model) const {
  double error = 0;
  for (const Counts& counts : counts_) {
    if (counts.of != Of::kReward) continue;
    const Factor mean = means(counts);
    for (size_t cell = 0; cell < mean.values.size(); ++cell) {
      error += counts.sums[2 * cell + 1] - counts.sums[2 * cell] * mean.values[cell];
    }
    model.add_reward(counts.actions, mean);
  }
  return std::max(0.0, error);
}

double Estimate::add_reward_sum(FactoredMdp& model) {
  const auto fit = fit_.fit(terms_, log_.total_rewards());
  model.add_reward(first_features(log_.actions()), {{}, {fit.mean}});
  for (size_t i = 0; i < terms_.size(); ++i) {
    const auto& values = fit.values[i];
    const Subset scope = common(terms_[i], features_);
    const auto cells = static_cast<size_t>(cell_count(scope, log_.arities()));
    for (const auto& [offset, actions] : actions_alike(log_, terms_[i])) {
      Factor factor{scope, {}};
      for (size_t cell = 0; cell < cells; ++cell) {
        factor.values.push_back(values[cell * (values.size() / cells) + offset]);
      }
      model.add_reward(actions, std::move(factor));
    }
  }
  return fit.squared_error;
}

FactoredMdp Estimate::model() {
  catch_up();
  FactoredMdp model(log_.arities(), log_.actions());
  for (const Counts& counts : counts_) {
    if (counts.of == Of::kFeature) {
      checkpoint();
      model.set_dynamics(counts.feature, counts.actions, dynamics(counts));
    }
    if (counts.of == Of::kTermination) model.set_termination(counts.actions, means(counts));
  }
  squared_error_ = reward_is_sum_ ? add_reward_sum(model) : add_reward_tables(model);
  return model;
}

std::vector<double> Estimate::doubts(std::span<const Code> state) const {
  std::vector<double> doubts(log_.actions());
  for (const Counts& counts : counts_) {
    const double visits = counts.visits[cell_of(counts.scope, log_.arities(), state)];
    const double doubt = doubt_after(visits, counts.enough);
    for (const int action : counts.actions) doubts[action] = std::max(doubts[action], doubt);
  }
  return doubts;
}

// Folds each table's value for a cell into every state and action that would use the cell.
template <class OfCell, class Fold>
std::vector<double> Estimate::spread(OfCell of_cell, Fold fold) const {
  const auto states = static_cast<size_t>(cell_count(features_, log_.arities()));
  std::vector<double> result(states * log_.actions());
  std::map<Subset, Projection> projections;
  for (const Counts& counts : counts_) {
    std::vector<double> by_cell = counts.visits;
    for (double& visits : by_cell) visits = of_cell(counts, visits);
    if (std::ranges::count(by_cell, 0.0) == std::ssize(by_cell)) continue;
    const auto& to_cell =
        projections.try_emplace(counts.scope, features_, counts.scope, log_.arities())
            .first->second;
    for (const int action : counts.actions) {
      double* row = &result[action * states];
      to_cell.for_each([&](size_t s, size_t cell) { row[s] = fold(row[s], by_cell[cell]); });
    }
  }
  return result;
}

std::vector<double> Estimate::doubts() const {
  return spread([](const Counts& counts, double n) { return doubt_after(n, counts.enough); },
                [](double a, double b) { return std::max(a, b); });
}

// A reward that has never varied may still hide a rare prize. So the daring also return to poor
// cells, for about twice the square root of the steps in all.
std::vector<double> Estimate::margins(double daring) const {
  const auto steps = static_cast<double>(counted_);
  double cells = 0;
  for (const Counts& counts : counts_) {
    if (counts.of == Of::kReward) cells += static_cast<double>(counts.visits.size());
  }
  const double noise = daring * std::sqrt(squared_error_ / steps);
  const double prize = daring > 0 ? 2 * std::sqrt(steps) / std::max(cells, 1.0) : 0;
  const double terms = reward_is_sum_ ? static_cast<double>(terms_.size()) : 1;
  const auto margin = [&](const Counts& counts, double n) {
    if (counts.of != Of::kReward) return 0.0;
    const double hope =
        std::min(std::pow(prize / (n + 1), 2), 2.0) * 2 * reward_deviation() / terms;
    return (noise / std::sqrt(n + 1) + hope) / terms;
  };
  return spread(margin, std::plus());
}

}  // namespace fsee
