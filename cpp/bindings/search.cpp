// Binds the dynamic Bayesian network that a structure search finds, and its dependency graph.
#include <pybind11/typing.h>

#include "common.hpp"
#include "fsee/network/network_mdp.hpp"

namespace fsee::bindings {
namespace {

// Tuples become lists, at every depth.
py::object as_lists(const py::handle& value) {
  if (!py::isinstance<py::sequence>(value)) return py::reinterpret_borrow<py::object>(value);
  py::list items;
  for (const py::handle item : value) items.append(as_lists(item));
  return items;
}

// Each feature's parent links, in a dict that keeps the graph's order: nearest to the reward first.
py::typing::Dict<int, std::vector<Link>> dynamics_of(const Graph& graph) {
  py::dict dynamics;
  for (const auto& [feature, links] : graph.dynamics) {
    dynamics[py::int_(feature)] = py::cast(links, py::return_value_policy::copy);
  }
  return dynamics;
}

void bind_graph(py::module_& module) {
  py::class_<Graph>(module, "Graph")
      .def(py::init(&unlinked_graph), "features"_a)
      .def(py::init([](const std::vector<Link>& reward, const std::vector<Link>& termination,
                       const std::map<int, std::vector<Link>>& dynamics) {
             const auto links_of = [&](int feature) {
               require(dynamics.contains(feature), "a feature that matters has no dynamics");
               return dynamics.at(feature);
             };
             return ancestors_graph(reward, termination, links_of, {});
           }),
           "reward"_a, "termination"_a, "dynamics"_a)
      .def_readonly("reward", &Graph::reward)
      .def_readonly("termination", &Graph::termination)
      .def_readonly("masks", &Graph::masks)
      .def_property_readonly("dynamics", &dynamics_of);
}

void bind_network(py::module_& module) {
  using Links = std::vector<Link>;
  using Reward = std::variant<RewardSum, Conditional>;
  py::class_<ActionGroup>(module, "ActionGroup")
      .def(py::init<std::vector<int>, Links>(), "actions"_a, "parents"_a)
      .def_readonly("actions", &ActionGroup::actions)
      .def_readonly("parents", &ActionGroup::parents);
  py::class_<Conditional>(module, "Conditional")
      .def(py::init([](const std::vector<ActionGroup>& groups, const Links& untabled,
                       const std::vector<Subset>& terms) {
             return Conditional{.groups = groups,
                                .too_large = !untabled.empty(),
                                .untabled = untabled,
                                .terms = terms};
           }),
           "groups"_a, "untabled"_a, "terms"_a)
      .def_readonly("groups", &Conditional::groups)
      .def_readonly("untabled", &Conditional::untabled)
      .def_readonly("terms", &Conditional::terms)
      .def_readonly("explained", &Conditional::explained)
      .def_readonly("order", &Conditional::order)
      .def_readonly("too_large", &Conditional::too_large);
  py::class_<RewardSum>(module, "RewardSum")
      .def(py::init<std::vector<Subset>, Links, bool>(), "terms"_a, "parents"_a, "exact"_a)
      .def_readonly("terms", &RewardSum::terms)
      .def_readonly("parents", &RewardSum::parents)
      .def_readonly("exact", &RewardSum::exact);
  py::class_<Network>(module, "Network")
      .def(py::init<>())
      .def(py::init([](const RewardSum& reward, const Conditional& termination,
                       const std::map<int, Conditional>& dynamics) {
             return Network{reward, {}, true, termination, dynamics};
           }),
           "reward"_a, "termination"_a, "dynamics"_a)
      .def(py::init([](const Conditional& reward, const Conditional& termination,
                       const std::map<int, Conditional>& dynamics) {
             return Network{{}, reward, false, termination, dynamics};
           }),
           "reward"_a, "termination"_a, "dynamics"_a)
      .def_property_readonly("reward",
                             [](const Network& network) {
                               return network.reward_is_sum ? Reward(network.reward_sum)
                                                            : Reward(network.reward_table);
                             })
      .def_readonly("termination", &Network::termination)
      .def_readonly("dynamics", &Network::dynamics)
      .def("reward_parents", &Network::reward_parents)
      .def("graph", &graph_of, "also"_a = Subset{})
      .def("scratch", [](const Network& network) { return as_lists(py::cast(network.scratch())); });
}

}  // namespace

void bind_search(py::module_& module) {
  bind_graph(module);
  bind_network(module);
}

}  // namespace fsee::bindings
