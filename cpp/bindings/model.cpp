#include "common.hpp"
#include "fsee/model/sampler.hpp"

namespace fsee::bindings {
namespace {

Factor factor(const Subset& scope, const Array<double>& table) { return {scope, listed(table)}; }

}  // namespace

void bind_model(py::module_& module) {
  using Actions = const std::vector<int>&;
  py::class_<FactoredMdp>(module, "FactoredMdp")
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
      .def("ancestors", [](const FactoredMdp& model) { return model.ancestors(); })
      .def_property_readonly("ends", &FactoredMdp::ends)
      .def(
          "step",
          [](const FactoredMdp& model, const Array<Code>& state, int action,
             const Array<double>& draws) {
            const SampledStep step = sample_step(model, view(state), action, view(draws));
            return std::tuple(copied(step.next_state), copied(step.reward_factors),
                              step.termination_chance);
          },
          "state"_a.noconvert(), "action"_a, "draws"_a.noconvert());
}

}  // namespace fsee::bindings
