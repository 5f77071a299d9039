// Binds a table's target, and the searches for its copies and for related rows.
#include "common.hpp"
#include "fsee/base/indexing.hpp"
#include "fsee/boundary/agreement.hpp"
#include "fsee/related/copies.hpp"
#include "fsee/related/find_relation.hpp"

namespace fsee::bindings {
namespace {

constexpr std::array<std::string_view, 5> kKinds{"groups", "subjects", "batches", "series",
                                                 "copies"};

// Binds `function`, which takes a table, its target and some features, after checking those.
template <class Result, class... More>
auto checked(Result (*function)(const Table&, const Target&, const Subset&, More...)) {
  return
      [function](const Table& table, const Target& target, const Subset& features, More... more) {
        require_target(target, table.rows()), require_features(features, table.features());
        return without_gil([&] { return function(table, target, features, more...); });
      };
}

void bind_relation(py::module_& module) {
  py::class_<Kinship>(module, "Kinship")
      .def_property_readonly(
          "kind", [](const Kinship& self) { return kKinds[static_cast<size_t>(self.kind)]; })
      .def_property_readonly("chains", [](const Kinship& self) { return self.chains.count(); })
      .def_readonly("columns", &Kinship::columns)
      .def_readonly("clock", &Kinship::clock);
  py::class_<Relation>(module, "Relation")
      .def(py::init())
      .def_readonly("kinships", &Relation::kinships)
      .def_property_readonly("blocks", [](const Relation& self) { return copied(self.blocks); })
      .def_readonly("in_order", &Relation::in_order)
      .def(
          "taken",
          [](const Relation& self, std::span<const Row> origins, size_t rows) {
            self.validate(rows);
            require(!origins.empty() && std::ranges::is_sorted(origins) && origins.back() < rows,
                    "the origins must be rows, in order");
            return self.taken(origins);
          },
          "origins"_a, "rows"_a);
  module.def(
      "find_relation",
      [](const Table& table, const Target& target, const Subset& features,
         std::span<const Row> groups, std::span<const double> times, const Subset& clocks,
         bool searches) {
        FoundRelation found =
            find_relation(table, target, features, {groups, times, clocks, searches});
        return std::pair(std::move(found.relation), std::move(found.names));
      },
      "table"_a, "target"_a, "features"_a, "groups"_a, "times"_a, "clocks"_a, "searches"_a,
      ReleaseGil());
}

}  // namespace

void bind_related(py::module_& module) {
  py::class_<Target>(module, "Target")
      .def(py::init([](const Array<Code>& y, int classes, const Array<double>& values, bool real) {
             return Target{{view(y), classes}, view(values), real};
           }),
           "y"_a.noconvert(), "classes"_a, "values"_a.noconvert(), "real"_a, py::keep_alive<1, 2>(),
           py::keep_alive<1, 4>());
  bind_relation(module);
  module.def(
      "first_copies",
      [](const Table& table, const Target& target, const Subset& features) {
        return copied(checked(&first_copies)(table, target, features));
      },
      "table"_a, "target"_a, "features"_a);
  module.def("are_cells", checked(&are_cells), "table"_a, "target"_a, "features"_a, "counts"_a);
  module.def("target_copies", checked(&target_copies), "table"_a, "target"_a, "features"_a);
  module.def("likely_leaks", checked(&likely_leaks), "table"_a, "target"_a, "features"_a);
  module.def("any_predicts", checked(&any_predicts), "table"_a, "target"_a, "features"_a);
}

}  // namespace fsee::bindings
