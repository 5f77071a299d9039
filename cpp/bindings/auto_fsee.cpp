#include "fsee/auto_fsee/auto_fsee.hpp"

#include "common.hpp"
#include "fsee/auto_fsee/constants.hpp"

namespace fsee::bindings {
namespace {

// The arguments of `restore`. The network is a copy, since the next search replaces the agent's.
py::dict findings_of(const AutoFsee& agent) {
  return py::dict("network"_a = Network(agent.network()), "features"_a = agent.features(),
                  "searched_at"_a = agent.searched_at());
}

// Raise `Checkpoint::kVersion` with any change to this layout.
py::dict agent_checkpoint(const AutoFsee& agent) {
  const AutoFsee::Checkpoint& checkpoint = agent.checkpoint();
  py::list plans;
  for (const auto& [made_at, plan] : checkpoint.plans) {
    plans.append(py::list(py::make_tuple(made_at, copied(plan.values), copied(plan.plain_values),
                                         copied(plan.q), plan.unknown_value)));
  }
  return py::dict("network"_a = py::cast(agent.network()).attr("scratch")(),
                  "deep_search_at"_a = checkpoint.deep_search_at,
                  "novel_at"_a = checkpoint.novel_at, "plans"_a = plans);
}

template <class T>
T field(const py::dict& checkpoint, const char* name) {
  require(checkpoint.contains(name), "the checkpoint lacks a field");
  try {
    return checkpoint[name].cast<T>();
  } catch (const py::cast_error&) {
    throw py::type_error("a field of the checkpoint has the wrong type");
  }
}

std::vector<double> doubles(const py::object& array) {
  if (!py::isinstance<Array<double>>(array)) throw py::type_error("a plan must be a float64 array");
  return listed(array.cast<Array<double>>());
}

AutoFsee::Checkpoint checkpoint_from(const py::dict& saved) {
  using SavedPlan = std::tuple<size_t, py::object, py::object, py::object, double>;
  AutoFsee::Checkpoint checkpoint{field<size_t>(saved, "deep_search_at"),
                                  field<size_t>(saved, "novel_at")};
  const auto plans = field<std::array<SavedPlan, 2>>(saved, "plans");
  for (size_t i = 0; i < plans.size(); ++i) {
    const auto& [made_at, values, plain_values, q, unknown_value] = plans[i];
    checkpoint.plans[i] = {made_at,
                           {doubles(values), doubles(plain_values), doubles(q), unknown_value}};
  }
  return checkpoint;
}

void restore_agent(AutoFsee& agent, Network network, const Subset& features, size_t searched_at,
                   const std::optional<py::dict>& saved) {
  std::optional<AutoFsee::Checkpoint> checkpoint;
  if (saved) {
    network = network.with_scratch(field<Network::Scratch>(*saved, "network"));
    checkpoint = checkpoint_from(*saved);
  }
  without_gil(
      [&] { agent.restore(std::move(network), features, searched_at, std::move(checkpoint)); });
}

}  // namespace

void bind_auto_fsee(py::module_& module) {
  module.attr("MAX_ACTION_VALUE_PAIRS") = auto_fsee::kMaxActionValuePairs;
  module.attr("CHECKPOINT_VERSION") = AutoFsee::Checkpoint::kVersion;
  py::class_<AutoFsee>(module, "AutoFsee")
      .def(py::init<const Log&, bool, double, std::uint64_t>(), "log"_a, "select"_a, "discount"_a,
           "seed"_a, py::keep_alive<1, 2>())
      .def("learn", &AutoFsee::learn, ReleaseGil())
      .def("search_deeply", &AutoFsee::search_deeply, ReleaseGil())
      .def(
          "action_values",
          [](AutoFsee& agent, const Array<Code>& state, bool explore) {
            return without_gil([&] { return agent.action_values(view(state), explore); });
          },
          "state"_a.noconvert(), "explore"_a)
      .def_property_readonly("features", &AutoFsee::features)
      .def_property_readonly("graph", &AutoFsee::graph)
      .def_property_readonly("searched_at", &AutoFsee::searched_at)
      .def_property_readonly("exact", &AutoFsee::exact)
      .def("findings", &findings_of)
      .def("checkpoint", &agent_checkpoint)
      .def("restore", &restore_agent, "network"_a, "features"_a, "searched_at"_a, "checkpoint"_a)
      .def("catch_up", &AutoFsee::catch_up, ReleaseGil());
}

}  // namespace fsee::bindings
