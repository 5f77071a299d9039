#include "common.hpp"
#include "fsee/base/indexing.hpp"
#include "fsee/fs_ee/meteorologists.hpp"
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

}  // namespace

void bind_fs_ee(py::module_& module) {
  bind_superset_test(module);
  bind_meteorologists(module);
}

}  // namespace fsee::bindings
