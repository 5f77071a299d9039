#include "common.hpp"
#include "fsee/offline/log_policy.hpp"
#include "fsee/offline/narrow.hpp"
#include "fsee/offline/residuals.hpp"
#include "fsee/offline/search_log.hpp"

namespace fsee::bindings {
namespace {

template <auto method>
Array<double> for_states(const LogPolicy& policy, const Array<Code>& states) {
  require(states.ndim() == 2 && static_cast<size_t>(states.shape(1)) == policy.width(),
          "the states need one column for each kept feature");
  const auto rows = without_gil([&] { return (policy.*method)(view(states), states.shape(0)); });
  return Array<double>({states.shape(0), py::ssize_t{policy.actions()}}, rows.data());
}

void bind_log_policy(py::module_& module) {
  py::class_<LogPolicy>(module, "LogPolicy")
      .def(py::init([](const Log& log, const Network& network, double discount, std::uint64_t seed,
                       const std::optional<Array<double>>& q, double unknown_value) {
             std::optional<ValueFunction> saved;
             if (q) saved = ValueFunction{.q = listed(*q), .unknown_value = unknown_value};
             return without_gil([&] {
               return std::make_unique<LogPolicy>(log, network, discount, seed, std::move(saved));
             });
           }),
           "log"_a, "network"_a, "discount"_a, "seed"_a, "q"_a.noconvert() = py::none(),
           "unknown_value"_a = 0.0, py::keep_alive<1, 2>())
      .def_property_readonly("exact", &LogPolicy::exact)
      .def_property_readonly("q",
                             [](const LogPolicy& policy) { return copied(policy.planned().q); })
      .def_property_readonly("unknown_value",
                             [](const LogPolicy& policy) { return policy.planned().unknown_value; })
      .def("action_values", &for_states<&LogPolicy::action_values>, "states"_a.noconvert())
      .def("uncertainty", &for_states<&LogPolicy::uncertainty>, "states"_a.noconvert());
}

}  // namespace

void bind_offline(py::module_& module) {
  module.def("search_log", &search_log, "log"_a, "network"_a, "work"_a, "seed"_a, "threads"_a,
             ReleaseGil());
  module.def("narrowed", &narrowed, "log"_a, "network"_a, ReleaseGil());
  module.def(
      "residuals",
      [](const Log& log, const Network& network, const Array<Code>& states,
         const Array<Code>& actions, const Array<double>& rewards, const Array<Code>& next_states,
         const Array<Code>& terminated) {
        const auto rows = without_gil([&] {
          Log steps(log.arities(), log.actions());
          steps.append(view(states), view(actions), view(rewards), view(next_states),
                       view(terminated));
          return residuals(log, network, steps);
        });
        return copied(rows).reshape({actions.size(), py::ssize_t{-1}});
      },
      "log"_a, "network"_a, "states"_a.noconvert(), "actions"_a.noconvert(),
      "rewards"_a.noconvert(), "next_states"_a.noconvert(), "terminated"_a.noconvert());
  bind_log_policy(module);
}

}  // namespace fsee::bindings
