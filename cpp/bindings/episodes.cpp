// Bindings that link a table's rows into episodes, and sample those episodes.
#include "fsee/data/episodes.hpp"

#include "common.hpp"
#include "fsee/count/significance.hpp"
#include "fsee/data/observations.hpp"
#include "fsee/terms/response.hpp"

namespace fsee::bindings {
namespace {

void bind_trajectories(py::module_& module) {
  py::class_<Trajectories>(module, "Trajectories")
      .def(py::init([](const Array<std::int64_t>& following, const Array<Code>& actions,
                       const Array<Code>& endings, const Array<double>& rewards,
                       const Array<double>& propensities, int choices,
                       const Array<std::int64_t>& places, const Array<double>& times,
                       size_t most_steps, std::uint64_t seed) {
             const LoggedSteps log{view(following),    view(actions), view(endings), view(rewards),
                                   view(propensities), choices,       view(places),  view(times)};
             return without_gil([&] { return Trajectories(log, most_steps, seed); });
           }),
           "following"_a.noconvert(), "actions"_a.noconvert(), "endings"_a.noconvert(),
           "rewards"_a.noconvert(), "propensities"_a.noconvert(), "choices"_a,
           "places"_a.noconvert(), "times"_a.noconvert(), "most_steps"_a, "seed"_a)
      .def_property_readonly("steps", &Trajectories::steps)
      .def_property_readonly("episodes", &Trajectories::episodes)
      .def_property_readonly("source",
                             [](const Trajectories& steps) { return copied(steps.source); })
      .def_property_readonly("time", [](const Trajectories& steps) { return copied(steps.time); })
      .def_readonly("ordered", &Trajectories::ordered)
      .def_property_readonly("dated", &Trajectories::dated)
      .def_readonly("last_pays_apart", &Trajectories::last_pays_apart)
      .def_property_readonly("longest",
                             [](const Trajectories& steps) { return steps.uncut.size(); })
      .def_readonly("horizon", &Trajectories::horizon)
      .def_readonly("piece", &Trajectories::piece)
      .def_property_readonly("early_cuts",
                             [](const Trajectories& steps) { return copied(steps.early_cuts); })
      .def_readonly("logged_return", &Trajectories::logged_return)
      .def_readonly("logged_episodes", &Trajectories::logged_episodes);
  py::class_<Observed>(module, "Observed")
      .def(py::init([](const Array<double>& values, bool labels) {
             return Observed{listed(values), labels};
           }),
           "values"_a.noconvert(), "labels"_a)
      .def_property_readonly("values",
                             [](const Observed& column) { return copied(column.values); });
  py::class_<Observations>(module, "Observations")
      .def(py::init<Trajectories, int, std::vector<Observed>>(), "trajectories"_a, "features"_a,
           "action_parts"_a)
      .def_property_readonly("trajectories", &Observations::trajectories)
      .def_property_readonly("action_parts", &Observations::action_parts)
      .def("add", &Observations::add, "feature"_a, "column"_a)
      .def("read", &Observations::read, "input"_a);
}

}  // namespace

void bind_episodes(py::module_& module) {
  bind_trajectories(module);
  module.def(
      "least_log_p",
      [](const Table& table, const Array<Code>& y) {
        const Partition whole(outcome_of(table, y), rows_up_to(table.rows()));
        double least = 0;
        for (int feature = 0; feature < static_cast<int>(table.features()); ++feature)
          least = std::min(least, significance(table, whole, {feature}).log_p);
        return least;
      },
      "table"_a, "y"_a.noconvert());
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
