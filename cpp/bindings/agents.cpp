#include "common.hpp"
#include "fsee/fs_ee/rmax.hpp"

namespace fsee::bindings {
namespace {

Factor factor(const Subset& scope, const Array<double>& table) { return {scope, listed(table)}; }

// The arguments of `append` that would make this log again.
auto arrays(const Log& log) {
  const size_t steps = log.steps();
  const size_t width = log.features();
  const size_t factors = log.reward_factors();
  Array<Code> states({steps, width});
  Array<Code> next_states({steps, width});
  Array<double> rewards({steps, factors});
  for (size_t t = 0; t < steps; ++t) {
    log.read_state(t, {states.mutable_data(t), width});
    log.read_next_state(t, {next_states.mutable_data(t), width});
    for (int k = 0; k < log.reward_factors(); ++k) rewards.mutable_at(t, k) = log.rewards(k)[t];
  }
  return std::tuple(states, copied(log.table().column(log.action_column())), rewards, next_states,
                    copied(log.endings()));
}

void bind_planning(py::module_& module) {
  using Actions = const std::vector<int>&;
  py::class_<FactoredMdp>(module, "Model")
      .def(py::init<std::vector<int>, int>(), "arities"_a, "actions"_a)
      .def(
          "set_dynamics",
          [](FactoredMdp& model, int feature, Actions actions, const Subset& scope,
             const Array<double>& table) {
            model.set_dynamics(feature, actions, factor(scope, table));
          },
          "feature"_a, "actions"_a, "scope"_a, "table"_a.noconvert())
      .def(
          "add_reward",
          [](FactoredMdp& model, Actions actions, const Subset& scope, const Array<double>& table) {
            model.add_reward(actions, factor(scope, table));
          },
          "actions"_a, "scope"_a, "table"_a.noconvert())
      .def(
          "set_termination",
          [](FactoredMdp& model, Actions actions, const Subset& scope, const Array<double>& table) {
            model.set_termination(actions, factor(scope, table));
          },
          "actions"_a, "scope"_a, "table"_a.noconvert())
      .def("ancestors", [](const FactoredMdp& model) { return model.ancestors(); });

  py::class_<Solution>(module, "Solution")
      .def_readonly("features", &Solution::features)
      .def_readonly("gain", &Solution::gain)
      .def_readonly("iterations", &Solution::iterations)
      .def_property_readonly("values", [](const Solution& s) { return copied(s.values); })
      .def_property_readonly("policy",
                             [](const Solution& s) {
                               return Array<Code>(
                                   {s.policy.size() / s.values.size(), s.values.size()},
                                   s.policy.data());
                             })
      .def_property_readonly("q", [](const Solution& s) {
        return Array<double>({s.q.size() / s.values.size(), s.values.size()}, s.q.data());
      });
  module.def(
      "solve",
      [](const FactoredMdp& model, double discount, size_t horizon, double tolerance,
         double budget) { return solve(model, {discount, horizon, tolerance, budget}); },
      "model"_a, "discount"_a, "horizon"_a, "tolerance"_a, "memory_budget"_a, ReleaseGil());
}

void bind_log(py::module_& module) {
  py::class_<Log>(module, "Log")
      .def(py::init<std::vector<int>, int>(), "arities"_a, "actions"_a)
      .def("reserve", &Log::reserve, "steps"_a)
      .def(
          "append",
          [](Log& log, const Array<Code>& states, const Array<Code>& actions,
             const Array<double>& rewards, const Array<Code>& next_states,
             const Array<Code>& terminated) {
            without_gil([&] {
              log.append(view(states), view(actions), view(rewards), view(next_states),
                         view(terminated));
            });
          },
          "states"_a.noconvert(), "actions"_a.noconvert(), "rewards"_a.noconvert(),
          "next_states"_a.noconvert(), "terminated"_a.noconvert())
      .def(
          "append_step",
          [](Log& log, const Array<Code>& state, Code action, const std::vector<double>& rewards,
             const Array<Code>& next_state, Code terminated) {
            log.append(view(state), {&action, 1}, rewards, view(next_state), {&terminated, 1});
          },
          "state"_a.noconvert(), "action"_a, "rewards"_a, "next_state"_a.noconvert(),
          "terminated"_a)
      .def("arrays", &arrays)
      .def_property_readonly("steps", &Log::steps)
      .def_property_readonly("reward_factors", &Log::reward_factors);
}

void bind_fsee(py::module_& module) {
  py::class_<Target>(module, "Target")
      .def_readonly("features", &Target::features)
      .def_readonly("values", &Target::values)
      .def_readonly("action", &Target::action)
      .def_readonly("number", &Target::number);
  py::class_<Coverage>(module, "Coverage")
      .def(py::init<const Log&, const Subset&, size_t, Row, double>(), "log"_a, "features"_a,
           "size"_a, "m"_a, "memory_budget"_a, py::keep_alive<1, 2>())
      .def("catch_up", &Coverage::catch_up)
      .def("first_open", &Coverage::first_open)
      .def("give_up", &Coverage::give_up, "target"_a)
      .def("shrink_to", &Coverage::shrink_to, "features"_a);

  py::class_<DbnSettings>(module, "ForecastSettings")
      .def(py::init<Row, double, double, double>(), "m"_a, "epsilon"_a, "reward_scale"_a,
           "memory_budget"_a);
  py::class_<Refutation>(module, "Refutation")
      .def_readonly("action", &Refutation::action)
      .def_readonly("parents", &Refutation::parents)
      .def_readonly("superset", &Refutation::superset);
  py::class_<DbnLearner>(module, "Forecast")
      .def(py::init<const Log&, size_t, const DbnSettings&>(), "log"_a, "k"_a, "settings"_a,
           py::keep_alive<1, 2>())
      .def(py::init<const Log&, const std::vector<Subset>&, const DbnSettings&>(), "log"_a,
           "parents"_a, "settings"_a, py::keep_alive<1, 2>())
      .def("catch_up", &DbnLearner::catch_up)
      .def("superset_test", &DbnLearner::superset_test, "features"_a, "settings"_a, ReleaseGil())
      .def("learnable", &DbnLearner::learnable, "output"_a, "features"_a)
      .def("refutation", &DbnLearner::refutation, "output"_a, py::return_value_policy::copy)
      .def("parents", &DbnLearner::parents, "output"_a, "features"_a, "alpha"_a, ReleaseGil());

  py::class_<RMaxSettings>(module, "RMaxSettings")
      .def(py::init<double, double, double, bool, bool, double>(), "r_max"_a, "unknown_reward"_a,
           "discount"_a, "trust_refuted"_a, "guess"_a, "memory_budget"_a);
  module.def(
      "plan_optimistically",
      [](const std::vector<const DbnLearner*>& forecasts, const Subset& features,
         const std::optional<Target>& target, const RMaxSettings& settings,
         const Array<double>& warm) {
        return without_gil(
            [&] { return plan_optimistically(forecasts, features, target, settings, view(warm)); });
      },
      "forecasts"_a, "features"_a, "target"_a, "settings"_a, "warm"_a.noconvert());
}

}  // namespace

void bind_agents(py::module_& module) {
  bind_planning(module);
  bind_log(module);
  bind_fsee(module);
}

}  // namespace fsee::bindings
