#include "common.hpp"
#include "fsee/tsetlin/machine.hpp"

namespace fsee::bindings {
namespace {

using Bytes = Array<std::uint8_t>;

void bind_clauses(py::module_& module) {
  py::class_<Samples>(module, "Samples")
      .def(py::init<size_t>(), "bits"_a)
      .def(
          "append",
          [](Samples& samples, const Bytes& rows) {
            without_gil([&] { samples.append(view(rows)); });
          },
          "rows"_a.noconvert());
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
  module.def(
      "count_matches",
      [](const Array<std::uint32_t>& literals, const Array<std::uint32_t>& ends,
         const Samples& samples, const Array<Code>& y, int classes) {
        const Clauses clauses{listed(literals), listed(ends)};
        const auto counts =
            without_gil([&] { return count_matches(clauses, samples, {view(y), classes}); });
        return Array<std::int64_t>({ends.size(), py::ssize_t{classes}}, counts.data());
      },
      "literals"_a.noconvert(), "ends"_a.noconvert(), "samples"_a, "y"_a.noconvert(), "classes"_a);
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
            without_gil(
                [&] { class_sums(machine.ballot(), samples, machine.classes(), threads, out); });
            return sums;
          },
          "samples"_a, "threads"_a)
      .def("clauses",
           [](const Machine& machine) {
             const Ballot ballot = machine.ballot();
             return std::tuple(copied(ballot.clauses.literals), copied(ballot.clauses.ends),
                               copied(ballot.classes), copied(ballot.weights));
           })
      .def("state",
           [](const Machine& machine) {
             const Machine::State state = machine.state();
             return std::tuple(copied(state.automata), copied(state.judges), copied(state.weights),
                               state.epochs);
           })
      .def(
          "restore",
          [](Machine& machine, const Bytes& automata, const Array<Judge::State>& judges,
             const Array<std::int32_t>& weights, std::uint64_t epochs) {
            machine.restore({listed(automata), listed(judges), listed(weights), epochs});
          },
          "automata"_a.noconvert(), "judges"_a.noconvert(), "weights"_a.noconvert(), "epochs"_a);
}

}  // namespace

void bind_tsetlin(py::module_& module) {
  bind_clauses(module);
  bind_machine(module);
}

}  // namespace fsee::bindings
