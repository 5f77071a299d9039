#include "common.hpp"
#include "fsee/plan/value_iteration.hpp"

namespace fsee::bindings {

void bind_plan(py::module_& module) {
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

}  // namespace fsee::bindings
