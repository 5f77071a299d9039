#include "common.hpp"
#include "fsee/fuzzy/machine.hpp"

namespace fsee::bindings {

void bind_fuzzy(py::module_& module) {
  using Octets = Array<std::uint8_t>;
  py::class_<FuzzyClauses>(module, "FuzzyClauses")
      .def(py::init([](int tolerance, const Octets& base, const Octets& changes,
                       const Array<std::int16_t>& weights) {
             const auto aligned = []<class T>(std::span<const T> own) {
               return Aligned<T>(own.begin(), own.end());
             };
             FuzzyClauses made{tolerance, aligned(view(base)), aligned(view(changes)),
                               aligned(view(weights))};
             made.require_valid();
             return made;
           }),
           "tolerance"_a, "base"_a.noconvert(), "changes"_a.noconvert(), "weights"_a.noconvert())
      .def_readonly("tolerance", &FuzzyClauses::tolerance)
      .def_property_readonly(
          "base",
          [](const FuzzyClauses& own) { return Octets(std::ssize(own.base), own.base.data()); })
      .def_property_readonly("changes",
                             [](const FuzzyClauses& own) {
                               return Octets(std::ssize(own.changes), own.changes.data());
                             })
      .def_property_readonly("weights",
                             [](const FuzzyClauses& own) {
                               return Array<std::int16_t>(std::ssize(own.weights),
                                                          own.weights.data());
                             })
      .def_property_readonly("bits", &FuzzyClauses::features)
      .def_property_readonly("classes", &FuzzyClauses::classes)
      .def(
          "class_sums",
          [](const FuzzyClauses& own, const Samples& samples, int threads) {
            Array<double> sums({samples.size(), own.classes()});
            const std::span out(sums.mutable_data(), sums.size());
            without_gil([&] { own.class_sums(samples, threads, out); });
            return sums;
          },
          "samples"_a, "threads"_a);
  py::class_<FuzzySettings>(module, "FuzzySettings")
      .def(py::init(&default_fuzzy_settings), "bits"_a, "clauses"_a)
      .def_readonly("threshold", &FuzzySettings::threshold);
  py::class_<FuzzyMachine>(module, "FuzzyMachine")
      .def(py::init<size_t, size_t, const FuzzySettings&, std::uint64_t, double>(), "bits"_a,
           "classes"_a, "settings"_a, "seed"_a, "memory_budget"_a)
      .def("train_epoch", &FuzzyMachine::train_epoch, "samples"_a, "examples"_a, ReleaseGil())
      .def("clauses", &FuzzyMachine::clauses);
}

}  // namespace fsee::bindings
