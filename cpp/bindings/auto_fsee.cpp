// Binds AutoFSEE on discrete states, with its findings and checkpoint.
#include "fsee/auto_fsee/auto_fsee.hpp"

#include "common.hpp"
#include "fsee/auto_fsee/constants.hpp"

namespace fsee::bindings {
namespace {

constexpr std::array kPlannerNames{"exact", "graph", "fitted"};

// The search results, as `restore` takes them. The network is copied, as each search replaces it.
py::dict findings_of(const AutoFsee& agent) {
  return py::dict(
      "network"_a = Network(agent.network()), "features"_a = agent.features(),
      "searched_at"_a = agent.searched_at(),
      "mask_parents"_a = py::cast(agent.network().masks, py::return_value_policy::copy));
}

// Increment `Checkpoint::kVersion` with any change to the layout of this dict.
py::dict agent_checkpoint(const AutoFsee& agent) {
  const AutoFsee::Checkpoint& checkpoint = agent.checkpoint();
  py::list plans;
  for (const auto& [made_at, plan] : checkpoint.plans) {
    plans.append(py::list(py::make_tuple(made_at, copied(plan.values), copied(plan.plain_values),
                                         copied(plan.q), plan.unknown_value, copied(plan.keys))));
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

template <class T = double>
std::vector<T> numbers(const py::object& array) {
  if (!py::isinstance<Array<T>>(array)) throw py::type_error("a plan's array has the wrong type");
  return listed(array.cast<Array<T>>());
}

AutoFsee::Checkpoint checkpoint_from(const py::dict& saved) {
  using SavedPlan = std::tuple<size_t, py::object, py::object, py::object, double, py::object>;
  AutoFsee::Checkpoint checkpoint{field<size_t>(saved, "deep_search_at"),
                                  field<size_t>(saved, "novel_at")};
  const auto plans = field<std::array<SavedPlan, 2>>(saved, "plans");
  for (size_t i = 0; i < plans.size(); ++i) {
    const auto& [made_at, values, plain_values, q, unknown_value, keys] = plans[i];
    checkpoint.plans[i] = {made_at,
                           {numbers(values), numbers(plain_values), numbers(q), unknown_value,
                            numbers<std::uint64_t>(keys)}};
  }
  return checkpoint;
}

void restore_agent(AutoFsee& agent, Network network, const Subset& features, size_t searched_at,
                   const std::optional<py::dict>& saved,
                   const std::vector<std::vector<Link>>& mask_parents) {
  network.masks = mask_parents;
  std::optional<AutoFsee::Checkpoint> checkpoint;
  if (saved) {
    network = network.with_scratch(field<Network::Scratch>(*saved, "network"));
    checkpoint = checkpoint_from(*saved);
  }
  without_gil(
      [&] { agent.restore(std::move(network), features, searched_at, std::move(checkpoint)); });
}

template <auto kMethod>
auto act(AutoFsee& agent, const Array<Code>& state, bool explore, const Array<std::uint8_t>& mask) {
  return without_gil([&] { return (agent.*kMethod)(view(state), explore, listed(mask)); });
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
      .def("action_values", &act<&AutoFsee::action_values>, "state"_a.noconvert(), "explore"_a,
           "mask"_a.noconvert())
      .def("best_parts", &act<&AutoFsee::best_parts>, "state"_a.noconvert(), "explore"_a,
           "mask"_a.noconvert())
      .def_property_readonly("features", &AutoFsee::features)
      .def_property_readonly("graph", &AutoFsee::graph)
      .def_property_readonly("searched_at", &AutoFsee::searched_at)
      .def_property_readonly("planner",
                             [](const AutoFsee& agent) {
                               return kPlannerNames.at(static_cast<size_t>(agent.planner()));
                             })
      .def("findings", &findings_of)
      .def("checkpoint", &agent_checkpoint)
      .def("restore", &restore_agent, "network"_a, "features"_a, "searched_at"_a, "checkpoint"_a,
           "mask_parents"_a)
      .def("catch_up", &AutoFsee::catch_up, ReleaseGil());
}

}  // namespace fsee::bindings
