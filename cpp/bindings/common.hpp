// Conversions that every binding shares. Arrays are never cast: the Python layer validates values
// and passes the exact type, since a cast would turn 300 into 44 silently.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <algorithm>
#include <ranges>
#include <span>

#include "fsee/count/shortlist.hpp"

namespace fsee::bindings {

namespace py = pybind11;
using py::literals::operator""_a;

template <class T>
using Array = py::array_t<T, py::array::c_style>;

using ReleaseGil = py::call_guard<py::gil_scoped_release>;

template <class T>
std::span<const T> view(const Array<T>& array) {
  return {array.data(), static_cast<size_t>(array.size())};
}

template <std::ranges::contiguous_range Values>
auto copied(const Values& values) {
  return Array<std::ranges::range_value_t<Values>>(std::ssize(values), values.data());
}

template <class T>
std::vector<T> listed(const Array<T>& array) {
  return {array.data(), array.data() + array.size()};
}

inline std::map<int, std::vector<double>> listed(const std::map<int, Array<double>>& columns) {
  std::map<int, std::vector<double>> values;
  for (const auto& [number, column] : columns) values[number] = listed(column);
  return values;
}

// Copies `values` to a tuple, for results that Python keeps immutable or uses as keys.
template <class T>
py::tuple as_tuple(const std::vector<T>& values) {
  return {py::cast(values, py::return_value_policy::copy)};
}

inline Outcome outcome_of(const Table& table, const Array<Code>& y) {
  const auto codes = view(y);
  require(codes.size() == table.rows() && !codes.empty(), "each row needs one outcome");
  return {codes, std::ranges::max(codes) + 1};
}

// A row for each entry: its loss, then its features.
inline Array<std::int64_t> rows_of(const std::vector<Shortlist::Entry>& entries, size_t order) {
  Array<std::int64_t> rows({entries.size(), order + 1});
  for (std::int64_t* next = rows.mutable_data(); const auto& [loss, subset] : entries) {
    *next++ = loss;
    next = std::ranges::copy(subset, next).out;
  }
  return rows;
}

// The enumerator called `name`. `names` are in the order of the enumeration's values.
template <class Enum, size_t kCount>
Enum named(const std::array<std::string_view, kCount>& names, std::string_view name,
           const char* refusal) {
  const auto place = std::ranges::find(names, name);
  require(place != names.end(), refusal);
  return static_cast<Enum>(place - names.begin());
}

template <class Work>
auto without_gil(Work work) {
  const py::gil_scoped_release released;
  return work();
}

void bind_text(py::module_& module);
void bind_data(py::module_& module);
void bind_episodes(py::module_& module);
void bind_count(py::module_& module);
void bind_model(py::module_& module);
void bind_search(py::module_& module);
void bind_related(py::module_& module);
void bind_interactions(py::module_& module);
void bind_boundary(py::module_& module);
void bind_plan(py::module_& module);
void bind_fs_ee(py::module_& module);
void bind_auto_fsee(py::module_& module);
void bind_fitted_q(py::module_& module);
void bind_logger(py::module_& module);
void bind_offline(py::module_& module);
void bind_tsetlin(py::module_& module);
void bind_fuzzy(py::module_& module);
void bind_rules(py::module_& module);

}  // namespace fsee::bindings

// A parameter of type `std::span<const T>` views an `Array<T>`, and refuses any other argument.
template <class T>
struct pybind11::detail::type_caster<std::span<const T>> {
  using Array = fsee::bindings::Array<T>;
  PYBIND11_TYPE_CASTER(std::span<const T>, make_caster<Array>::name);

  bool load(handle source, bool /*convert*/) {
    if (!isinstance<Array>(source)) return false;
    value = fsee::bindings::view(reinterpret_borrow<Array>(source));
    return true;
  }
};
