// Binds the Tsetlin machine, with its samples, clauses and default settings.
#include "common.hpp"
#include "fsee/rules/conditions.hpp"
#include "fsee/tsetlin/defaults.hpp"
#include "fsee/tsetlin/machine.hpp"

namespace fsee::bindings {
namespace {

using Bytes = Array<std::uint8_t>;

template <class T, int kOrder>
void def_from_codes(py::class_<Samples>& samples) {
  samples.def(py::init([](const py::array_t<T, kOrder>& codes, const Array<int>& columns,
                          const Array<Code>& lows, const Array<Code>& highs, int threads) {
                require(codes.ndim() == 2, "the codes must have two dimensions");
                const CodeMatrix<T> matrix{codes.data(), static_cast<size_t>(codes.shape(0)),
                                           static_cast<size_t>(codes.shape(1)),
                                           kOrder == py::array::f_style};
                Samples made(columns.size());
                without_gil([&] {
                  made.append_codes(matrix, {view(columns), view(lows), view(highs)}, threads);
                });
                return made;
              }),
              "codes"_a.noconvert(), "columns"_a.noconvert(), "lows"_a.noconvert(),
              "highs"_a.noconvert(), "threads"_a);
}

void bind_defaults(py::module_& module) {
  module.def(
      "default_settings",
      [](size_t rows, size_t bits, size_t classes, bool seeded, std::optional<int> clauses,
         std::optional<int> epochs, std::optional<double> prune_margin) {
        const FitSettings fit =
            default_settings(rows, bits, classes, seeded, clauses, epochs, prune_margin);
        return py::dict("n_clauses"_a = fit.clauses, "threshold"_a = fit.threshold,
                        "specificity"_a = fit.specificity, "n_epochs"_a = fit.epochs,
                        "prune_margin"_a = fit.prune_margin, "prune_states"_a = fit.prune_states);
      },
      "rows"_a, "bits"_a, "classes"_a, "seeded"_a, "clauses"_a, "epochs"_a, "prune_margin"_a);
}

void bind_clauses(py::module_& module) {
  py::class_<Samples> samples(module, "Samples");
  samples.def(py::init<size_t>(), "bits"_a)
      .def(py::init([](const Bytes& rows) {
             require(rows.ndim() == 2, "the rows must have two dimensions");
             Samples samples(rows.shape(1));
             without_gil([&] { samples.append(view(rows)); });
             return samples;
           }),
           "rows"_a.noconvert())
      .def(
          "shares",
          [](const Samples& self) { return copied(without_gil([&] { return bit_shares(self); })); })
      .def("take", &Samples::take, "rows"_a.noconvert())
      .def("append", &Samples::append, "rows"_a.noconvert(), ReleaseGil());
  def_from_codes<std::uint8_t, py::array::c_style>(samples);
  def_from_codes<std::uint8_t, py::array::f_style>(samples);
  def_from_codes<Code, py::array::c_style>(samples);
  def_from_codes<Code, py::array::f_style>(samples);
  module.def(
      "evaluate_clauses",
      [](const Bytes& include, const Bytes& bits) {
        require(include.ndim() == 2 && bits.ndim() == 2 && bits.shape(1) > 0 &&
                    include.shape(1) == 2 * bits.shape(1),
                "include needs two columns for each column of X");
        Array<bool> holds({bits.shape(0), include.shape(0)});
        const std::span out(holds.mutable_data(), holds.size());
        Samples samples(bits.shape(1));
        without_gil([&] {
          samples.append(view(bits));
          evaluate(Clauses::from_mask(view(include), 2 * samples.features()), samples, out);
        });
        return holds;
      },
      "include"_a.noconvert(), "bits"_a.noconvert());
}

void bind_weighted_clauses(py::module_& module) {
  using Numbers = Array<std::uint32_t>;
  py::class_<WeightedClauses>(module, "WeightedClauses")
      .def(py::init<>())
      .def(py::init([](const Numbers& literals, const Numbers& ends, const Array<Code>& classes,
                       const Array<std::int32_t>& weights) {
             WeightedClauses made{
                 {listed(literals), listed(ends)}, listed(classes), listed(weights)};
             require_clauses(made, kMaxFeatures, kMaxArity);
             return made;
           }),
           "literals"_a.noconvert(), "ends"_a.noconvert(), "classes"_a.noconvert(),
           "weights"_a.noconvert())
      .def("__len__", [](const WeightedClauses& self) { return self.weights.size(); })
      .def_property_readonly(
          "literals", [](const WeightedClauses& self) { return copied(self.clauses.literals); })
      .def_property_readonly("ends",
                             [](const WeightedClauses& self) { return copied(self.clauses.ends); })
      .def_property_readonly("classes",
                             [](const WeightedClauses& self) { return copied(self.classes); })
      .def_property_readonly("weights",
                             [](const WeightedClauses& self) { return copied(self.weights); })
      .def("require", &require_clauses, "bits"_a, "classes"_a)
      .def(
          "class_sums",
          [](const WeightedClauses& self, const Samples& samples, size_t classes, int threads) {
            Array<std::int64_t> sums({samples.size(), classes});
            const std::span out(sums.mutable_data(), sums.size());
            without_gil([&] { class_sums(self, samples, classes, threads, out); });
            return sums;
          },
          "samples"_a, "classes"_a, "threads"_a)
      .def(
          "shares",
          [](const WeightedClauses& self, const Samples& samples, const Array<Code>& y,
             int classes) {
            require_clauses(self, samples.features(), classes);
            const auto shares =
                without_gil([&] { return clause_shares(self, samples, {view(y), classes}); });
            return Array<double>({shares.size() / 2, size_t{2}}, shares.data());
          },
          "samples"_a, "y"_a.noconvert(), "classes"_a)
      .def(
          "holds",
          [](const WeightedClauses& self, const Samples& samples) {
            require(samples.size() > 0, "there is no sample");
            Array<bool> holds(std::ssize(self.weights));
            evaluate(self.clauses, samples, std::span(holds.mutable_data(), holds.size()));
            return holds;
          },
          "samples"_a)
      .def(
          "rules",
          [](const WeightedClauses& self, const Array<int>& columns, const Array<Code>& lows,
             const Array<Code>& highs, const std::vector<int>& codes, const Array<bool>& wanted) {
            const BitRanges bits{view(columns), view(lows), view(highs)};
            return mapped(rules_of(self, bits, codes, view(wanted)), [](const Rule& rule) {
              return std::tuple(rule.label, rule.weight, rule.clause, rule.conditions);
            });
          },
          "columns"_a.noconvert(), "lows"_a.noconvert(), "highs"_a.noconvert(), "codes"_a,
          "wanted"_a.noconvert())
      .def(
          "features",
          [](const WeightedClauses& self, size_t bits) {
            require_clauses(self, bits, kMaxArity);
            Array<bool> holds({self.weights.size(), bits});
            mark_features(self.clauses, bits, std::span(holds.mutable_data(), holds.size()));
            return holds;
          },
          "bits"_a);
}

void bind_machine(py::module_& module) {
  py::class_<Machine>(module, "Machine")
      .def(py::init([](size_t bits, size_t classes, std::uint64_t seed, double memory_budget,
                       size_t clauses, int threshold, double specificity,
                       std::optional<size_t> max_literals, bool prune, double prune_margin,
                       int prune_states, bool sampled) {
             return Machine({bits, clauses, threshold, specificity, max_literals.value_or(0),
                             prune ? prune_margin : 0, prune_states,
                             sampled ? Judge::kSampled : Judge::kCounted},
                            classes, seed, memory_budget);
           }),
           "bits"_a, "classes"_a, "seed"_a, "memory_budget"_a, "n_clauses"_a, "threshold"_a,
           "specificity"_a, "max_literals"_a, "prune"_a, "prune_margin"_a, "prune_states"_a,
           "sampled"_a)
      .def(
          "train_epoch",
          [](Machine& machine, const Samples& samples, const Array<Code>& y, int threads,
             const std::optional<Array<double>>& weights, bool averages) {
            const auto shown = weights ? view(*weights) : std::span<const double>();
            without_gil([&] { machine.train_epoch(samples, view(y), {threads, shown, averages}); });
          },
          "samples"_a, "y"_a.noconvert(), "threads"_a, "weights"_a.noconvert() = py::none(),
          "averages"_a = false)
      .def("start_from", &Machine::start_from, "seeds"_a)
      .def("clauses", &Machine::weighted_clauses)
      .def("biases", [](const Machine& machine) { return copied(machine.biases()); })
      .def("state",
           [](const Machine& machine) {
             const Machine::State state = machine.state();
             return std::tuple(copied(state.automata), copied(state.cs_ia), copied(state.weights),
                               state.epochs);
           })
      .def(
          "restore",
          [](Machine& machine, const Bytes& automata, const Array<CsIa::State>& cs_ia,
             const Array<std::int32_t>& weights, std::uint64_t epochs) {
            machine.restore({listed(automata), listed(cs_ia), listed(weights), epochs});
          },
          "automata"_a.noconvert(), "cs_ia"_a.noconvert(), "weights"_a.noconvert(), "epochs"_a);
}

}  // namespace

void bind_tsetlin(py::module_& module) {
  bind_defaults(module);
  bind_clauses(module);
  bind_weighted_clauses(module);
  bind_machine(module);
}

}  // namespace fsee::bindings
