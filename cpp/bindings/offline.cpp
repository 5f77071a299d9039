// Binds offline learning from a log: feature search, diagnostics, policies and their evaluation.
#include "common.hpp"
#include "fsee/offline/episode_tests.hpp"
#include "fsee/offline/lag_test.hpp"
#include "fsee/offline/numbering.hpp"
#include "fsee/offline/off_policy_evaluation.hpp"
#include "fsee/offline/policy_sketch.hpp"
#include "fsee/offline/propensities.hpp"
#include "fsee/offline/search_log.hpp"
#include "fsee/offline/term_search.hpp"
#include "fsee/offline/trend_test.hpp"

namespace fsee::bindings {
namespace {

constexpr std::array<std::string_view, 10> kDoubts{
    "",          "unordered", "few_episodes", "fixed_rule",   "fixed_by_time", "unsupported",
    "uncovered", "unstable",  "unfit",        "lasting_cause"};
constexpr std::array<std::string_view, 3> kNumberings{"", "amounts", "labels"};

std::vector<ValueFunction> stages_of(const Array<double>& q,
                                     const std::vector<double>& unknown_values) {
  require(!unknown_values.empty() && q.size() % unknown_values.size() == 0,
          "the plan is malformed");
  std::vector<ValueFunction> stages;
  const size_t pairs = q.size() / unknown_values.size();
  for (const double unknown_value : unknown_values) {
    const auto stage = view(q).subspan(stages.size() * pairs, pairs);
    stages.push_back({.q = {stage.begin(), stage.end()}, .unknown_value = unknown_value});
  }
  return stages;
}

void bind_log_policy(py::module_& module) {
  py::class_<LogPolicy>(module, "LogPolicy")
      .def(py::init([](const Log& log, const Network& network, double discount, std::uint64_t seed,
                       size_t horizon, const Array<double>& q,
                       const std::vector<double>& unknown_values) {
             std::vector<ValueFunction> stages = stages_of(q, unknown_values);
             return without_gil([&] {
               return std::make_unique<LogPolicy>(
                   log, network, PlanSettings{discount, seed, horizon}, std::move(stages));
             });
           }),
           "log"_a, "network"_a, "discount"_a, "seed"_a, "horizon"_a, "q"_a.noconvert(),
           "unknown_values"_a, py::keep_alive<1, 2>())
      .def_property_readonly("exact", &LogPolicy::exact)
      .def_property_readonly("horizon", &LogPolicy::horizon)
      .def_property_readonly("q",
                             [](const LogPolicy& policy) {
                               std::vector<double> q;
                               for (const ValueFunction& stage : policy.stages())
                                 q.insert(q.end(), stage.q.begin(), stage.q.end());
                               return copied(q);
                             })
      .def_property_readonly("unknown_values",
                             [](const LogPolicy& policy) {
                               std::vector<double> values(policy.stages().size());
                               std::ranges::transform(policy.stages(), values.begin(),
                                                      &ValueFunction::unknown_value);
                               return values;
                             })
      .def(
          "act",
          [](const LogPolicy& policy, const Array<Code>& states, const Array<Row>& times,
             const Menu& menu) {
            return copied(without_gil([&] { return policy.act(view(states), view(times), menu); }));
          },
          "states"_a.noconvert(), "times"_a.noconvert(), "menu"_a)
      .def(
          "uncertainty",
          [](const LogPolicy& policy, const Array<Code>& states) {
            const size_t count = states.shape(0);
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
  py::class_<RuleParents>(module, "RuleParents")
      .def_readonly("all", &RuleParents::all)
      .def_readonly("strong", &RuleParents::strong);
  py::class_<TermSearch>(module, "TermSearch")
      .def(py::init([](const Observations& seen, int feature_lags, int action_lags,
                       const Subset& clocks, int threads) {
             return without_gil([&] {
               return std::make_unique<TermSearch>(seen, feature_lags, action_lags, clocks,
                                                   threads);
             });
           }),
           "seen"_a, "feature_lags"_a, "action_lags"_a, "clocks"_a, "threads"_a,
           py::keep_alive<1, 2>())
      .def("state", &TermSearch::state, "max_lag"_a, "max_order"_a, ReleaseGil())
      .def("rule_parents", &TermSearch::rule_parents, "max_lag"_a, ReleaseGil());
}

void bind_log_tests(py::module_& module) {
  py::class_<Sorting>(module, "Sorting")
      .def(py::init(
               [](const Observations& seen) { return without_gil([&] { return Sorting(seen); }); }),
           "seen"_a)
      .def_readonly("by_action", &Sorting::by_action)
      .def_readonly("by_reward", &Sorting::by_reward)
      .def_readonly("features", &Sorting::features)
      .def_readonly("clocks", &Sorting::clocks);
  py::class_<LastingCause>(module, "LastingCause")
      .def_readonly("sways_dynamics", &LastingCause::sways_dynamics);
  module.def("find_lasting_cause", &find_lasting_cause, "seen"_a, "state"_a, "read"_a, "clocks"_a,
             ReleaseGil());
  module.def("remove_episode_effects", &remove_episode_effects, "seen"_a, "inputs"_a, ReleaseGil());
  py::class_<Imbalance>(module, "Imbalance")
      .def_readonly("action", &Imbalance::action)
      .def_readonly("inverses", &Imbalance::inverses)
      .def_readonly("steps", &Imbalance::steps);
  module.def("imbalance_of", &imbalance_of, "steps"_a, ReleaseGil());
  py::class_<PropensityParents>(module, "PropensityParents")
      .def_readonly("features", &PropensityParents::features)
      .def_readonly("determine", &PropensityParents::determine);
  module.def("parents_of_propensities", &parents_of_propensities, "seen"_a, "threads"_a,
             ReleaseGil());
  module.def("features_after_the_action", &features_after_the_action, "seen"_a, ReleaseGil());
  module.def("cuts_end_task", &cuts_end_task, "seen"_a, "threads"_a, ReleaseGil());
  module.def("action_sways_next", &action_sways_next, "seen"_a, "features"_a, "sorted"_a,
             "clocks"_a, "threads"_a, ReleaseGil());
  module.def(
      "numbering_of_feature",
      [](const Observations& seen, int feature) {
        return kNumberings[static_cast<size_t>(numbering_of_feature(seen, feature))];
      },
      "seen"_a, "feature"_a, ReleaseGil());
  module.def(
      "numbering_of_action",
      [](const Observations& seen) {
        return kNumberings[static_cast<size_t>(numbering_of_action(seen))];
      },
      "seen"_a, ReleaseGil());
}

void bind_verdict(py::module_& module) {
  py::class_<Verdict>(module, "Verdict")
      .def_property_readonly("doubt",
                             [](const Verdict& v) { return kDoubts[static_cast<size_t>(v.doubt)]; })
      .def_property_readonly("novel_share", [](const Verdict& v) { return v.novelty.share; })
      .def_property_readonly("novel_loss", [](const Verdict& v) { return v.novelty.loss; })
      .def_readonly("uncovered", &Verdict::uncovered)
      .def_property_readonly("is_promising", &Verdict::is_promising)
      .def_property_readonly("gain", [](const Verdict& v) { return v.evaluation.gain; })
      .def_property_readonly(
          "possible",
          [](const Verdict& v) { return std::pair(v.evaluation.lowest, v.evaluation.highest); })
      .def_property_readonly("margin", [](const Verdict& v) { return v.evaluation.margin; })
      .def_property_readonly("unsupported",
                             [](const Verdict& v) { return v.evaluation.unsupported; })
      .def_property_readonly("steps", [](const Verdict& v) { return v.evaluation.steps; });
  py::class_<ConstantAction>(module, "ConstantAction")
      .def_readonly("action", &ConstantAction::action)
      .def_readonly("verdict", &ConstantAction::verdict)
      .def_readonly("lead", &ConstantAction::lead)
      .def_readonly("lead_margin", &ConstantAction::lead_margin);
  py::class_<Drift>(module, "Drift")
      .def_readonly("in_actions", &Drift::in_actions)
      .def_readonly("in_rewards", &Drift::in_rewards);
}

void bind_off_policy_evaluation(py::module_& module) {
  py::class_<PolicySketch>(module, "PolicySketch")
      .def(py::init(
               [](const Observations& seen, const Subset& candidates, const Array<int>& actions) {
                 return without_gil([&] { return PolicySketch(seen, candidates, view(actions)); });
               }),
           "seen"_a, "candidates"_a, "actions"_a.noconvert())
      .def_property_readonly("inputs",
                             [](const PolicySketch& sketch) { return sketch.tree.inputs(); });
  py::class_<OffPolicyEvaluation>(module, "OffPolicyEvaluation")
      .def(py::init([](const Observations& seen, const LoggerFit& logger, const Structure& whole,
                       const Subset& other_inputs, const std::optional<PolicySketch>& sketch,
                       const Subset& clocks, const std::optional<LastingCause>& lasting,
                       double discount, int threads) {
             return without_gil([&] {
               return std::make_unique<OffPolicyEvaluation>(
                   seen, logger,
                   OffPolicySettings{whole, other_inputs, sketch ? sketch->tree : ChoiceTree(),
                                     clocks, lasting.value_or(LastingCause()), discount, threads});
             });
           }),
           "seen"_a, "logger"_a, "whole"_a, "other_inputs"_a, "sketch"_a, "clocks"_a, "lasting"_a,
           "discount"_a, "threads"_a, py::keep_alive<1, 2>(), py::keep_alive<1, 3>())
      .def_readonly_static("UNKNOWN", &OffPolicyEvaluation::kUnknown)
      .def_readonly_static("BEYOND", &OffPolicyEvaluation::kBeyond)
      .def_property_readonly("drift", &OffPolicyEvaluation::drift, py::return_value_policy::copy)
      .def("plan_fitted", &OffPolicyEvaluation::plan_fitted, "structure"_a, "inputs"_a,
           "remembers"_a, "tails"_a, ReleaseGil())
      .def("plan_on_tables", &OffPolicyEvaluation::plan_on_tables, "log"_a, "network"_a,
           "remembers"_a, "tails"_a, "seed"_a, ReleaseGil())
      .def(
          "judge",
          [](OffPolicyEvaluation& evaluation, const Observations& seen, const Array<int>& actions,
             const PolicySketch& sketch) {
            return without_gil([&] { return evaluation.judge(view(actions), sketch.at(seen)); });
          },
          "seen"_a, "actions"_a.noconvert(), "sketch"_a)
      .def("best_constant", &OffPolicyEvaluation::best_constant, "policy"_a, ReleaseGil());
}

}  // namespace

void bind_offline(py::module_& module) {
  module.def("search_log", &search_log, "log"_a, "work"_a, "max_order"_a, "seed"_a, "threads"_a,
             ReleaseGil());
  module.def("narrowed", &narrowed, "log"_a, "network"_a, "cuts"_a, ReleaseGil());
  module.def("refuting_lags", &refuting_lags, "log"_a, "network"_a, "seen"_a, "feature_lags"_a,
             "action_lags"_a, "threads"_a, ReleaseGil());
  module.def("trending_features", &trending_features, "seen"_a, "state"_a, "parents"_a,
             ReleaseGil());
  module.def("plans_exactly", &plans_exactly, "log"_a, "network"_a, ReleaseGil());
  module.attr("MOST_INDICATORS") = fitted::kMostIndicators;
  module.attr("MOST_REPLAYED") = kMostDimensions;
  bind_log_tests(module);
  bind_verdict(module);
  bind_log_policy(module);
  bind_term_search(module);
  bind_off_policy_evaluation(module);
}

}  // namespace fsee::bindings
