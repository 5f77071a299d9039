// Binds the model of a logging policy, its fit, and the actions that it supports in given states.
#include "common.hpp"
#include "fsee/logger/situation.hpp"
#include "fsee/logger/tails.hpp"

namespace fsee::bindings {
namespace {

void bind_logger_parts(py::module_& module) {
  using Numbers = std::vector<double>;
  py::class_<Branch>(module, "Branch")
      .def(py::init<int, bool, Numbers, size_t>(), "input"_a, "labels"_a, "values"_a,
           "first_child"_a)
      .def_readonly("input", &Branch::input)
      .def_readonly("labels", &Branch::labels)
      .def_readonly("values", &Branch::values)
      .def_readonly("first_child", &Branch::first_child);
  py::class_<Fence>(module, "Fence")
      .def(py::init<Code, Code, Subset, Numbers, Numbers, double, Numbers, Numbers, bool>(),
           "first"_a, "last"_a, "inputs"_a, "weights"_a, "fills"_a, "threshold"_a, "lows"_a,
           "highs"_a, "is_clear"_a)
      .def_readonly("first", &Fence::first)
      .def_readonly("last", &Fence::last)
      .def_readonly("inputs", &Fence::inputs)
      .def_readonly("weights", &Fence::weights)
      .def_readonly("fills", &Fence::fills)
      .def_readonly("threshold", &Fence::threshold)
      .def_readonly("lows", &Fence::lows)
      .def_readonly("highs", &Fence::highs)
      .def_readonly("is_clear", &Fence::is_clear);
  py::class_<Amounts>(module, "Amounts")
      .def(py::init<Numbers, Subset, Numbers, Numbers, Numbers>(), "values"_a, "atoms"_a,
           "spread"_a, "edges"_a, "means"_a)
      .def_readonly("values", &Amounts::values)
      .def_readonly("atoms", &Amounts::atoms)
      .def_readonly("spread", &Amounts::spread)
      .def_readonly("edges", &Amounts::edges)
      .def_readonly("means", &Amounts::means);
}

void bind_situation(py::module_& module) {
  py::class_<Situation>(module, "Situation")
      .def(py::init(
               [](const Logger& logger, const std::map<int, Array<double>>& given, size_t points) {
                 const InputValues values = listed(given);
                 return without_gil([&] { return Situation(logger, values, points); });
               }),
           "logger"_a, "values"_a.noconvert(), "points"_a, py::keep_alive<1, 2>())
      .def(
          "menu",
          [](const Situation& self, const std::vector<Code>& allowed) {
            return self.menu(allowed);
          },
          "allowed"_a, ReleaseGil())
      .def(
          "imitate",
          [](const Situation& self, const std::vector<Code>& allowed) {
            return copied(without_gil([&] { return self.imitate(allowed); }));
          },
          "allowed"_a);
}

}  // namespace

void bind_logger(py::module_& module) {
  bind_logger_parts(module);
  py::class_<Logger>(module, "Logger")
      .def(py::init([](size_t actions, const FeatureMap& features, const Array<double>& weights,
                       const Amounts& amounts, const std::vector<Branch>& nodes,
                       const Array<double>& shares, const std::vector<Code>& ranges,
                       const std::vector<Fence>& fences) {
             Logger logger{actions, features,       listed(weights), amounts,
                           {nodes}, listed(shares), ranges,          fences};
             logger.validate();
             return logger;
           }),
           "actions"_a, "features"_a, "weights"_a.noconvert(), "amounts"_a, "nodes"_a,
           "shares"_a.noconvert(), "ranges"_a, "fences"_a)
      .def_readonly("actions", &Logger::actions)
      .def_readonly("features", &Logger::features)
      .def_property_readonly("weights", [](const Logger& logger) { return copied(logger.weights); })
      .def_readonly("amounts", &Logger::amounts)
      .def_property_readonly("nodes", [](const Logger& logger) { return logger.tree.nodes; })
      .def_property_readonly("shares", [](const Logger& logger) { return copied(logger.shares); })
      .def_readonly("ranges", &Logger::ranges)
      .def_readonly("fences", &Logger::fences)
      .def_property_readonly("choices", &Logger::choices)
      .def_property_readonly("parents", &Logger::parents)
      .def_property_readonly("inputs", &Logger::inputs)
      .def("with_fences", &Logger::with_fences, "more"_a)
      .def("guard", &Logger::guard);
  module.def("tail_fences", &tail_fences, "seen"_a, "inputs"_a, "share"_a, "has_habit"_a,
             ReleaseGil());
  py::class_<LoggerFit>(module, "LoggerFit")
      .def(py::init([](const Observations& seen, const Subset& parents, const Subset& candidates,
                       const Subset& fenced, bool of_amounts) {
             return without_gil(
                 [&] { return LoggerFit(seen, parents, candidates, fenced, of_amounts); });
           }),
           "seen"_a, "parents"_a, "candidates"_a, "fenced"_a, "of_amounts"_a)
      .def_readonly("logger", &LoggerFit::logger)
      .def_readonly("has_habit", &LoggerFit::has_habit);
  bind_situation(module);
}

}  // namespace fsee::bindings
