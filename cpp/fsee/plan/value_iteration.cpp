#include "fsee/plan/value_iteration.hpp"

#include <array>
#include <limits>
#include <map>

#include "fsee/plan/constants.hpp"
#include "fsee/plan/expectation.hpp"

namespace fsee {
namespace {

// A sum of factors at every state, stored once for all the actions that share it.
class StateSums {
 public:
  StateSums(const FactoredMdp& model, const Subset& features)
      : model_(model), features_(features) {}

  void want(const std::vector<int>& factors) { sums_[factors]; }
  size_t arrays() const { return sums_.size(); }

  // The sum of `factors` at every state, cached. With `is_chance`, it is clamped to [0, 1].
  std::span<const double> of(const std::vector<int>& factors, bool is_chance = false) {
    auto& sum = sums_[factors];
    if (!sum.empty()) return sum;
    sum.resize(static_cast<size_t>(cell_count(features_, model_.arities())));
    for (const int id : factors) {
      const Factor& factor = model_.factor(id);
      Projection(features_, factor.scope, model_.arities()).for_each([&](size_t state, size_t row) {
        sum[state] += factor.values[row];
      });
    }
    for (size_t s = 0; is_chance && s < sum.size(); ++s) sum[s] = std::clamp(sum[s], 0.0, 1.0);
    return sum;
  }

 private:
  const FactoredMdp& model_;
  const Subset& features_;
  std::map<std::vector<int>, std::vector<double>> sums_;
};

// Writes each state's Q value: its reward, and the discounted value of going on.
void write_q(const double* __restrict reward, const double* __restrict ending,
             const double* __restrict expected, double discount, double unknown,
             std::span<double> q) {
  for (size_t s = 0; s < q.size(); ++s)
    q[s] = reward[s] + discount * (1 - ending[s]) * (expected[s] + unknown);
}

// Keeps the best Q value and its action. That is a double, so that one mask selects both.
void keep_best(std::span<const double> q, double action, double* best, double* chosen) {
  using Two [[gnu::vector_size(16), gnu::aligned(8), gnu::may_alias]] = double;
  size_t s = 0;
  for (; s + 2 <= q.size(); s += 2) {
    const Two values = *reinterpret_cast<const Two*>(&q[s]);
    Two& highest = *reinterpret_cast<Two*>(best + s);
    Two& actions = *reinterpret_cast<Two*>(chosen + s);
    const auto is_better = values > highest;
    highest = is_better ? values : highest;
    actions = is_better ? Two{action, action} : actions;
  }
  if (s < q.size() && q[s] > best[s]) best[s] = q[s], chosen[s] = action;
}

class ValueIteration {
 public:
  ValueIteration(const FactoredMdp& model, const Objective& objective, const Guidance& guidance,
                 Solution& solution)
      : model_(model),
        objective_(objective),
        guidance_(guidance),
        solution_(solution),
        leaks_(model.leaks()),
        expectation_(model, solution.features),
        sums_(model, solution.features) {
    for (int action = 0; action < model.actions(); ++action) {
      sums_.want(model.rewards(action));
      sums_.want(model.terminations(action));
    }
    const double states = cell_count(solution.features, model.arities());
    const size_t policies = std::max<size_t>(objective.horizon, 1);
    const size_t q_rows = guidance.keep_q ? model.actions() : 1;
    const double per_state = static_cast<double>(sums_.arrays() + q_rows + 3) * sizeof(double) +
                             static_cast<double>(policies) * sizeof(Code);
    require_memory(expectation_.bytes() + states * per_state, objective.memory_budget, "planning");
    if (expectation_.operations() > guidance.max_operations) {
      throw OverBudget("exact planning would take too long a step");
    }
    states_ = static_cast<size_t>(states);
    solution.values.assign(guidance.warm.begin(), guidance.warm.end());
    if (solution.values.size() != states_) solution.values.assign(states_, 0);
    solution.policy.resize(policies * states_);
    solution.q.resize(q_rows * states_);
    chosen_.resize(states_);
  }

  void run_finite() {
    for (size_t step = objective_.horizon; step-- > 0;) {
      backup();
      write_policy(step);
      std::swap(solution_.values, next_);
    }
  }

  // Discounted value iteration, stopped by MacQueen's bounds: the fixed point is within discount /
  // (1 - discount) times the last change's range, which shrinks much sooner than the change does.
  void run_discounted() {
    const double future = objective_.discount / (1 - objective_.discount);
    for (;;) {
      backup();
      const auto [low, high] = change();
      const bool done = settled(high - low, future);
      if (!done && solution_.iterations >= kMinStallWindow) {
        // Damp the update: on a periodic chain, full steps converge only at the discount's rate.
        step_partly(0);
        continue;
      }
      std::swap(solution_.values, next_);
      if (!done) continue;
      // Move to the bounds' midpoint, unless they are still wide and some state is absorbing.
      if ((high - low) * future > objective_.tolerance && absorbs()) return;
      for (double& value : solution_.values) value += future * (low + high) / 2;
      return;
    }
  }

