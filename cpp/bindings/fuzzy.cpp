// Binds the fuzzy Tsetlin machine and its trained clauses.
#include "common.hpp"
#include "fsee/fuzzy/machine.hpp"

namespace fsee::bindings {

void bind_fuzzy(py::module_& module) {
  using Octets = Array<std::uint8_t>;
  py::class_<FuzzyClauses>(module, "FuzzyClauses")
      .def(py::init([](int tolerance, const Octets& base, const Octets& changes,
                       const Array<std::int16_t>& weights) {
             const auto aligned = []<class T>(std::span<const T> values) {
               return Aligned<T>(values.begin(), values.end());
             };
             FuzzyClauses made{tolerance, aligned(view(base)), aligned(view(changes)),
                               aligned(view(weights))};
             made.require_valid();
             return made;
           }),
           "tolerance"_a, "base"_a.noconvert(), "changes"_a.noconvert(), "weights"_a.noconvert())
      .def_readonly("tolerance", &FuzzyClauses::tolerance)
      .def_property_readonly("base", [](const FuzzyClauses& self) { return copied(self.base); })
      .def_property_readonly("changes",
                             [](const FuzzyClauses& self) { return copied(self.changes); })
      .def_property_readonly("weights",
                             [](const FuzzyClauses& self) { return copied(self.weights); })
      .def_property_readonly("bits", &FuzzyClauses::features)
      .def_property_readonly("classes", &FuzzyClauses::classes)
      .def(
          "class_sums",
          [](const FuzzyClauses& self, const Samples& samples, int threads) {
            Array<double> sums({samples.size(), self.classes()});
            const std::span out(sums.mutable_data(), sums.size());
            without_gil([&] { self.class_sums(samples, threads, out); });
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
