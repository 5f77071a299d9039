// Binds AutoFSEE with its log, findings and checkpoint.
#include "fsee/auto_fsee/auto_fsee.hpp"

#include "common.hpp"
#include "fsee/continuous/constants.hpp"
#include "logs.hpp"

namespace fsee::bindings {
namespace {

constexpr std::array kPlannerNames{"exact", "graph", "fitted", "grid", "smooth"};

// The arguments of `append` that would make this log again.
auto arrays_of(const AgentLog& log) {
  const size_t steps = log.steps();
  const size_t width = log.features();
  Array<double> states({steps, width});
  Array<double> next_states({steps, width});
  for (int f = 0; f < log.features(); ++f) {
    for (size_t t = 0; t < steps; ++t) {
      states.mutable_data()[t * width + f] = log.now(f)[t];
      next_states.mutable_data()[t * width + f] = log.next(f)[t];
    }
  }
  std::vector shape{steps};
  if (log.has_parts()) shape.push_back(log.masks().parts().size());
  const Array<double> rewards({steps, log.reward_factors()}, log.rewards().data());
  return std::tuple(states, Array<Code>(shape, log.actions_taken().data()), rewards, next_states,
                    copied(log.endings()));
}

using SavedFeature = std::tuple<std::vector<double>, bool, Subset, Subset, int>;
using SavedDeadEnds = std::tuple<std::vector<DeadEnds::Condition>, double, double>;

// The search results, as `restore` takes them. The network is copied, as each search replaces it.
py::dict findings_of(const AutoFsee& agent) {
  const auto saved = [](const Coding::Feature& feature) {
    return SavedFeature{feature.values, feature.is_amount, feature.one_hot, feature.difference,
                        feature.lag};
  };
  const auto& [conditions, reward, later_rewards] = agent.coding().dead_ends;
  return py::dict(
      "coding"_a = mapped(agent.coding().features, saved),
      "dead_ends"_a = SavedDeadEnds(conditions, reward, later_rewards),
      "forgotten"_a = agent.forgotten(), "network"_a = Network(agent.network()),
      "features"_a = agent.focus(), "searched_at"_a = agent.searched_at(),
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

void restore_agent(AutoFsee& agent, const std::vector<SavedFeature>& coding,
                   const SavedDeadEnds& dead_ends, Network network, const Subset& features,
                   size_t searched_at, size_t forgotten, const std::optional<py::dict>& saved,
                   const std::vector<std::vector<Link>>& mask_parents) {
  network.masks = mask_parents;
  std::optional<AutoFsee::Checkpoint> checkpoint;
  if (saved) {
    network = network.with_scratch(field<Network::Scratch>(*saved, "network"));
    checkpoint = checkpoint_from(*saved);
  }
  const auto feature = [](const SavedFeature& parts) {
    return std::make_from_tuple<Coding::Feature>(parts);
  };
  without_gil([&] {
    agent.restore({mapped(coding, feature), std::make_from_tuple<DeadEnds>(dead_ends)},
                  std::move(network), features, searched_at, forgotten, std::move(checkpoint));
  });
}

}  // namespace

void bind_auto_fsee(py::module_& module) {
  module.attr("MAX_GRID_ACTIONS") = continuous::kMaxActions;
  module.attr("ACTION_LAGS") = AgentLog::kLags;
  bind_log_class<AgentLog, double>(module, "AgentLog")
      .def(py::init<size_t, const std::vector<int>&>(), "features"_a, "parts"_a)
      .def("arrays", &arrays_of)
      .def("set_earlier", &AgentLog::set_earlier, "step"_a, "earlier"_a)
      .def("earlier_actions",
           [](const AgentLog& log) {
             const auto all = concatenated(numbers_below<size_t>(log.steps()),
                                           [&](size_t step) { return log.earlier(step); });
             return Array<Code>({log.steps(), size_t{AgentLog::kLags}}, all.data());
           })
      .def(
          "restore_earlier",
          [](AgentLog& log, const Array<Code>& all) {
            AgentLog::Earlier earlier{};
            for (size_t step = 0; step < view(all).size() / earlier.size(); ++step) {
              std::copy_n(&view(all)[step * earlier.size()], earlier.size(), earlier.begin());
              log.set_earlier(step, earlier);
            }
          },
          "earlier"_a.noconvert());
  module.attr("CHECKPOINT_VERSION") = AutoFsee::Checkpoint::kVersion;
  py::class_<AutoFsee>(module, "AutoFsee")
      .def(py::init<AgentLog&, bool, double, std::uint64_t>(), "log"_a, "select"_a, "discount"_a,
           "seed"_a, py::keep_alive<1, 2>())
      .def("learn", &AutoFsee::learn, ReleaseGil())
      .def("search_deeply", &AutoFsee::search_deeply, ReleaseGil())
      .def(
          "action_values",
          [](AutoFsee& agent, const Array<double>& state, bool explore,
             const Array<std::uint8_t>& mask, AgentLog::Earlier earlier) {
            return without_gil(
                [&] { return agent.action_values(view(state), explore, listed(mask), earlier); });
          },
          "state"_a, "explore"_a, "mask"_a.noconvert(), "earlier"_a)
      .def(
          "best_parts",
          [](AutoFsee& agent, const Array<double>& state, bool explore,
             const Array<std::uint8_t>& mask) {
            return without_gil(
                [&] { return agent.best_parts(view(state), explore, listed(mask)); });
          },
          "state"_a, "explore"_a, "mask"_a.noconvert())
      .def_property_readonly("features", &AutoFsee::features)
      .def_property_readonly(
          "dead_ends", [](const AutoFsee& agent) { return agent.coding().dead_ends.features(); })
      .def_property_readonly("derived",
                             [](const AutoFsee& agent) {
                               return mapped(agent.derived(), [](const Coding::Feature& feature) {
                                 return std::pair(feature.difference, feature.lag);
                               });
                             })
      .def_property_readonly("forgotten", &AutoFsee::forgotten)
      .def_property_readonly("binned", &AutoFsee::binned)
      .def_property_readonly("graph", &AutoFsee::graph)
      .def_property_readonly("searched_at", &AutoFsee::searched_at)
      .def_property_readonly("planner",
                             [](const AutoFsee& agent) {
                               return kPlannerNames.at(static_cast<size_t>(agent.planner()));
                             })
      .def("findings", &findings_of)
      .def("checkpoint", &agent_checkpoint)
      .def("restore", &restore_agent, "coding"_a, "dead_ends"_a, "network"_a, "features"_a,
           "searched_at"_a, "forgotten"_a, "checkpoint"_a, "mask_parents"_a)
      .def("catch_up", &AutoFsee::catch_up, ReleaseGil());
}

}  // namespace fsee::bindings
