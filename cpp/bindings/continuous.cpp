// Binds AutoFSEE on real states, and its log.
#include "fsee/continuous/agent.hpp"
#include "fsee/continuous/constants.hpp"
#include "logs.hpp"

namespace fsee::bindings {
namespace {

// The arguments of `append` that would make this log again.
auto real_arrays(const RealLog& log) {
  const size_t steps = log.steps();
  const size_t width = log.features();
  Array<double> states({steps, width});
  Array<double> next_states({steps, width});
  for (int f = 0; f < log.features(); ++f) {
    for (size_t t = 0; t < steps; ++t) {
      states.mutable_at(t, f) = log.now(f)[t];
      next_states.mutable_at(t, f) = log.next(f)[t];
    }
  }
  const Array<double> rewards({steps, log.reward_factors()}, log.rewards().data());
  return std::tuple(states, copied(log.actions_taken()), rewards, next_states,
                    copied(log.terminated()));
}

}  // namespace

void bind_continuous(py::module_& module) {
  module.attr("MAX_ACTIONS_ON_REALS") = continuous::kMaxActions;
  bind_log_class<RealLog, double>(module, "RealLog")
      .def(py::init<size_t, int>(), "features"_a, "actions"_a)
      .def("arrays", &real_arrays);
  py::class_<ContinuousAgent>(module, "ContinuousAgent")
      .def(py::init<const RealLog&, bool, double, std::uint64_t>(), "log"_a, "select"_a,
           "discount"_a, "seed"_a, py::keep_alive<1, 2>())
      .def("learn", &ContinuousAgent::learn, ReleaseGil())
      .def("search_deeply", &ContinuousAgent::search, ReleaseGil())
      .def(
          "action_values",
          [](const ContinuousAgent& agent, const Array<double>& state, bool explore,
             const Array<std::uint8_t>& mask) {
            return agent.action_values(view(state), explore, listed(mask));
          },
          "state"_a.noconvert(), "explore"_a, "mask"_a.noconvert())
      .def_property_readonly("features", &ContinuousAgent::features)
      .def_property_readonly("graph", &ContinuousAgent::graph)
      .def_property_readonly("is_coarse", &ContinuousAgent::is_coarse)
      .def_property_readonly("searched_at", &ContinuousAgent::searched_at)
      .def_property_readonly("planner", [](const ContinuousAgent&) { return "grid"; })
      .def("findings",
           [](const ContinuousAgent& agent) {
             return py::dict("searched_at"_a = agent.searched_at());
           })
      .def("checkpoint", [](const ContinuousAgent&) { return py::dict(); });
}

}  // namespace fsee::bindings
