#include "common.hpp"
#include "fsee/tsetlin/machine.hpp"
#include "fsee/tsetlin/rules.hpp"

namespace fsee::bindings {
namespace {

using Bytes = Array<std::uint8_t>;

template <class T, int kOrder>
void def_append_codes(py::class_<Samples>& samples) {
  samples.def(
      "append_codes",
      [](Samples& self, const py::array_t<T, kOrder>& codes, const Array<int>& columns,
         const Array<Code>& lows, const Array<Code>& highs, int threads) {
        require(codes.ndim() == 2, "the codes must have two dimensions");
        const CodeMatrix<T> matrix{codes.data(), static_cast<size_t>(codes.shape(0)),
                                   static_cast<size_t>(codes.shape(1)),
                                   kOrder == py::array::f_style};
        without_gil(
            [&] { self.append_codes(matrix, {view(columns), view(lows), view(highs)}, threads); });
      },
      "codes"_a.noconvert(), "columns"_a.noconvert(), "lows"_a.noconvert(), "highs"_a.noconvert(),
      "threads"_a);
}

void bind_clauses(py::module_& module) {
  py::class_<Samples> samples(module, "Samples");
  samples.def(py::init<size_t>(), "bits"_a)
      .def(
          "append",
          [](Samples& samples, const Bytes& rows) {
            without_gil([&] { samples.append(view(rows)); });
          },
          "rows"_a.noconvert());
  def_append_codes<std::uint8_t, py::array::c_style>(samples);
  def_append_codes<std::uint8_t, py::array::f_style>(samples);
  def_append_codes<Code, py::array::c_style>(samples);
  def_append_codes<Code, py::array::f_style>(samples);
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

void bind_machine(py::module_& module) {
  py::class_<Machine>(module, "Machine")
      .def(py::init([](size_t bits, size_t classes, size_t clauses, int threshold,
                       double specificity, size_t max_literals, double prune_margin,
                       int prune_states, std::uint64_t seed, double memory_budget) {
             return Machine(
                 {bits, clauses, threshold, specificity, max_literals, prune_margin, prune_states},
                 classes, seed, memory_budget);
           }),
           "bits"_a, "classes"_a, "clauses"_a, "threshold"_a, "specificity"_a, "max_literals"_a,
           "prune_margin"_a, "prune_states"_a, "seed"_a, "memory_budget"_a)
      .def(
          "train_epoch",
          [](Machine& machine, const Samples& samples, const Array<Code>& y, int threads) {
            without_gil([&] { machine.train_epoch(samples, view(y), threads); });
          },
          "samples"_a, "y"_a.noconvert(), "threads"_a)
      .def(
          "class_sums",
          [](const Machine& machine, const Samples& samples, int threads) {
            require(samples.features() == machine.features(), "the samples have other bits");
            Array<std::int64_t> sums({samples.size(), machine.classes()});
            const std::span out(sums.mutable_data(), sums.size());
            without_gil([&] {
              class_sums(machine.weighted_clauses(), samples, machine.classes(), threads, out);
            });
            return sums;
          },
          "samples"_a, "threads"_a)
      .def(
          "clause_shares",
          [](const Machine& machine, const Samples& samples, const Array<Code>& y) {
            require(samples.features() == machine.features(), "the samples have other bits");
            const Outcome outcome{view(y), static_cast<int>(machine.classes())};
            const auto shares = without_gil(
                [&] { return clause_shares(machine.weighted_clauses(), samples, outcome); });
            return Array<double>({shares.size() / 2, size_t{2}}, shares.data());
          },
          "samples"_a, "y"_a.noconvert())
      .def(
          "holds",
          [](const Machine& machine, const Samples& samples) {
            require(samples.features() == machine.features(), "the samples have other bits");
            require(samples.size() > 0, "there is no sample");
            const Clauses clauses = machine.weighted_clauses().clauses;
            Array<bool> holds(static_cast<py::ssize_t>(clauses.ends.size()));
            evaluate(clauses, samples, std::span(holds.mutable_data(), holds.size()));
            return holds;
          },
          "samples"_a)
      .def(
          "rules",
          [](const Machine& machine, const Array<int>& columns, const Array<Code>& lows,
             const Array<Code>& highs, const std::vector<int>& codes, const Array<bool>& wanted) {
            std::vector<std::tuple<Code, std::int64_t, size_t, Conditions>> rules;
            const BitRanges bits{view(columns), view(lows), view(highs)};
            for (Rule& rule : rules_of(machine.weighted_clauses(), bits, codes, view(wanted)))
              rules.emplace_back(rule.label, rule.weight, rule.clause, std::move(rule.conditions));
            return rules;
          },
          "columns"_a.noconvert(), "lows"_a.noconvert(), "highs"_a.noconvert(), "codes"_a,
          "wanted"_a.noconvert())
      .def("clauses",
           [](const Machine& machine) {
             const WeightedClauses weighted = machine.weighted_clauses();
             return std::tuple(copied(weighted.clauses.literals), copied(weighted.clauses.ends),
                               copied(weighted.classes), copied(weighted.weights));
           })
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
  bind_clauses(module);
  bind_machine(module);
}

}  // namespace fsee::bindings
