// Binds tables, bin edges, masks and the discrete log.
#include "common.hpp"
#include "fsee/base/indexing.hpp"
#include "fsee/data/edges.hpp"
#include "fsee/data/genotypes.hpp"
#include "fsee/data/log.hpp"
#include "fsee/data/value_sets.hpp"
#include "logs.hpp"

namespace fsee::bindings {
namespace {

template <class T>
using StridedArray = py::array_t<T, 0>;

template <class T>
Strided<T> strided(const StridedArray<T>& array) {
  require(array.ndim() == 1, "the values must have one dimension");
  return {static_cast<const std::byte*>(array.py::array::data()), static_cast<size_t>(array.size()),
          array.strides(0)};
}

void bind_table(py::module_& module) {
  py::class_<Table>(module, "Table")
      .def(py::init<std::vector<int>>(), "arities"_a)
      .def("reserve", &Table::reserve, "rows"_a)
      .def("append", &Table::append, "rows"_a.noconvert(), ReleaseGil())
      .def(
          "keep_values",
          [](Table& table, int feature, const StridedArray<double>& values) {
            table.keep_values(feature, strided(values));
          },
          "feature"_a, "values"_a.noconvert(), py::keep_alive<1, 3>())
      .def("keep_levels", &Table::keep_levels, "feature"_a, "levels"_a)
      .def(
          "values",
          [](const Table& table, int feature) -> std::optional<Array<double>> {
            const auto values = table.values(feature);
            if (!values) return std::nullopt;
            return copied(values->to_vector());
          },
          "feature"_a)
      .def_property_readonly("arities", &Table::arities)
      .def_property_readonly("rows", &Table::rows);

  module.def("genotype_table", &genotype_table, "bytes"_a.noconvert(), "people"_a,
             "kept"_a.noconvert(), "threads"_a, ReleaseGil());
  module.def(
      "genotype_counts",
      [](std::span<const std::uint8_t> bytes, size_t people, std::span<const Row> kept) {
        return copied(without_gil([&] { return genotype_counts(bytes, people, kept); }));
      },
      "bytes"_a, "people"_a, "kept"_a);
  module.def(
      "column_of",
      [](const Table& table, int feature) {
        require_features({feature}, table.features());
        return copied(table.column(feature));
      },
      "table"_a, "feature"_a);
  module.def(
      "contingency",
      [](const Table& table, const Subset& features, double memory_budget) {
        return copied(without_gil([&] { return contingency(table, features, memory_budget); }));
      },
      "table"_a, "features"_a, "memory_budget"_a);
}

template <class T>
void def_bin_codes(py::module_& module) {
  module.def(
      "bin_codes",
      [](const StridedArray<T>& values, const StridedArray<T>& edges, bool right) {
        const Edges<T> binning(strided(edges).to_vector(), right);
        const Strided<T> column = strided(values);
        Array<Code> codes(values.size());
        const std::span out(codes.mutable_data(), column.size);
        without_gil([&] { binning.code(column, out); });
        return codes;
      },
      "values"_a.noconvert(), "edges"_a.noconvert(), "right"_a);
}

template <int kOrder>
void def_value_sets(py::module_& module) {
  module.def(
      "value_sets",
      [](const py::array_t<std::uint8_t, kOrder>& bytes) {
        require(bytes.ndim() == 2, "the bytes must have two dimensions");
        const std::span all(bytes.data(), bytes.size());
        const size_t columns = bytes.shape(1);
        return without_gil([&] { return value_sets(all, columns, kOrder == py::array::f_style); });
      },
      "bytes"_a.noconvert());
}

void bind_edges(py::module_& module) {
  def_bin_codes<double>(module);
  def_bin_codes<std::int64_t>(module);
  def_bin_codes<std::uint64_t>(module);
  module.def(
      "bin_each",
      [](const Array<double>& values, const Array<double>& edges, const Array<std::int64_t>& ends,
         bool right) { return copied(bin_each(view(values), view(edges), view(ends), right)); },
      "values"_a.noconvert(), "edges"_a.noconvert(), "ends"_a.noconvert(), "right"_a);
  module.def(
      "quantile_cuts",
      [](const Array<std::int64_t>& counts, int bins) {
        return mapped(quantile_cuts(view(counts), bins),
                      [](Cut cut) { return std::pair(cut.first, cut.last); });
      },
      "counts"_a.noconvert(), "bins"_a);
}

// The arguments of `append` that would make this log again.
auto arrays(const Log& log) {
  const size_t steps = log.steps();
  const size_t width = log.observed();
  const size_t parts = log.masks().parts().size();
  const size_t factors = log.reward_factors();
  Array<Code> states({steps, width});
  Array<Code> next_states({steps, width});
  Array<double> rewards({steps, factors});
  Array<Code> actions = log.has_parts() ? Array<Code>({steps, parts})
                                        : copied(log.table().column(log.action_column()));
  std::vector<Code> state(log.features());
  for (size_t t = 0; t < steps; ++t) {
    log.read_state(t, state);
    std::copy_n(state.begin(), width, states.mutable_data(t));
    if (log.has_parts()) std::copy_n(&state[width], parts, actions.mutable_data(t));
    log.read_next_state(t, state);
    std::copy_n(state.begin(), width, next_states.mutable_data(t));
    for (int k = 0; k < log.reward_factors(); ++k) rewards.mutable_at(t, k) = log.rewards(k)[t];
  }
  return std::tuple(states, actions, rewards, next_states, copied(log.endings()));
}

// A matrix of the distinct masks, and each step's row in that matrix (-1 for a step with no mask).
auto mask_arrays(const Masks& masks) {
  Array<std::uint8_t> patterns({masks.patterns().size(), masks.choices()});
  for (size_t i = 0; i < masks.patterns().size(); ++i)
    std::ranges::copy(masks.patterns()[i], patterns.mutable_data(i));
  return std::pair(patterns, copied(masks.places()));
}

void restore_masks(Masks& masks, const Array<std::uint8_t>& patterns,
                   const Array<std::int32_t>& places) {
  const size_t choices = masks.choices();
  for (size_t step = 0; const std::int32_t place : view(places)) {
    require(place >= Masks::kUnknown && (place + size_t{1}) * choices <= view(patterns).size(),
            "a step has no such mask");
    if (place >= 0) masks.set(step, view(patterns).subspan(place * choices, choices));
    ++step;
  }
}

void bind_log(py::module_& module) {
  py::class_<Masks>(module, "Masks")
      .def("set", &Masks::set, "step"_a, "mask"_a.noconvert())
      .def("arrays", &mask_arrays)
      .def("restore", &restore_masks, "patterns"_a.noconvert(), "places"_a.noconvert());
  bind_log_class<Log, Code>(module, "Log")
      .def(py::init<std::vector<int>, int>(), "arities"_a, "actions"_a)
      .def_static("with_parts", &Log::with_parts, "arities"_a, "parts"_a)
      .def("reserve", &Log::reserve, "steps"_a)
      .def("arrays", &arrays)
      .def_property_readonly("has_parts", &Log::has_parts);
}

}  // namespace

void bind_data(py::module_& module) {
  bind_table(module);
  bind_edges(module);
  bind_log(module);
  def_value_sets<py::array::c_style>(module);
  def_value_sets<py::array::f_style>(module);
  bind_episodes(module);
}

}  // namespace fsee::bindings