  // Relative value iteration for the average reward, damped so that a periodic chain converges.
  void run_average() {
    for (;;) {
      backup();
      const auto [low, high] = change();
      solution_.gain = leaks_ ? 0 : (low + high) / 2;
      step_partly(leaks_ ? 0 : next_[0] - solution_.values[0]);
      if (settled(high - low, 1)) return;
    }
  }

  // Takes the actions of the last backup as the policy of one step.
  void write_policy(size_t step) {
    std::ranges::transform(chosen_, &solution_.policy[step * states_],
                           [](double action) { return static_cast<Code>(action); });
  }

 private:
  void backup() {
    ++solution_.iterations;
    next_.assign(states_, -INFINITY);
    const double unknown = model_.unknown_value;
    const double discount = objective_.discount;
    expectation_.apply(solution_.values, -unknown, [&](auto actions, auto expected) {
      for (const int action : actions) {
        const auto reward = sums_.of(model_.rewards(action));
        const auto ending = sums_.of(model_.terminations(action), true);
        const auto q =
            std::span(solution_.q).subspan(guidance_.keep_q ? action * states_ : 0, states_);
        write_q(reward.data(), ending.data(), expected.data(), discount, unknown, q);
        if (guidance_.adjust) guidance_.adjust(action, reward, solution_.values, q);
        keep_best(q, action, next_.data(), chosen_.data());
      }
    });
  }

  void step_partly(double drift) {
    for (size_t s = 0; s < states_; ++s) {
      solution_.values[s] += kAperiodicStep * (next_[s] - solution_.values[s] - drift);
    }
  }

  bool absorbs() const { return leaks_ || guidance_.adjust_absorbs; }

  std::pair<double, double> change() const {
    constexpr size_t kApart = 8;  // running extremes, so that none waits for another
    std::array<double, kApart> lows{};
    std::array<double, kApart> highs{};
    if (!absorbs()) lows.fill(INFINITY), highs.fill(-INFINITY);  // an absorbing state never changes
    const auto note = [&](size_t s, size_t i) {
      const double moved = next_[s] - solution_.values[s];
      lows[i] = std::min(lows[i], moved);
      highs[i] = std::max(highs[i], moved);
    };
    size_t s = 0;
    for (; s + kApart <= states_; s += kApart) {
      for (size_t i = 0; i < kApart; ++i) note(s + i, i);
    }
    for (; s < states_; ++s) note(s, 0);
    return {std::ranges::min(lows), std::ranges::max(highs)};
  }

  // Whether the range of the last change is within `share` of the largest value.
  bool is_rounding(double range, double share) const {
    return std::ranges::any_of(next_, [&](double v) { return range <= share * std::abs(v); });
  }

  bool settled(double range, double future) {
    constexpr size_t kBackupsARoundingCheck = 8;  // each is a pass over the states
    const double error = range * future;
    if (error <= objective_.tolerance || solution_.iterations == guidance_.max_iterations ||
        (solution_.iterations % kBackupsARoundingCheck == 0 &&
         is_rounding(range, 4 * std::numeric_limits<double>::epsilon()))) {
      return true;
    }
    // In as many backups as there are states, values reach every state, so the error must fall.
    const size_t window = std::clamp(states_, kMinStallWindow, kMaxStallWindow);
    if (solution_.iterations % window != 0) return false;
    if (!(error < last_error_ * (1 - kMinProgress))) {
      if (is_rounding(range, kStalledRounding)) return true;
      throw std::runtime_error(
          "value iteration does not converge: the best average reward depends on the start, so "
          "give a horizon, or a discount that is further from 1");
    }
    last_error_ = error;
    return false;
  }

  const FactoredMdp& model_;
  const Objective& objective_;
  const Guidance& guidance_;
  Solution& solution_;
  bool leaks_;
  Expectation expectation_;
  StateSums sums_;
  size_t states_ = 0;
  std::vector<double> next_, chosen_;
  double last_error_ = INFINITY;
};

}  // namespace

Solution solve(const FactoredMdp& model, const Objective& objective, const Guidance& guidance) {
  require(objective.discount >= 0 && objective.discount <= 1, "the discount must be from 0 to 1");
  require(objective.tolerance > 0, "the tolerance must be positive");
  Solution solution;
  solution.features = model.ancestors(guidance.features);
  require_memory(cell_count(solution.features, model.arities()) * sizeof(double),
                 objective.memory_budget, "the value of every state");
  ValueIteration iteration(model, objective, guidance, solution);
  if (objective.horizon > 0) {
    iteration.run_finite();
  } else if (objective.discount < 1) {
    iteration.run_discounted();
  } else {
    iteration.run_average();
  }
  if (objective.horizon == 0) iteration.write_policy(0);
  if (!guidance.keep_q) solution.q = {};
  return solution;
}

}  // namespace fsee
