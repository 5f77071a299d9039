// Binds the reader of delimited text files.
#include "common.hpp"
#include "fsee/text/columns.hpp"

namespace fsee::bindings {
namespace {

using Bytes = Array<std::uint8_t>;

std::string_view text_of(const Bytes& bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), static_cast<size_t>(bytes.size())};
}

// Moves `values` into a NumPy array without copying, so that a large table is never held twice.
template <class T>
Array<T> moved(std::vector<T>& values) {
  auto box = std::make_unique<std::vector<T>>(std::move(values));
  const py::capsule owner(box.get(), [](void* held) { delete static_cast<std::vector<T>*>(held); });
  const std::vector<T>& held = *box.release();
  return Array<T>(static_cast<py::ssize_t>(held.size()), held.data(), owner);
}

template <class Wide>
py::array moved(Narrowed<Wide>& values) {
  if (values.wide.empty()) return moved(values.bytes);
  return moved(values.wide);
}

}  // namespace

void bind_text(py::module_& module) {
  module.attr("MAX_LINE_BYTES") = kMaxLineBytes;
  py::class_<Splitter>(module, "Splitter")
      .def(py::init([](const Bytes& text, std::string separator, size_t lines) {
             return Splitter(text_of(text), std::move(separator), lines);
           }),
           "text"_a.noconvert(), "separator"_a, "lines"_a, py::keep_alive<1, 2>())
      .def("next", &Splitter::next)
      .def_property_readonly("cells", &Splitter::cells)
      .def_property_readonly("lines_above", &Splitter::lines_above)
      .def_property_readonly("lines", &Splitter::lines)
      .def_property_readonly("position", &Splitter::position);

  using Kind = TextColumn::Kind;
  using Strings = std::vector<std::string>;
  py::enum_<Kind>(module, "ColumnKind")
      .value("SKIPPED", Kind::kSkipped)
      .value("NUMBERS", Kind::kNumbers)
      .value("TEXT", Kind::kText);
  py::class_<TextColumns>(module, "TextColumns")
      .def(py::init([](const Bytes& text, std::string separator, Strings header,
                       const std::string& decimal, Strings missing, size_t lines_above,
                       const std::vector<Kind>& kinds, size_t rows) {
             TextLayout layout{std::move(separator), std::move(header), decimal.c_str()[0],
                               std::move(missing), lines_above};
             return TextColumns(text_of(text), std::move(layout), kinds, rows);
           }),
           "text"_a.noconvert(), "separator"_a, "header"_a, "decimal"_a, "missing"_a,
           "lines_above"_a, "kinds"_a, "rows"_a, py::keep_alive<1, 2>())
      .def("read", &TextColumns::read, "bytes"_a, ReleaseGil())
      .def_property_readonly("rows", &TextColumns::rows)
      .def("not_numbers",
           [](TextColumns& table) {
             const auto& all = table.columns();
             return filtered(numbers_below<int>(all.size()),
                             [&](int c) { return all[c].kind == Kind::kNotNumbers; });
           })
      .def(
          "take_numbers",
          [](TextColumns& table, size_t index) {
            TextColumn& column = table.columns().at(index);
            return std::pair(moved(column.numbers), column.has_missing);
          },
          "index"_a)
      .def(
          "take_texts",
          [](TextColumns& table, size_t index) {
            TextColumn column = std::exchange(table.columns().at(index), {});
            std::vector<py::str> levels(column.levels.size());
            for (const auto& [text, code] : column.levels) levels[code] = text;
            return std::pair(levels, moved(column.codes));
          },
          "index"_a);
}

}  // namespace fsee::bindings
