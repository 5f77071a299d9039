#include "fsee/plan/value_iteration.hpp"
#include "random_problems.hpp"
#include "rate.hpp"

using namespace fsee;

namespace {

// A ring in which each feature depends on its neighbours, and each action resets one.
void plan_on_a_ring(benchmark::State& state) {
  const int size = static_cast<int>(state.range(0));
  const std::vector arities(size, 2);
  const Subset actions = first_features(size);
  Random random(0);
  FactoredMdp model(arities, size);
  for (int f = 0; f < size; ++f) {
    const Subset parents{(f + size - 1) % size, f, (f + 1) % size};
    model.set_dynamics(f, actions, random_dynamics(f, parents, arities, 1, random));
    model.set_dynamics(f, std::array{f}, {{}, {0, 1}});
    model.add_reward(actions, {{f}, {0, 1}});
  }
  double backups = 0;
  for (auto _ : state) {
    const Solution solution = solve(model, {.discount = 0.95, .memory_budget = 2e9});
    backups = static_cast<double>(solution.iterations * solution.values.size()) * size;
  }
  report_rate(state, "state_action_backups", backups);
}
BENCHMARK(plan_on_a_ring)->ArgName("features")->Arg(8)->Arg(12)->Arg(16);

}  // namespace
