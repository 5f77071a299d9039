// Binds the factored MDP, and the rules in which users write one.
#include "common.hpp"
#include "fsee/model/mdp_rules.hpp"
#include "fsee/model/sampler.hpp"

namespace fsee::bindings {
namespace {

using PlainRule = std::tuple<Subset, Array<double>, std::vector<int>>;  // parents, table, actions
using PlainRules = std::vector<PlainRule>;

MdpRule rule_of(const PlainRule& plain) {
  const auto& [scope, table, actions] = plain;
  return {{scope, listed(table)}, actions};
}

// The rules as tuples. Each array has an axis per parent, then one for `feature`'s next value.
PlainRules plain(const MdpRules& mdp, const MdpRules::Rules& rules,
                 std::optional<size_t> feature = {}) {
  PlainRules all;
  for (const auto& [table, actions] : rules) {
    const Factor& factor = table->factor;
    std::vector<int> shape = gathered(mdp.arities(), factor.scope);
    if (feature) shape.push_back(mdp.arities()[*feature]);
    all.emplace_back(factor.scope, Array<double>(shape, factor.values.data()), actions);
  }
  return all;
}

void bind_mdp_rules(py::module_& module) {
  py::class_<MdpRules>(module, "MdpRules")
      .def(py::init([](const std::vector<int>& arities, int actions,
                       const std::vector<PlainRules>& dynamics, const PlainRules& rewards,
                       const PlainRules& termination) {
             MdpRules mdp(arities, actions);
             for (size_t f = 0; f < dynamics.size(); ++f) {
               for (const auto& rule : dynamics[f])
                 mdp.set_dynamics(static_cast<int>(f), rule_of(rule));
             }
             for (const auto& rule : rewards) mdp.add_reward(rule_of(rule));
             for (const auto& rule : termination) mdp.set_termination(rule_of(rule));
             return mdp;
           }),
           "arities"_a, "actions"_a, "dynamics"_a.noconvert() = py::list(),
           "rewards"_a.noconvert() = py::list(), "termination"_a.noconvert() = py::list())
      .def(
          "set_dynamics",
          [](MdpRules& mdp, int feature, const PlainRule& rule) {
            mdp.set_dynamics(feature, rule_of(rule));
          },
          "feature"_a, "rule"_a.noconvert())
      .def(
          "add_reward", [](MdpRules& mdp, const PlainRule& rule) { mdp.add_reward(rule_of(rule)); },
          "rule"_a.noconvert())
      .def(
          "set_termination",
          [](MdpRules& mdp, const PlainRule& rule) { mdp.set_termination(rule_of(rule)); },
          "rule"_a.noconvert())
      .def("tables",
           [](const MdpRules& mdp) {
             std::vector<PlainRules> dynamics;
             for (const auto& rules : mdp.dynamics())
               dynamics.push_back(plain(mdp, rules, dynamics.size()));
             return std::tuple(dynamics, plain(mdp, mdp.rewards()), plain(mdp, mdp.termination()));
           })
      .def("first_missing", &MdpRules::first_missing)
      .def("model", &MdpRules::model);
}

}  // namespace

void bind_model(py::module_& module) {
  py::class_<FactoredMdp>(module, "FactoredMdp")
      .def_property_readonly("ends", &FactoredMdp::ends)
      .def(
          "step",
          [](const FactoredMdp& model, const Array<Code>& state, int action,
             const Array<double>& draws) {
            const SampledStep step = sample_step(model, view(state), action, view(draws));
            return std::tuple(copied(step.next_state), copied(step.reward_factors),
                              step.termination_chance);
          },
          "state"_a.noconvert(), "action"_a, "draws"_a.noconvert());
  bind_mdp_rules(module);
}

}  // namespace fsee::bindings
