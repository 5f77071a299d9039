// Binds the members that `Log` and `AgentLog` share.
#pragma once

#include "common.hpp"
#include "fsee/data/masks.hpp"

namespace fsee::bindings {

// `Value` is the type of a state's features. If it is double, integer arrays are converted to it.
template <class AnyLog, class Value>
py::class_<AnyLog> bind_log_class(py::module_& module, const char* name) {
  return py::class_<AnyLog>(module, name)
      .def(
          "append",
          [](AnyLog& log, const Array<Value>& states, const Array<Code>& actions,
             const Array<double>& rewards, const Array<Value>& next_states,
             const Array<Code>& terminated) {
            const py::gil_scoped_release released;
            log.append(view(states), view(actions), view(rewards), view(next_states),
                       view(terminated));
          },
          "states"_a, "actions"_a.noconvert(), "rewards"_a.noconvert(), "next_states"_a,
          "terminated"_a.noconvert())
      .def(
          "append_step",
          [](AnyLog& log, const Array<Value>& state, const std::vector<Code>& action,
             const std::vector<double>& rewards, const Array<Value>& next_state, Code terminated) {
            log.append(view(state), action, rewards, view(next_state), {&terminated, 1});
          },
          "state"_a, "action"_a, "rewards"_a, "next_state"_a, "terminated"_a)
      .def_property_readonly("masks", [](AnyLog& log) -> Masks& { return log.masks(); })
      .def_property_readonly("steps", &AnyLog::steps)
      .def_property_readonly("reward_factors", &AnyLog::reward_factors);
}

}  // namespace fsee::bindings
