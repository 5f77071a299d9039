#include "common.hpp"
#include "fsee/auto_fsee/focus.hpp"
#include "fsee/offline/offline.hpp"
#include "fsee/plan/controller.hpp"

namespace fsee::bindings {
namespace {

void bind_network(py::module_& module) {
  py::class_<Focus>(module, "Focus")
      .def(py::init<Network, Subset, bool>(), "network"_a, "features"_a, "seeking"_a)
      .def_readonly("network", &Focus::network)
      .def_readonly("features", &Focus::features)
      .def_readonly("seeking", &Focus::seeking);
  module.def("refocus", &refocus, "log"_a, "network"_a, "work"_a, "select"_a, ReleaseGil());
}

void bind_controller(py::module_& module) {
  py::enum_<Stance>(module, "Stance")
      .value("OPTIMISTIC", Stance::kOptimistic)
      .value("NEUTRAL", Stance::kNeutral)
      .value("CAUTIOUS", Stance::kCautious);
  using Values = std::vector<double>;
  py::class_<Plan>(module, "Plan")
      .def(py::init<>())
      .def(py::init<Values, Values, Values, double>(), "values"_a, "plain_values"_a, "q"_a,
           "unknown_value"_a)
      .def_property_readonly("values", [](const Plan& plan) { return copied(plan.values); })
      .def_property_readonly("plain_values", [](const Plan& p) { return copied(p.plain_values); })
      .def_property_readonly("q", [](const Plan& plan) { return copied(plan.q); })
      .def_readonly("unknown_value", &Plan::unknown_value);
  py::class_<Controller>(module, "Controller")
      .def(py::init<const Log&, const Network&, const Subset&, size_t, bool, double>(), "log"_a,
           "network"_a, "features"_a, "steps"_a, "cover"_a, "discount"_a, py::keep_alive<1, 2>())
      .def("catch_up", &Controller::catch_up)
      .def_property_readonly("exact", &Controller::exact)
      .def_property_readonly("operations", &Controller::operations)
      .def(
          "doubts",
          [](const Controller& controller, const Array<Code>& state, Stance stance) {
            return controller.doubts(view(state), stance);
          },
          "state"_a.noconvert(), "stance"_a)
      .def("plan", &Controller::plan, "stance"_a, "before"_a, "iterations"_a, ReleaseGil())
      .def(
          "action_values",
          [](Controller& controller, const Array<Code>& state, Stance stance, const Plan& plan,
             std::uint64_t seed) {
            return controller.action_values(view(state), stance, plan, seed);
          },
          "state"_a.noconvert(), "stance"_a, "plan"_a, "seed"_a);
}

void bind_offline(py::module_& module) {
  module.def("search_log", &search_log, "log"_a, "network"_a, "work"_a, "seed"_a, "threads"_a,
             ReleaseGil());
  module.def("narrowed", &narrowed, "log"_a, "network"_a, ReleaseGil());
  module.def(
      "predict_steps",
      [](const Log& log, const Network& network, const Array<Code>& states,
         const Array<Code>& actions) {
        const auto rows =
            without_gil([&] { return predict_steps(log, network, view(states), view(actions)); });
        return copied(rows).reshape({actions.size(), py::ssize_t{-1}});
      },
      "log"_a, "network"_a, "states"_a.noconvert(), "actions"_a.noconvert());
}

}  // namespace

void bind_control(py::module_& module) {
  bind_network(module);
  bind_controller(module);
  bind_offline(module);
}

}  // namespace fsee::bindings
