#include "fsee/search/boundary.hpp"

#include "common.hpp"

namespace fsee::bindings {

void bind_boundary(py::module_& module) {
  py::class_<Watch>(module, "Watch")
      .def(py::init<>())
      .def_property_readonly("order", [](const Watch& watch) { return watch.order.load(); })
      .def_property_readonly("work", [](const Watch& watch) { return watch.work.load(); })
      .def_property_readonly("share_done", [](const Watch& w) { return w.share_done.load(); })
      .def_property_readonly("stopped", [](const Watch& watch) { return watch.stop.load(); })
      .def("stop", [](Watch& watch) { watch.stop = true; });
  py::enum_<Method>(module, "Method")
      .value("AUTO", Method::kAuto)
      .value("SWEEP", Method::kSweep)
      .value("TSETLIN", Method::kTsetlin);
  py::enum_<Role>(module, "Role")
      .value("DIRECT", Role::kDirect)
      .value("NEIGHBOUR", Role::kNeighbour)
      .value("SPOUSE", Role::kSpouse)
      .value("IN_CONTEXT", Role::kInContext);
  py::class_<Member>(module, "Member")
      .def_readonly("feature", &Member::feature)
      .def_readonly("role", &Member::role)
      .def_readonly("given", &Member::given)
      .def_readonly("test", &Member::test)
      .def_readonly("probability", &Member::probability)
      .def_readonly("child", &Member::child);
  py::class_<ParentSet>(module, "ParentSet")
      .def_readonly("order", &ParentSet::order)
      .def_readonly("short_of_rows", &ParentSet::short_of_rows)
      .def_readonly("exact", &ParentSet::exact)
      .def_readonly("interactions", &ParentSet::interactions);
  py::class_<Boundary>(module, "Boundary")
      .def_readonly("members", &Boundary::members)
      .def_readonly("search", &Boundary::search)
      .def_readonly("substitutes", &Boundary::substitutes)
      .def_readonly("outcome_copies", &Boundary::outcome_copies)
      .def_readonly("used_clauses", &Boundary::used_clauses);
  module.def(
      "find_boundary",
      [](const Table& table, const Array<Code>& y, int classes, const Subset& candidates,
         Method method, double alpha, int max_order, int threads, std::uint64_t seed,
         Watch& watch) {
        const BoundarySettings settings{method, alpha, max_order, threads, seed, &watch};
        return without_gil(
            [&] { return find_boundary(table, {view(y), classes}, candidates, settings); });
      },
      "table"_a, "y"_a.noconvert(), "classes"_a, "candidates"_a, "method"_a, "alpha"_a,
      "max_order"_a, "threads"_a, "seed"_a, "watch"_a);
}

}  // namespace fsee::bindings
