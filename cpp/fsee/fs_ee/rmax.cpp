#include "fsee/fs_ee/rmax.hpp"

#include <numeric>

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"
#include "fsee/count/joint_counts.hpp"
#include "fsee/fs_ee/constants.hpp"

namespace fsee {
namespace {

void require_few_states(const Subset& features, const Log& log) {
  if (cell_count(features, log.arities()) <= fs_ee::kMaxStates) return;
  throw OverBudget("R-max plans on at most 65,536 states");
}

// Predictors, one per candidate parent set. A cell is known only if all predict and agree.
struct Ensemble {
  const Meteorologists* learner;
  std::vector<int> experts;

  Ensemble best_alone() const {
    if (experts.size() == 1) return *this;
    return {learner, {learner->best([&](int c) { return contains(experts, c); })}};
  }
};

class OptimisticModel {
 public:
  OptimisticModel(const Log& log, std::span<const DbnLearner* const> dbns, const Subset& features,
                  const RMaxSettings& settings)
      : dbns_(dbns),
        features_(features),
        settings_(settings),
        log_(log),
        model_(log_.arities(), log_.actions()) {}

  // Adds the dynamics of `roots` and of every feature that they come to depend on.
  FactoredMdp build(Subset roots, const std::optional<ExplorationTarget>& target) {
    const int termination = termination_output(log_);
    for (int action = 0; action < log_.actions(); ++action) {
      const std::span one(&action, 1);
      if (log_.ever_terminated())
        model_.add_termination(one, factor(termination, ensembles(termination, action), 0));
      for (int k = 0; !target && k < log_.reward_factors(); ++k) {
        const int output = termination + 1 + k;
        model_.add_reward(one, factor(output, ensembles(output, action), settings_.unknown_reward));
      }
    }
    if (target) model_.add_reward({&target->action, 1}, indicator(*target));
    model_.unknown_value =
        (target ? 1 : settings_.unknown_reward * log_.reward_factors()) / (1 - settings_.discount);

    std::vector<std::vector<Factor>> gaps(log_.actions());
    Subset done;
    while (!(roots = without(joined(roots, used_), done)).empty()) {
      done = joined(done, roots);
      require_few_states(done, log_);
      for (const int feature : roots) {
        for (int action = 0; action < log_.actions(); ++action) {
          // Reaching a target may need a rare transition that the best expert alone has never seen.
          model_.set_dynamics(feature, {&action, 1},
                              target ? factor(feature, ensembles(feature, action), 0)
                                     : dynamics(feature, action, gaps[action]));
        }
      }
    }
    for (int action = 0; action < log_.actions(); ++action) {
      if (!gaps[action].empty()) leave_unknown(done.front(), action, gaps[action]);
    }
    return std::move(model_);
  }

 private:
  Factor indicator(const ExplorationTarget& target) const {
    std::vector<Code> state(log_.features());
    for (size_t i = 0; i < target.features.size(); ++i) {
      state[target.features[i]] = target.values[i];
    }
    Factor factor{target.features, {}};
    factor.values.resize(static_cast<size_t>(cell_count(target.features, log_.arities())));
    factor.values[cell_of(target.features, log_.arities(), state)] = 1;
    return factor;
  }

  // The experts on the plan's features that are live and stand. Failing that, the best one that
  // stands, and failing that the best.
  std::vector<int> experts_of(const Meteorologists& learner, const ParentSets* tested, int output,
                              int action) const {
    const auto readable = [&](int c) { return within(learner.candidates()[c], features_); };
    const auto stands = [&](int c) {
      return readable(c) &&
             (tested == nullptr || tested->stands(output, action, learner.candidates()[c]));
    };
    if (auto live = filtered(learner.live(), stands); !live.empty()) return live;
    int best = learner.best(stands);
    if (best < 0) best = learner.best(readable);
    return best < 0 ? std::vector<int>{} : std::vector{best};
  }

  // Each DBN's experts for an output and action, in the order to consult them. If a smaller parent
  // set is unrefuted, DBNs with larger sets are skipped: they would only have fewer samples a cell.
  std::vector<Ensemble> ensembles(int output, int action) const {
    const ParentSets* latest = dbns_[0]->tested();
    std::vector<Ensemble> ensembles;
    for (const DbnLearner* dbn : dbns_) {
      const Meteorologists* learner = dbn->learner(output, action);
      if (learner == nullptr) continue;
      if (latest != nullptr && dbn->candidates().k > latest->least_size(output, action)) continue;
      const ParentSets* tested = ensembles.empty() && latest != nullptr ? latest : dbn->tested();
      if (!ensembles.empty() && !settings_.trust_refuted && tested != nullptr &&
          !tested->learnable(output, features_)) {
        continue;
      }
      auto experts = experts_of(*learner, tested, output, action);
      if (!experts.empty()) ensembles.push_back({learner, std::move(experts)});
    }
    return ensembles;
  }

  // A feature's transition table from the best expert alone, as a backup's cost is exponential in
  // the parents. All experts decide which cells are unknown; `gaps` gets a table with 0 in those.
  Factor dynamics(int feature, int action, std::vector<Factor>& gaps) {
    auto asked = ensembles(feature, action);
    Factor agreed = factor(feature, asked, 0);
    if (agreed.scope.empty()) return agreed;
    const size_t width = log_.arities()[feature];
    Factor known{agreed.scope, {}};
    for (auto row = agreed.values.begin(); row != agreed.values.end(); row += width) {
      known.values.push_back(std::accumulate(row, row + width, 0.0) > 0 ? 1 : 0);
    }
    if (std::count(known.values.begin(), known.values.end(), 0) > 0) {
      gaps.push_back(std::move(known));
    }
    for (Ensemble& ensemble : asked) ensemble = ensemble.best_alone();
    return factor(feature, asked, 0);
  }

