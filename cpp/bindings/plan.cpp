// Binds value iteration and tabular Q-learning.
#include "common.hpp"
#include "fsee/plan/q_learning.hpp"
#include "fsee/plan/value_iteration.hpp"

namespace fsee::bindings {

void bind_plan(py::module_& module) {
  py::class_<Solution>(module, "Solution")
      .def_readonly("features", &Solution::features)
      .def_readonly("gain", &Solution::gain)
      .def_readonly("iterations", &Solution::iterations)
      .def_property_readonly("values", [](const Solution& s) { return copied(s.values); })
      .def_property_readonly("policy", [](const Solution& s) {
        return Array<Code>({s.policy.size() / s.values.size(), s.values.size()}, s.policy.data());
      });
  py::class_<QTable>(module, "QTable")
      .def(py::init<const Log&, double, double>(), "log"_a, "learning_rate"_a, "discount"_a,
           py::keep_alive<1, 2>())
      .def("catch_up", &QTable::catch_up, ReleaseGil())
      .def("action_values", &QTable::action_values, "state"_a.noconvert());
  module.def(
      "solve",
      [](const FactoredMdp& model, double discount, size_t horizon, double tolerance,
         double budget) { return solve(model, {discount, horizon, tolerance, budget}); },
      "model"_a, "discount"_a, "horizon"_a, "tolerance"_a, "memory_budget"_a, ReleaseGil());
}

}  // namespace fsee::bindings
