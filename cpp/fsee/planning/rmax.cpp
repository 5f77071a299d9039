#include "fsee/planning/rmax.hpp"

#include <numeric>

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"
#include "fsee/structure/joint.hpp"

namespace fsee {
namespace {

class OptimisticModel {
 public:
  OptimisticModel(std::span<const Forecast* const> forecasts, const Subset& features,
                  const RMaxSettings& settings)
      : forecasts_(forecasts),
        features_(features),
        settings_(settings),
        log_(forecasts[0]->log()),
        model_(log_.arities(), log_.actions()) {}

  // Adds the dynamics of `roots` and of every feature that they come to depend on.
  Model build(Subset roots, const std::optional<Target>& target) {
    const int termination = forecasts_[0]->termination();
    for (int action = 0; action < log_.actions(); ++action) {
      const std::span one(&action, 1);
      if (log_.ever_terminated()) model_.set_termination(one, factor(termination, action, 0));
      for (int k = 0; !target && k < log_.reward_factors(); ++k) {
        model_.add_reward(one, factor(termination + 1 + k, action, settings_.unknown_reward));
      }
    }
    if (target) model_.add_reward({&target->action, 1}, indicator(*target));
    model_.unknown_value =
        (target ? 1 : settings_.unknown_reward * log_.reward_factors()) / (1 - settings_.discount);

    for (Subset done; !(roots = without(joined(roots, used_), done)).empty();) {
      for (const int feature : roots) {
        for (int action = 0; action < log_.actions(); ++action) {
          model_.set_dynamics(feature, {&action, 1}, factor(feature, action, 0));
        }
      }
      done = joined(done, roots);
    }
    return std::move(model_);
  }

 private:
  Factor indicator(const Target& target) const {
    std::vector<Code> state(log_.features());
    for (size_t i = 0; i < target.features.size(); ++i) {
      state[target.features[i]] = target.values[i];
    }
    Factor factor{target.features, {}};
    factor.values.resize(static_cast<size_t>(cell_count(target.features, log_.arities())));
    factor.values[cell_of(target.features, log_.arities(), state)] = 1;
    return factor;
  }

  Factor factor(int output, int action, double if_unknown) {
    checkpoint();
    std::vector<std::pair<const Meteorologists*, std::vector<int>>> panels;
    Factor factor;
    for (const Forecast* forecast : forecasts_) {
      if (!panels.empty() && !settings_.trust_refuted && !forecast->learnable(output, features_)) {
        continue;
      }
      auto experts = forecast->experts(output, action, features_);
      if (experts.empty()) continue;
      const Meteorologists& learner = forecast->learner(output, action);
      for (const int e : experts) factor.scope = joined(factor.scope, learner.candidates()[e]);
      panels.emplace_back(&learner, std::move(experts));
    }
    const size_t width = forecasts_[0]->learner(output, action).width();
    const double cells = cell_count(factor.scope, log_.arities());
    bytes_ += cells * static_cast<double>(width * sizeof(double));
    require_memory(bytes_, settings_.memory_budget, "the optimistic model");

    factor.values.resize(static_cast<size_t>(cells) * width);
    std::vector<Code> state(log_.features());
    int guesser = -1;
    if (settings_.guess && !panels.empty()) {
      guesser = panels[0].first->best([&](int c) { return contains(panels[0].second, c); });
    }
    bool any_known = false;
    for (size_t cell = 0; cell * width < factor.values.size(); ++cell) {
      write_cell(cell, factor.scope, log_.arities(), state);
      const auto row = std::span(factor.values).subspan(cell * width, width);
      bool known = std::any_of(panels.begin(), panels.end(), [&](const auto& panel) {
        return panel.first->predict(state, panel.second, row);
      });
      if (!known && guesser >= 0) known = panels[0].first->guess(state, guesser, row);
      any_known |= known;
      if (!known) {
        std::fill(row.begin(), row.end(), if_unknown);
      } else if (output < log_.features()) {
        const double total = std::accumulate(row.begin(), row.end(), 0.0);
        for (double& chance : row) chance /= total;
      }
    }
    if (!any_known) return {{}, std::vector(width, if_unknown)};
    used_ = joined(used_, factor.scope);
    return factor;
  }

  std::span<const Forecast* const> forecasts_;
  const Subset& features_;
  const RMaxSettings& settings_;
  const Log& log_;
  Model model_;
  Subset used_;
  double bytes_ = 0;
};

}  // namespace

Solution plan_optimistically(std::span<const Forecast* const> forecasts, const Subset& features,
                             const std::optional<Target>& target, const RMaxSettings& settings,
                             std::span<const double> warm) {
  require(!forecasts.empty() && settings.discount < 1, "R-max needs a forecast and a discount");
  const Log& log = forecasts[0]->log();
  require_features(features, log.features());
  const Subset& roots = target ? target->features : features;
  constexpr double kMaxOperations = 5e7;  // an agent plans hundreds of times
  constexpr double kMaxStates = 1 << 16;
  const auto require_few_states = [&](const Subset& planned) {
    if (cell_count(planned, log.arities()) <= kMaxStates) return;
    throw OverBudget("R-max plans on at most 65,536 states");
  };
  require_few_states(roots);
  const Model model = OptimisticModel(forecasts, features, settings).build(roots, target);
  const Subset planned = model.ancestors(roots);
  require_few_states(planned);

  Guidance guidance{.features = planned, .warm = warm, .max_operations = kMaxOperations};
  guidance.keep_q = true;
  std::optional<JointCounts> seen;
  if (log.ever_terminated()) {
    guidance.adjust = [&](int, std::span<const double>, std::span<double> q) {
      if (!seen) seen.emplace(log, planned);  // by now the budget has been checked
      seen->close_dead_ends(q);
    };
  }
  constexpr double kPrecision = 1e-2;
  return solve(model,
               {.discount = settings.discount,
                .tolerance = kPrecision * (target ? 1 : settings.r_max),
                .memory_budget = settings.memory_budget},
               guidance);
}

}  // namespace fsee
