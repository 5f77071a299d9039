// Defines the Python module `fsee._core`: its limits, Ctrl-C check, choice of SIMD and bindings.
#include "common.hpp"
#include "fsee/base/parallel.hpp"
#include "fsee/bits/kernels.hpp"

namespace py = pybind11;

PYBIND11_MODULE(_core, module) {
  module.doc() = "fsee's compiled core. It is private: use the fsee package.";
  py::register_exception<fsee::OverBudget>(module, "OverBudgetError", PyExc_MemoryError);
  fsee::set_interrupt_poll([] {
    const py::gil_scoped_acquire held;
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
  });

  module.attr("MAX_ARITY") = fsee::kMaxArity;
  module.attr("MAX_ROWS") = fsee::kMaxRows;
  module.attr("MAX_FEATURES") = fsee::kMaxFeatures;
  module.attr("MAX_ORDER") = fsee::kMaxOrder;
  module.def("simd_level", [] { return fsee::kernels().name; });
  module.def("use_simd_level", &fsee::use_kernels, py::arg("name"));
  module.def("simd_levels",
             [] { return fsee::mapped(fsee::supported_kernels(), &fsee::Kernels::name); });
  fsee::bindings::bind_text(module);
  fsee::bindings::bind_data(module);
  fsee::bindings::bind_count(module);
  fsee::bindings::bind_model(module);
  fsee::bindings::bind_search(module);
  fsee::bindings::bind_related(module);
  fsee::bindings::bind_interactions(module);
  fsee::bindings::bind_boundary(module);
  fsee::bindings::bind_plan(module);
  fsee::bindings::bind_fs_ee(module);
  fsee::bindings::bind_auto_fsee(module);
  fsee::bindings::bind_fitted_q(module);
  fsee::bindings::bind_logger(module);
  fsee::bindings::bind_offline(module);
  fsee::bindings::bind_tsetlin(module);
  fsee::bindings::bind_rules(module);
  fsee::bindings::bind_fuzzy(module);
}
