// Binds rule models: coding columns as bits, and picking, validating and calibrating rules.
#include "common.hpp"
#include "fsee/base/parallel.hpp"
#include "fsee/data/edges.hpp"
#include "fsee/rules/bit_layout.hpp"
#include "fsee/rules/folds.hpp"
#include "fsee/rules/interactions.hpp"
#include "fsee/rules/picking.hpp"
#include "fsee/rules/refit.hpp"
#include "fsee/rules/validation.hpp"

namespace fsee::bindings {
namespace {

template <class T>
void def_choose_bits(py::module_& module) {
  module.def(
      "choose_bits",
      [](const std::vector<std::tuple<int, int, bool, bool, bool>>& columns,
         const py::array_t<T, 0>& codes, const std::optional<Examples>& examples,
         std::uint64_t seed) {
        require(codes.ndim() == 2, "the codes must have two dimensions");
        const auto* bytes = static_cast<const std::byte*>(codes.py::array::data());
        BitLayout layout = examples ? BitLayout(*examples, seed) : BitLayout();
        for (const auto& [index, levels, is_category, is_cut, has_missing] : columns) {
          checkpoint();
          require(index >= 0 && index < codes.shape(1), "there is no such column");
          layout.add({index, levels, is_category, is_cut, has_missing},
                     Strided<T>{bytes + index * codes.strides(1),
                                static_cast<size_t>(codes.shape(0)), codes.strides(0)});
        }
        return std::tuple(copied(layout.columns), copied(layout.lows), copied(layout.highs));
      },
      "columns"_a, "codes"_a.noconvert(), "examples"_a, "seed"_a);
}

void bind_preparation(py::module_& module) {
  py::class_<Examples>(module, "Examples")
      .def(py::init([](const Array<Code>& y, int classes, const Array<double>& values,
                       const Array<double>& weights, const Array<Row>& blocks, double power) {
             require(power == 0 || (power >= 1 && power < 2),
                     "the power must be 0, or from 1 to 2");
             return Examples{{view(y), classes}, view(values), view(weights), view(blocks), power};
           }),
           "y"_a.noconvert(), "classes"_a, "values"_a.noconvert(), "weights"_a.noconvert(),
           "blocks"_a.noconvert(), "power"_a = 0, py::keep_alive<1, 2>(), py::keep_alive<1, 4>(),
           py::keep_alive<1, 5>(), py::keep_alive<1, 6>());
  module.def(
      "levels_of",
      [](const Array<double>& values, int bins) {
        const Levels levels = without_gil([&] { return levels_of(view(values), bins); });
        return std::pair(copied(levels.codes), levels.count);
      },
      "values"_a.noconvert(), "bins"_a);
  def_choose_bits<std::uint8_t>(module);
  def_choose_bits<Code>(module);
  module.def(
      "interaction_clauses",
      [](const Samples& samples, const std::vector<int>& columns, const Examples& examples,
         std::uint64_t seed,
         int threads) { return interaction_clauses(samples, columns, examples, seed, threads); },
      "samples"_a, "columns"_a, "examples"_a, "seed"_a, "threads"_a, ReleaseGil());
  module.def("bits_to_read", &bits_to_read, "samples"_a, "examples"_a, "seeds"_a, "seed"_a,
             ReleaseGil());
  module.def("significant_bits", &significant_bits, "samples"_a, "examples"_a, "seeds"_a, "seed"_a,
             ReleaseGil());
  module.def(
      "calibration_folds",
      [](const Examples& examples, std::uint64_t seed, bool in_order) {
        const Folds folds =
            without_gil([&] { return calibration_folds(examples, seed, in_order); });
        const auto rows = mapped(folds.rows, [](const auto& fold) { return copied(fold); });
        return std::pair(rows, folds.negligible);
      },
      "examples"_a, "seed"_a, "in_order"_a);
}

void bind_scorecards(py::module_& module) {
  py::class_<Validation>(module, "Validation")
      .def_readonly("loss", &Validation::loss)
      .def_readonly("baseline_loss", &Validation::baseline_loss)
      .def_readonly("squared_error", &Validation::squared_error)
      .def_readonly("baseline_squared_error", &Validation::baseline_squared_error)
      .def_readonly("beats_baseline", &Validation::beats_baseline)
      .def_readonly("score", &Validation::score)
      .def_readonly("accuracy", &Validation::accuracy)
      .def_readonly("baseline_accuracy", &Validation::baseline_accuracy)
      .def_property_readonly("calibration",
                             [](const Validation& self) {
                               return std::pair(self.calibration.slope,
                                                copied(self.calibration.shifts));
                             })
      .def_property_readonly("bins", [](const Validation& self) {
        return mapped(self.bins, [](const CalibrationBin& bin) {
          return std::tuple(bin.predicted, bin.observed, bin.rows);
        });
      });
  py::class_<Scorecard>(module, "Scorecard")
      .def(py::init([](const WeightedClauses& rules, const Array<double>& base, double unit) {
             return Scorecard{rules, listed(base), unit};
           }),
           "rules"_a, "base"_a.noconvert(), "unit"_a)
      .def_readonly("rules", &Scorecard::rules)
      .def_property_readonly("base", [](const Scorecard& card) { return copied(card.base); })
      .def_readonly("unit", &Scorecard::unit)
      .def_property_readonly("lines",
                             [](const Scorecard& card) {
                               return mapped(card.lines, [](const ScoredLine& line) {
                                 const auto& [column, low, high, mean] = line.ramp;
                                 return std::tuple(column, line.label, low, high, mean,
                                                   line.points);
                               });
                             })
      .def(
          "calibrated",
          [](const Scorecard& card, double slope, const Array<double>& shifts) {
            return calibrated(card, {slope, listed(shifts)});
          },
          "slope"_a, "shifts"_a.noconvert())
      .def(
          "in_readable_units",
          [](const Scorecard& card, double error, bool is_log) {
            return in_units(card, readable_unit(card, error, is_log));
          },
          "error"_a, "is_log"_a);
}

void bind_picking(py::module_& module) {
  module.def(
      "pick_rules",
      [](const Samples& samples, const Examples& examples,
         const std::vector<WeightedClauses>& sources,
         const std::vector<std::tuple<int, Array<double>, std::vector<double>>>& numbers,
         const std::vector<size_t>& sizes, bool is_short, bool spreads, std::uint64_t seed) {
        const auto columns = mapped(numbers, [](const auto& column) {
          return LineColumn{std::get<0>(column), view(std::get<1>(column)), std::get<2>(column)};
        });
        return without_gil([&] {
          return pick_rules(samples, examples, sources, columns, {sizes, is_short, spreads, seed});
        });
      },
      "samples"_a, "examples"_a, "sources"_a, "columns"_a, "sizes"_a, "is_short"_a, "spreads"_a,
      "seed"_a);
  module.def(
      "refit",
      [](const WeightedClauses& votes, const Samples& samples, const Array<Code>& y, int classes,
         const Array<double>& weights, std::uint64_t seed) {
        return without_gil(
            [&] { return refit(votes.clauses, samples, {view(y), classes}, view(weights), seed); });
      },
      "votes"_a, "samples"_a, "y"_a.noconvert(), "classes"_a, "weights"_a.noconvert(), "seed"_a);
  module.def("validate", &validate, "scores"_a.noconvert(), "examples"_a, ReleaseGil());
  module.def("score_on", &score_on, "found"_a, "scores"_a.noconvert(), "examples"_a, ReleaseGil());
  module.def("with_priors", &with_priors, "plain"_a, "scores"_a.noconvert(), "examples"_a,
             "priors"_a.noconvert(), ReleaseGil());
  module.def(
      "simplest_good_enough",
      [](const std::vector<Validation>& models) { return simplest_good_enough(models); },
      "models"_a);
  module.def("worth_refitting", &worth_refitting, "own"_a, "refitted"_a);
  module.def("worth_its_lines", &worth_its_lines, "lines"_a, "steps"_a);
  module.def("fits_clearly_better", &fits_clearly_better, "rival"_a, "usual"_a);
}

}  // namespace

void bind_rules(py::module_& module) {
  bind_preparation(module);
  bind_scorecards(module);
  bind_picking(module);
}

}  // namespace fsee::bindings
