#include "common.hpp"
#include "fsee/offline/censoring.hpp"
#include "fsee/offline/lag_test.hpp"
#include "fsee/offline/log_policy.hpp"
#include "fsee/offline/narrow.hpp"
#include "fsee/offline/search_log.hpp"
#include "fsee/offline/study.hpp"
#include "fsee/offline/term_search.hpp"

namespace fsee::bindings {
namespace {

constexpr std::array<std::string_view, 7> kDoubts{
    "", "unordered", "few_episodes", "fixed_rule", "unsupported", "unstable", "unfit"};

size_t count_of(const LogPolicy& policy, const Array<Code>& states) {
  require(states.ndim() == 2 && static_cast<size_t>(states.shape(1)) == policy.width(),
          "the states need one column for each kept feature");
  return states.shape(0);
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
      .def(
          "act",
          [](const LogPolicy& policy, const Array<Code>& states) {
            const size_t count = count_of(policy, states);
            return copied(without_gil([&] { return policy.act(view(states), count); }));
          },
          "states"_a.noconvert())
      .def(
          "uncertainty",
          [](const LogPolicy& policy, const Array<Code>& states) {
            const size_t count = count_of(policy, states);
            const auto rows = without_gil([&] { return policy.uncertainty(view(states), count); });
            return Array<double>({states.shape(0), py::ssize_t{policy.actions()}}, rows.data());
          },
          "states"_a.noconvert());
}

void bind_term_search(py::module_& module) {
  py::class_<Structure>(module, "Structure")
      .def(py::init([](const Subset& state) { return Structure{state}; }), "state"_a)
      .def_readonly("state", &Structure::state);
  py::class_<FoundState>(module, "FoundState")
      .def_readonly("structure", &FoundState::structure)
      .def_readonly("graph", &FoundState::graph)
      .def_readonly("echoes", &FoundState::echoes);
  py::class_<TermSearch>(module, "TermSearch")
      .def(py::init([](const Observations& seen, int feature_lags, int action_lags, int threads) {
             return without_gil([&] {
               return std::make_unique<TermSearch>(seen, feature_lags, action_lags, threads);
             });
           }),
           "seen"_a, "feature_lags"_a, "action_lags"_a, "threads"_a, py::keep_alive<1, 2>())
      .def("state", &TermSearch::state, "max_lag"_a, "max_order"_a, ReleaseGil())
      .def("rule_parents", &TermSearch::rule_parents, ReleaseGil());
}

void bind_study(py::module_& module) {
  py::class_<Verdict>(module, "Verdict")
      .def_property_readonly("doubt",
                             [](const Verdict& v) { return kDoubts[static_cast<size_t>(v.doubt)]; })
      .def_property_readonly("gain", [](const Verdict& v) { return v.evaluation.gain; })
      .def_property_readonly(
          "possible",
          [](const Verdict& v) { return std::pair(v.evaluation.lowest, v.evaluation.highest); })
      .def_property_readonly("margin", [](const Verdict& v) { return v.evaluation.margin; })
      .def_property_readonly("unsupported",
                             [](const Verdict& v) { return v.evaluation.unsupported; })
      .def_property_readonly("steps", [](const Verdict& v) { return v.evaluation.steps; });
  py::class_<Study>(module, "Study")
      .def(py::init([](const Observations& seen, const Structure& whole, const Subset& rule_parents,
                       double discount, int threads) {
             return without_gil([&] {
               return std::make_unique<Study>(seen, whole, rule_parents, discount, threads);
             });
           }),
           "seen"_a, "whole"_a, "rule_parents"_a, "discount"_a, "threads"_a, py::keep_alive<1, 2>())
      .def_property_readonly("rule_is_fixed", &Study::rule_is_fixed)
      .def("plan", &Study::plan, "structure"_a, "inputs"_a, ReleaseGil())
      .def("plan_and_judge", &Study::plan_and_judge, "structure"_a, "inputs"_a, ReleaseGil())
      .def("judge", &Study::judge, "log"_a, "network"_a, "seed"_a, ReleaseGil());
}

}  // namespace

void bind_offline(py::module_& module) {
  module.def("search_log", &search_log, "log"_a, "work"_a, "max_order"_a, "seed"_a, "threads"_a,
             ReleaseGil());
  module.def("narrowed", &narrowed, "log"_a, "network"_a, ReleaseGil());
  module.def("refuting_lags", &refuting_lags, "log"_a, "network"_a, "seen"_a, "feature_lags"_a,
             "action_lags"_a, "threads"_a, ReleaseGil());
  module.def("cuts_end_task", &cuts_end_task, "seen"_a, "threads"_a, ReleaseGil());
  bind_log_policy(module);
  bind_term_search(module);
  bind_study(module);
}

}  // namespace fsee::bindings
