// Binds FS-EE's parts: the superset test, adaptive k-meteorologists, exploration targets and R-max.
#include "common.hpp"
#include "fsee/base/indexing.hpp"
#include "fsee/fs_ee/constants.hpp"
#include "fsee/fs_ee/rmax_learner.hpp"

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
        const auto sets = subsets_of(all, k);
        const auto verdicts = without_gil(
            [&] { return superset_test(table, Partition(outcome), sets, all, settings); });
        py::list surviving;
        py::dict refuted;
        for (size_t i = 0; i < sets.size(); ++i) {
          if (const auto& superset = verdicts[i]) {
            refuted[as_tuple(sets[i])] = as_tuple(superset->features());
          } else {
            surviving.append(as_tuple(sets[i]));
          }
        }
        return std::tuple(surviving, refuted);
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
                                                  total_cells(all, k, arities), outcomes, m),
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
                               copied(state.disputes.error_gaps), copied(state.disputes.counts),
                               copied(state.disputes.forecasts));
           })
      .def(
          "restore",
          [](Meteorologists& learner, const Array<Row>& counts, const Array<double>& sums,
             const Array<int>& live, const Array<float>& error_gaps, const Array<Row>& disputes,
             const Array<double>& forecasts) {
            learner.restore({listed(counts),
                             listed(sums),
                             listed(live),
                             {listed(disputes), listed(error_gaps), listed(forecasts)}});
          },
          "counts"_a.noconvert(), "sums"_a.noconvert(), "live"_a.noconvert(),
          "error_gaps"_a.noconvert(), "disputes"_a.noconvert(), "forecasts"_a.noconvert())
      .def("candidates", [](const Meteorologists& learner) {
        return gathered(learner.candidates(), learner.live());
      });
}

void bind_learn_and_select(py::module_& module) {
  py::class_<ExplorationTarget>(module, "ExplorationTarget")
      .def_readonly("features", &ExplorationTarget::features)
      .def_readonly("values", &ExplorationTarget::values)
      .def_readonly("action", &ExplorationTarget::action);
  py::class_<Coverage>(module, "Coverage")
      .def(py::init([](const Log& log, const Subset& features, size_t size, Row m) {
             return Coverage(log, features, size, m, fs_ee::kMemoryBudget);
           }),
           "log"_a, "features"_a, "size"_a, "m"_a, py::keep_alive<1, 2>())
      .def("catch_up", &Coverage::catch_up)
      .def("first_open", &Coverage::first_open)
      .def("give_up", &Coverage::give_up, "target"_a)
      .def("shrink_to", &Coverage::shrink_to, "features"_a);
}

// A saved plan: its goal, the step it was made at, its features, and Q with a row for each action.
using PlainPlan = std::tuple<std::vector<std::int64_t>, size_t, Subset, Array<double>>;
using Checkpoint = std::map<std::string, std::map<bool, PlainPlan>>;

Checkpoint checkpoint_of(const RMaxLearner& learner) {
  std::map<bool, PlainPlan> plans;
  for (const auto& [explore, plan] : learner.plans()) {
    const size_t actions = learner.log().actions();
    const Array<double> q({plan.q.empty() ? 0 : actions, plan.q.size() / actions}, plan.q.data());
    plans[explore] = {plan.goal, plan.made_at, plan.features, q};
  }
  return {{"plans", plans}};
}

void restore_learner(RMaxLearner& learner, std::string refusal,
                     const std::optional<Checkpoint>& saved) {
  RMaxLearner::Plans plans;
  if (saved && !saved->empty()) {
    require(saved->contains("plans"), "the checkpoint lacks a field");
    for (const auto& [explore, plan] : saved->at("plans")) {
      const auto& [goal, made_at, features, q] = plan;
      require(q.ndim() == 2 && q.shape(0) == (q.size() == 0 ? 0 : learner.log().actions()),
              "A plan does not fit the agent.");
      plans[explore] = {goal, made_at, features, listed(q)};
    }
  }
  learner.restore(std::move(refusal), std::move(plans));
}

void bind_rmax(py::module_& module) {
  py::class_<Refutation>(module, "Refutation")
      .def_readonly("parents", &Refutation::parents)
      .def_readonly("superset", &Refutation::superset);
  py::class_<RMaxLearner>(module, "RMaxLearner")
      .def(py::init<const Log&, Row, double, double, double, double>(), "log"_a, "m"_a, "epsilon"_a,
           "r_max"_a, "discount"_a, "alpha"_a, py::keep_alive<1, 2>())
      .def("catch_up", &RMaxLearner::catch_up)
      .def("add_dbn", &RMaxLearner::add_dbn, "k"_a)
      .def("use_all_sets", &RMaxLearner::use_all_sets, "k"_a)
      .def("use_parents", &RMaxLearner::use_parents, "parents"_a)
      .def("use_shown_parents", &RMaxLearner::use_shown_parents, ReleaseGil())
      .def("superset_test", &RMaxLearner::superset_test, "features"_a, "settings"_a)
      .def("refutation", &RMaxLearner::refutation, "feature"_a, ReleaseGil())
      .def("survivors", &RMaxLearner::survivors, "features"_a, "explored"_a, ReleaseGil())
      .def("worth_exploring", &RMaxLearner::worth_exploring, ReleaseGil())
      .def("graph", &RMaxLearner::graph, "within"_a, "also"_a, ReleaseGil())
      .def("aim", &RMaxLearner::aim, "features"_a, "target"_a, ReleaseGil())
      .def("action_values", &RMaxLearner::action_values, "state"_a.noconvert(), "explore"_a,
           "trust_refuted"_a, ReleaseGil())
      .def("partial_plan", &RMaxLearner::partial_plan, ReleaseGil())
      .def_property_readonly("outputs",
                             [](const RMaxLearner& learner) { return outputs_of(learner.log()); })
      .def_property_readonly("dbns", &RMaxLearner::dbns)
      .def_property_readonly("refusal", &RMaxLearner::refusal)
      .def("findings",
           [](const RMaxLearner& learner) { return py::dict("refusal"_a = learner.refusal()); })
      .def("checkpoint", &checkpoint_of)
      .def("restore", &restore_learner, "refusal"_a, "checkpoint"_a.noconvert());
}

}  // namespace

void bind_fs_ee(py::module_& module) {
  bind_superset_test(module);
  bind_meteorologists(module);
  bind_learn_and_select(module);
  bind_rmax(module);
}

}  // namespace fsee::bindings
