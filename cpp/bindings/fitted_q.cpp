// Binds a fitted-Q policy, its feature map, and the summary of a policy as a decision tree.
#include "common.hpp"
#include "fsee/fitted_q/policy.hpp"
#include "fsee/fitted_q/summary_tree.hpp"

namespace fsee::bindings {
namespace {

using Doubles = std::vector<double>;

void bind_features(py::module_& module) {
  py::class_<Spline>(module, "Spline")
      .def(py::init<bool, Doubles, double, size_t, Doubles>(), "labels"_a, "knots"_a, "fill"_a,
           "lines"_a, "weights"_a)
      .def_readonly("labels", &Spline::labels)
      .def_readonly("knots", &Spline::knots)
      .def_readonly("fill", &Spline::fill)
      .def_readonly("lines", &Spline::lines)
      .def_readonly("weights", &Spline::weights);
  py::class_<Linear>(module, "Linear")
      .def(py::init([](const std::vector<Product>& products, const Array<double>& weights) {
             return Linear{products, listed(weights)};
           }),
           "products"_a, "weights"_a.noconvert())
      .def_readonly("products", &Linear::products)
      .def_property_readonly("weights", [](const Linear& sums) { return copied(sums.weights); });
  py::class_<FeatureMap>(module, "FeatureMap")
      .def(py::init<std::map<int, Spline>, std::vector<Linear>, Linear, Subset, Linear>(),
           "splines"_a, "forecasts"_a, "rule"_a, "chances"_a, "features"_a)
      .def_readonly("splines", &FeatureMap::splines)
      .def_readonly("forecasts", &FeatureMap::forecasts)
      .def_readonly("rule", &FeatureMap::rule)
      .def_readonly("chances", &FeatureMap::chances)
      .def_readonly("features", &FeatureMap::features);
}

void bind_fitted_policy(py::module_& module) {
  py::class_<Menu>(module, "Menu").def_property_readonly("actions", [](const Menu& menu) {
    return Array<Code>({menu.points(), menu.choices}, menu.actions.data());
  });
  py::class_<FittedPolicy>(module, "FittedPolicy")
      .def(py::init([](const FeatureMap& features, size_t actions, size_t horizon,
                       const Array<double>& coefficients, const Doubles& penalties,
                       const Array<double>& roots) {
             FittedPolicy policy{features,  actions,      horizon, listed(coefficients),
                                 penalties, listed(roots)};
             policy.validate();
             return policy;
           }),
           "features"_a, "actions"_a, "horizon"_a, "coefficients"_a.noconvert(), "penalties"_a,
           "roots"_a.noconvert())
      .def_readonly("features", &FittedPolicy::features)
      .def_readonly("actions", &FittedPolicy::actions)
      .def_readonly("horizon", &FittedPolicy::horizon)
      .def_property_readonly("coefficients",
                             [](const FittedPolicy& policy) { return copied(policy.coefficients); })
      .def_readonly("penalties", &FittedPolicy::penalties)
      .def_property_readonly("roots", [](const FittedPolicy& self) { return copied(self.roots); })
      .def_property_readonly("inputs",
                             [](const FittedPolicy& policy) { return policy.features.inputs(); })
      .def(
          "act",
          [](const FittedPolicy& policy, const std::map<int, Array<double>>& given,
             const Array<Row>& times, const Menu& menu) {
            const InputValues values = listed(given);
            return copied(without_gil([&] { return policy.act(values, view(times), menu); }));
          },
          "values"_a.noconvert(), "times"_a.noconvert(), "menu"_a);
}

}  // namespace

void bind_fitted_q(py::module_& module) {
  bind_features(module);
  bind_fitted_policy(module);
  py::class_<Split>(module, "Split")
      .def_readonly("column", &Split::column)
      .def_readonly("value", &Split::value)
      .def_readonly("above", &Split::above)
      .def_readonly("holds", &Split::holds);
  py::class_<Leaf>(module, "Leaf")
      .def_readonly("splits", &Leaf::splits)
      .def_readonly("action", &Leaf::action)
      .def_readonly("rows", &Leaf::rows)
      .def_readonly("agreeing", &Leaf::agreeing);
  module.def(
      "summarise",
      [](const std::vector<Observed>& columns, const Array<Code>& actions, size_t most_leaves) {
        return without_gil([&] { return summarise(columns, view(actions), most_leaves); });
      },
      "columns"_a, "actions"_a.noconvert(), "most_leaves"_a);
}

}  // namespace fsee::bindings
