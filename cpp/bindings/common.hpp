// Conversions that every binding shares. Arrays are never cast: the Python layer validates values
// and passes the exact type, since a cast would turn 300 into 44 without a word.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <memory>
#include <span>

#include "fsee/base/types.hpp"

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

template <class T>
Array<T> copied(std::span<const T> values) {
  return Array<T>(static_cast<py::ssize_t>(values.size()), values.data());
}

template <class T>
Array<T> copied(const std::vector<T>& values) {
  return copied(std::span<const T>(values));
}

template <class T>
std::vector<T> listed(const Array<T>& array) {
  return {array.data(), array.data() + array.size()};
}

template <class Work>
auto without_gil(Work work) {
  const py::gil_scoped_release released;
  return work();
}

void bind_counting(py::module_& module);
void bind_agents(py::module_& module);
void bind_control(py::module_& module);
void bind_boundary(py::module_& module);
void bind_tsetlin(py::module_& module);

}  // namespace fsee::bindings
