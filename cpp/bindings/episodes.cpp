#include "fsee/data/episodes.hpp"

#include "common.hpp"
#include "fsee/data/observations.hpp"

namespace fsee::bindings {
namespace {

void bind_trajectories(py::module_& module) {
  py::class_<Trajectories>(module, "Trajectories")
      .def(py::init([](const Array<std::int64_t>& following, const Array<Code>& actions,
                       const Array<Code>& endings, const Array<double>& rewards,
                       const Array<double>& propensities, int choices, size_t most_steps,
                       std::uint64_t seed) {
             const LoggedSteps log{view(following), view(actions),      view(endings),
                                   view(rewards),   view(propensities), choices};
             return without_gil([&] { return Trajectories(log, most_steps, seed); });
           }),
           "following"_a.noconvert(), "actions"_a.noconvert(), "endings"_a.noconvert(),
           "rewards"_a.noconvert(), "propensities"_a.noconvert(), "choices"_a, "most_steps"_a,
           "seed"_a)
      .def_property_readonly("steps", &Trajectories::steps)
      .def_property_readonly("episodes", &Trajectories::episodes)
      .def_property_readonly("source", [](const Trajectories& own) { return copied(own.source); })
      .def_property_readonly("time", [](const Trajectories& own) { return copied(own.time); })
      .def_readonly("ordered", &Trajectories::ordered)
      .def_readonly("horizon", &Trajectories::horizon)
      .def_readonly("piece", &Trajectories::piece)
      .def_property_readonly("early_cuts",
                             [](const Trajectories& own) { return copied(own.early_cuts); })
      .def_readonly("logged_return", &Trajectories::logged_return)
      .def_readonly("logged_episodes", &Trajectories::logged_episodes);
  py::class_<Observed>(module, "Observed")
      .def(py::init([](const Array<double>& values, bool labels) {
             return Observed{listed(values), labels};
           }),
           "values"_a.noconvert(), "labels"_a)
      .def_property_readonly("values", [](const Observed& own) { return copied(own.values); });
  py::class_<Observations>(module, "Observations")
      .def(py::init<Trajectories, int, std::vector<Observed>>(), "trajectories"_a, "features"_a,
           "action_parts"_a)
      .def_property_readonly("trajectories", &Observations::trajectories)
      .def("add", &Observations::add, "feature"_a, "column"_a)
      .def("read", &Observations::read, "input"_a);
}

}  // namespace

void bind_episodes(py::module_& module) {
  bind_trajectories(module);
  using Keys = const Array<std::int64_t>&;
  using Flags = const Array<bool>&;
  module.def(
      "link_rows",
      [](Keys episodes, Keys times, Flags acted, Flags terminated, Flags truncated,
         const Array<double>& rewards, std::optional<bool> autoreset) {
        const StepRows rows{view(episodes),   view(times),     view(acted),
                            view(terminated), view(truncated), view(rewards)};
        const LinkedRows linked = without_gil([&] { return link_rows(rows, autoreset); });
        return std::tuple(copied(linked.steps), copied(linked.following), copied(linked.endings),
                          linked.may_be_resets);
      },
      "episodes"_a.noconvert(), "times"_a.noconvert(), "acted"_a.noconvert(),
      "terminated"_a.noconvert(), "truncated"_a.noconvert(), "rewards"_a.noconvert(),
      "autoreset"_a);
}

}  // namespace fsee::bindings