  // Zeroes `feature`'s rows wherever `gaps` are 0. One zero row makes the whole step unknown.
  void leave_unknown(int feature, int action, const std::vector<Factor>& gaps) {
    const Factor& narrow = model_.factor(model_.dynamics(feature, action));
    const size_t width = log_.arities()[feature];
    Factor wide{narrow.scope, {}};
    for (const Factor& known : gaps) wide.scope = joined(wide.scope, known.scope);
    allocate(wide, width);
    Projection(wide.scope, narrow.scope, log_.arities()).for_each([&](size_t cell, size_t row) {
      std::copy_n(&narrow.values[row * width], width, &wide.values[cell * width]);
    });
    for (const Factor& known : gaps) {
      Projection(wide.scope, known.scope, log_.arities()).for_each([&](size_t cell, size_t row) {
        if (known.values[row] == 0) std::fill_n(&wide.values[cell * width], width, 0);
      });
    }
    model_.set_dynamics(feature, {&action, 1}, std::move(wide));
  }

  void allocate(Factor& factor, size_t width) {
    const double cells = cell_count(factor.scope, log_.arities());
    bytes_ += cells * static_cast<double>(width * sizeof(double));
    require_memory(bytes_, fs_ee::kMemoryBudget, "the optimistic model");
    factor.values.resize(static_cast<size_t>(cells) * width);
  }

  // Builds `output`'s table from the first `ensembles` that know every cell, as each adds parents.
  Factor factor(int output, std::span<const Ensemble> ensembles, double if_unknown) {
    checkpoint();
    const size_t width = forecast_width(log_, output);
    Factor factor{{}, std::vector(width, if_unknown)};
    bool any_known = false;
    for (size_t asked = 1; asked <= ensembles.size(); ++asked) {
      const auto& [learner, experts] = ensembles[asked - 1];
      for (const int e : experts) factor.scope = joined(factor.scope, learner->candidates()[e]);
      allocate(factor, width);
      const bool guess = settings_.guess && asked == ensembles.size();
      const size_t known = fill(factor, output, ensembles.first(asked), guess, if_unknown);
      any_known = known > 0;
      if (known * width == factor.values.size()) break;
    }
    if (!any_known) return {{}, std::vector(width, if_unknown)};
    used_ = joined(used_, factor.scope);
    return factor;
  }

  // Fills `factor` with the ensembles' predictions, and returns how many cells are known.
  size_t fill(Factor& factor, int output, std::span<const Ensemble> ensembles, bool guess,
              double if_unknown) const {
    const size_t width = ensembles[0].learner->width();
    std::vector<Code> state(log_.features());
    const int guesser = guess ? ensembles[0].best_alone().experts[0] : -1;
    size_t known_cells = 0;
    for (size_t cell = 0; cell * width < factor.values.size(); ++cell) {
      write_cell(cell, factor.scope, log_.arities(), state);
      const auto row = std::span(factor.values).subspan(cell * width, width);
      bool known = std::any_of(ensembles.begin(), ensembles.end(), [&](const auto& ensemble) {
        return ensemble.learner->predict(state, ensemble.experts, row);
      });
      if (!known && guesser >= 0) known = ensembles[0].learner->guess(state, guesser, row);
      known_cells += known ? 1 : 0;
      if (!known) {
        std::fill(row.begin(), row.end(), if_unknown);
      } else if (output < log_.features()) {
        const double total = sum_of(row);
        for (double& chance : row) chance /= total;
      }
    }
    return known_cells;
  }

  std::span<const DbnLearner* const> dbns_;
  const Subset& features_;
  const RMaxSettings& settings_;
  const Log& log_;
  FactoredMdp model_;
  Subset used_;
  double bytes_ = 0;
};

}  // namespace

Solution plan_optimistically(const Log& log, std::span<const DbnLearner* const> dbns,
                             const Subset& features, const std::optional<ExplorationTarget>& target,
                             const RMaxSettings& settings, std::span<const double> warm) {
  require(!dbns.empty() && settings.discount < 1, "R-max needs a DBN learner and a discount");
  require_features(features, log.features());
  const Subset& roots = target ? target->features : features;
  require_few_states(roots, log);
  const FactoredMdp model = OptimisticModel(log, dbns, features, settings).build(roots, target);
  const Subset planned = model.ancestors(roots);
  require_few_states(planned, log);

  Guidance guidance{.features = planned, .warm = warm, .max_operations = fs_ee::kMaxOperations};
  guidance.keep_q = true;
  std::optional<JointCounts> seen;
  if (log.ever_terminated()) {
    guidance.adjust_absorbs = true;
    guidance.adjust = [&](int, auto /*rewards*/, auto /*values*/, std::span<double> q) {
      if (!seen) seen.emplace(log, planned);  // by now the budget has been checked
      seen->close_terminal_states(q);
    };
  }
  return solve(model,
               {.discount = settings.discount,
                .tolerance = fs_ee::kTolerance * (target ? 1 : settings.r_max),
                .memory_budget = fs_ee::kMemoryBudget},
               guidance);
}

}  // namespace fsee
