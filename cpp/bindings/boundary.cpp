// Binds the Markov boundary search on a table, with its effects, warnings and cross-validation.
#include "fsee/boundary/boundary.hpp"

#include "common.hpp"
#include "fsee/base/indexing.hpp"
#include "fsee/boundary/agreement.hpp"
#include "fsee/boundary/codes.hpp"
#include "fsee/boundary/constants.hpp"
#include "fsee/boundary/effects.hpp"
#include "fsee/boundary/held_out.hpp"
#include "fsee/boundary/near_copies.hpp"

namespace fsee::bindings {
namespace {

constexpr std::array<std::string_view, 3> kMethods{"auto", "sweep", "tsetlin"};
constexpr std::array<std::string_view, 7> kLimits{"exact", "columns", "rows",   "max_order",
                                                  "time",  "work",    "clauses"};
constexpr std::array<std::string_view, 3> kScales{"classes", "values", "ranks"};
constexpr std::array<std::string_view, 4> kQuantities{"mean", "median", "chance", "error"};

// A selection's inputs. The Python object keeps alive the arrays that the target views.
struct Problem {
  const Table* table;
  Target target;
  Subset candidates;
  BoundarySettings settings;
};

struct Selection {
  Boundary boundary;
  std::vector<Effect> effects;
  std::map<int, Subset> near_copies;
  Subset leaks, pooled, silent, codes;
};

// `numbers` are the columns that are tried as codes.
Selection select(const Problem& problem, const Subset& numbers) {
  const auto& [table, target, candidates, settings] = problem;
  Variables variables = variables_of(*table, candidates, target.equations(), settings.threads);
  Selection result{find_boundary(*table, variables, target, candidates, settings)};
  const Subset kept = result.boundary.features();
  Subset dropped = without(without(candidates, kept), result.boundary.outcome_copies);
  const Subset copies = sorted(
      concatenated(result.boundary.substitutes, [](const auto& entry) { return entry.second; }));
  result.effects = effects_of(*table, variables, target, result.boundary);
  result.near_copies = near_copies(*table, variables, kept, without(dropped, copies));
  result.leaks = likely_leaks(*table, target, without(kept, result.boundary.outcome_copies));
  result.pooled = filtered(kept, [&](int f) { return variables[f].has_too_many_labels(); });
  const double level =
      settings.alpha / 2 / static_cast<double>(std::max<size_t>(candidates.size(), 1));
  result.silent = filtered(sorted_distinct(concatenated(result.boundary.interactions)), [&](int f) {
    return significance(*table, Partition(target.outcome), {f}).log_p > std::log(level);
  });
  result.codes = likely_codes(*table, variables, target, result.boundary,
                              common(numbers, joined(kept, dropped)), level);
  return result;
}

py::dict tuples_of(const std::map<int, Subset>& sets) {
  py::dict tuples;
  for (const auto& [first, others] : sets) tuples[py::int_(first)] = as_tuple(others);
  return tuples;
}

// The effect as a dict of the fields of Python's `Effect`.
py::dict fields_of(const Effect& effect) {
  return py::dict("feature"_a = effect.feature,
                  "quantity"_a = kQuantities[static_cast<size_t>(effect.quantity)],
                  "outcome"_a = effect.outcome, "codes"_a = as_tuple(effect.codes),
                  "values"_a = as_tuple(effect.values),
                  "predictions"_a = as_tuple(effect.predictions), "shared"_a = effect.shared,
                  "partners"_a = as_tuple(effect.partners),
                  "split"_a = effect.split < 0 ? std::nullopt : std::optional(effect.split),
                  "split_code"_a = effect.split_code, "lower"_a = as_tuple(effect.lower),
                  "upper"_a = as_tuple(effect.upper));
}

// The selection as a dict of the fields of Python's `Boundary`.
py::dict fields_of(const Selection& selection) {
  const Boundary& found = selection.boundary;
  py::list effects;
  const auto links = mapped(found.links, [](const auto& entry) { return entry.second; });
  const auto interactions = mapped(found.interactions, as_tuple<int>);
  for (const Effect& effect : selection.effects) effects.append(fields_of(effect));
  return py::dict("links"_a = as_tuple(links), "interactions"_a = as_tuple(interactions),
                  "substitutes"_a = tuples_of(found.substitutes),
                  "target_copies"_a = as_tuple(found.outcome_copies), "order"_a = found.order,
                  "limit"_a = kLimits[static_cast<size_t>(found.limit)],
                  "used_clauses"_a = found.used_clauses, "out_of_time"_a = found.out_of_time,
                  "scale"_a = kScales[static_cast<size_t>(found.scale)], "effects"_a = effects,
                  "near_copies"_a = tuples_of(selection.near_copies),
                  "leaks"_a = as_tuple(selection.leaks), "silent"_a = as_tuple(selection.silent),
                  "fillers"_a = as_tuple(found.fillers), "codes"_a = as_tuple(selection.codes),
                  "pooled"_a = as_tuple(selection.pooled));
}

}  // namespace

void bind_boundary(py::module_& module) {
  module.attr("MOST_HELD_OUT_ROWS") = boundary::kMostHeldOutRows;
  py::class_<Problem>(module, "BoundaryProblem")
      .def(py::init([](const Table& table, Target target, const Relation& relation, Watch& watch,
                       const Subset& candidates, std::string_view method, double alpha,
                       int max_order, size_t size, int threads, std::uint64_t seed) {
             if (!relation.kinships.empty()) target.relation = &relation;
             return Problem{&table,
                            target,
                            candidates,
                            {named<Method>(kMethods, method, "there is no such method"), alpha,
                             max_order, threads, seed, &watch, size}};
           }),
           "table"_a, "target"_a, "relation"_a, "watch"_a, "candidates"_a, "method"_a, "alpha"_a,
           "max_order"_a, "size"_a, "threads"_a, "seed"_a, py::keep_alive<1, 2>(),
           py::keep_alive<1, 3>(), py::keep_alive<1, 4>(), py::keep_alive<1, 5>())
      .def(
          "select",
          [](const Problem& problem, const Subset& numbers) {
            return fields_of(without_gil([&] { return select(problem, numbers); }));
          },
          "numbers"_a)
      .def(
          "cross_validate",
          [](const Problem& p, std::string_view scale, const Subset& asked) {
            const auto fitted = named<Scale>(kScales, scale, "there is no such scale");
            const HeldOut found = without_gil([&] {
              return cross_validate(*p.table, p.target, p.candidates, p.settings, fitted, asked);
            });
            return py::dict("scores"_a = as_tuple(found.scores), "rows"_a = found.rows,
                            "losses"_a = as_tuple(found.losses),
                            "times_kept"_a = as_tuple(found.times_kept));
          },
          "scale"_a, "asked"_a);
}

}  // namespace fsee::bindings
