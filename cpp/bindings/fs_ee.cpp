#include "common.hpp"
#include "fsee/base/indexing.hpp"
#include "fsee/fs_ee/meteorologists.hpp"
#include "fsee/fs_ee/rmax.hpp"
#include "fsee/fs_ee/superset_test.hpp"

namespace fsee::bindings {
namespace {

void bind_superset_test(py::module_& module) {
  py::class_<SupersetSettings>(module, "SupersetSettings")
      .def(py::init<double, Row, double, int>(), "alpha"_a, "literal_rows"_a, "epsilon"_a,
           "threads"_a);

  module.def(
      "superset_test",
      [](const Table& table, const Array<Code>& y, size_t k, const SupersetSettings& settings) {
        const Outcome outcome = outcome_of(table, y);
        const Subset all = first_features(table.features());
        return without_gil([&] {
          return superset_test(table, Partition(outcome), subsets_of(all, k), all, settings);
        });
      },
      "table"_a, "y"_a.noconvert(), "k"_a, "settings"_a);
}

void bind_meteorologists(py::module_& module) {
  py::class_<Meteorologists>(module, "Meteorologists")
      .def(py::init([](const std::vector<int>& arities, size_t outcomes, size_t k, Row m,
                       double epsilon, double memory_budget) {
             require_arities(arities);
             require(k <= arities.size(), "k is more than the number of features");
             const Subset all = first_features(arities.size());
             require_memory(Meteorologists::bytes(choose(all.size(), k),
                                                  total_cells(all, k, arities), outcomes),
                            memory_budget, "the meteorologists' tables");
             return Meteorologists(arities, subsets_of(all, k), outcomes, m, epsilon);
           }),
           "arities"_a, "outcomes"_a, "k"_a, "m"_a, "epsilon"_a, "memory_budget"_a)
      .def(
          "update",
          [](Meteorologists& learner, const Array<Code>& state, size_t outcome) {
            require_state(view(state), learner.arities());
            std::vector<double> one_hot(learner.width());
            one_hot.at(outcome) = 1;
            learner.update(view(state), one_hot);
          },
          "state"_a.noconvert(), "outcome"_a)
      .def(
          "predict",
          [](const Meteorologists& learner,
             const Array<Code>& state) -> std::optional<Array<double>> {
            require_state(view(state), learner.arities());
            std::vector<double> midpoint(learner.width());
            if (!learner.predict(view(state), learner.live(), midpoint)) return std::nullopt;
            return copied(midpoint);
          },
          "state"_a.noconvert())
      .def("state",
           [](const Meteorologists& learner) {
             const auto state = learner.state();
             return std::tuple(copied(state.counts), copied(state.sums), copied(state.live),
                               copied(state.error_gaps), copied(state.disputes));
           })
      .def(
          "restore",
          [](Meteorologists& learner, const Array<Row>& counts, const Array<double>& sums,
             const Array<int>& live, const Array<float>& error_gaps, const Array<Row>& disputes) {
            learner.restore(
                {listed(counts), listed(sums), listed(live), listed(error_gaps), listed(disputes)});
          },
          "counts"_a.noconvert(), "sums"_a.noconvert(), "live"_a.noconvert(),
          "error_gaps"_a.noconvert(), "disputes"_a.noconvert())
      .def("candidates", [](const Meteorologists& learner) {
        std::vector<Subset> live;
        for (const int c : learner.live()) live.push_back(learner.candidates()[c]);
        return live;
      });
}

void bind_learn_and_select(py::module_& module) {
  py::class_<ExplorationTarget>(module, "ExplorationTarget")
      .def_readonly("features", &ExplorationTarget::features)
      .def_readonly("values", &ExplorationTarget::values)
      .def_readonly("action", &ExplorationTarget::action)
      .def_readonly("number", &ExplorationTarget::number);
  py::class_<Coverage>(module, "Coverage")
      .def(py::init<const Log&, const Subset&, size_t, Row, double>(), "log"_a, "features"_a,
           "size"_a, "m"_a, "memory_budget"_a, py::keep_alive<1, 2>())
      .def("catch_up", &Coverage::catch_up)
      .def("first_open", &Coverage::first_open)
      .def("give_up", &Coverage::give_up, "target"_a)
      .def("shrink_to", &Coverage::shrink_to, "features"_a);
}

void bind_dbn_learner(py::module_& module) {
  py::class_<DbnSettings>(module, "DbnSettings")
      .def(py::init<Row, double, double, double>(), "m"_a, "epsilon"_a, "reward_scale"_a,
           "memory_budget"_a);
  py::class_<Refutation>(module, "Refutation")
      .def_readonly("action", &Refutation::action)
      .def_readonly("parents", &Refutation::parents)
      .def_readonly("superset", &Refutation::superset);
  py::class_<DbnLearner>(module, "DbnLearner")
      .def(py::init<const Log&, size_t, const DbnSettings&>(), "log"_a, "k"_a, "settings"_a,
           py::keep_alive<1, 2>())
      .def(py::init<const Log&, const std::vector<Subset>&, const DbnSettings&>(), "log"_a,
           "parents"_a, "settings"_a, py::keep_alive<1, 2>())
      .def("catch_up", &DbnLearner::catch_up)
      .def("superset_test", &DbnLearner::superset_test, "features"_a, "settings"_a, ReleaseGil())
      .def("learnable", &DbnLearner::learnable, "output"_a, "features"_a)
      .def("refutation", &DbnLearner::refutation, "output"_a, py::return_value_policy::copy)
      .def("parents", &DbnLearner::parents, "output"_a, "features"_a, "alpha"_a, ReleaseGil())
      .def("graph", &DbnLearner::graph, "within"_a, "also"_a, "alpha"_a, ReleaseGil());
}

void bind_rmax(py::module_& module) {
  py::class_<RMaxSettings>(module, "RMaxSettings")
      .def(py::init<double, double, double, bool, bool, double>(), "r_max"_a, "unknown_reward"_a,
           "discount"_a, "trust_refuted"_a, "guess"_a, "memory_budget"_a);
  module.def(
      "plan_optimistically",
      [](const std::vector<const DbnLearner*>& learners, const Subset& features,
         const std::optional<ExplorationTarget>& target, const RMaxSettings& settings,
         const Array<double>& warm) {
        return without_gil(
            [&] { return plan_optimistically(learners, features, target, settings, view(warm)); });
      },
      "learners"_a, "features"_a, "target"_a, "settings"_a, "warm"_a.noconvert());
}

}  // namespace

void bind_fs_ee(py::module_& module) {
  bind_superset_test(module);
  bind_meteorologists(module);
  bind_learn_and_select(module);
  bind_dbn_learner(module);
  bind_rmax(module);
}

}  // namespace fsee::bindings
