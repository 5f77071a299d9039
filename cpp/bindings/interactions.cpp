// Binds the screen for interactions, their null model, and their tests.
#include "common.hpp"
#include "fsee/base/indexing.hpp"
#include "fsee/count/planes.hpp"
#include "fsee/interactions/constants.hpp"
#include "fsee/interactions/linkage.hpp"
#include "fsee/interactions/screen.hpp"
#include "fsee/interactions/set_tests.hpp"
#include "fsee/terms/correlation.hpp"

namespace fsee::bindings {
namespace {

const Subset& checked_set(const Study& study, const Subset& set) {
  require_features(set, study.table.features());
  require(!set.empty() && std::ranges::is_sorted(set), "a set needs columns, in order");
  return set;  // NOLINT(*-return-const-ref-from-parameter): it is used within the call
}

std::vector<Subset> sets_in(const Study& study, const Array<std::int64_t>& rows) {
  require(rows.ndim() == 2, "each set needs a row");
  return mapped(numbers_below<size_t>(rows.shape(0)), [&](size_t i) {
    return checked_set(study, Subset(rows.data(i), rows.data(i) + rows.shape(1)));
  });
}

Scores checked_scores(const Study& study, std::span<const Row> rows,
                      std::span<const double> values) {
  require(!rows.empty() && std::ranges::is_sorted(rows) && rows.back() < study.table.rows(),
          "the scored rows must be the table's, in order");
  return {rows, values};
}

Array<double> array_of(const Matrix& matrix) {
  return Array<double>({matrix.rows(), matrix.columns()},
                       matrix.rows() == 0 ? nullptr : matrix[0].data());
}

// For each set: the statistic, the degrees of freedom and the log p of each of two tests.
Array<double> array_of(const std::vector<std::array<Significance, 2>>& tests) {
  Array<double> array({tests.size(), size_t{2}, size_t{3}});
  for (double* next = array.mutable_data(); const Significance& test : concatenated(tests))
    next = std::ranges::copy(std::array{test.statistic, test.expected, test.log_p}, next).out;
  return array;
}

void bind_study(py::module_& module) {
  py::class_<Study>(module, "Study")
      .def(py::init([](const Table& table, std::vector<int> missing, Subset given) {
             Study study{table, std::move(missing), std::move(given)};
             study.validate();
             return study;
           }),
           "table"_a, "missing"_a, "given"_a, py::keep_alive<1, 2>())
      .def(
          "round_scores",
          [](const Study& study, std::span<const Row> rows, std::span<const double> values) {
            return copied(
                RoundedScores(checked_scores(study, rows, values), study.table.rows()).groups);
          },
          "rows"_a, "scores"_a)
      .def(
          "screen",
          [](const Study& study, std::span<const Row> rows, std::span<const double> values,
             const Subset& features, const Planes& planes, int order, size_t top, double bar,
             double inflation, size_t shard, size_t shards, int threads, Watch& watch) {
            require_features(features, study.table.features());
            const Scores scores = checked_scores(study, rows, values);
            const SweepSettings settings{.order = order,
                                         .top = top,
                                         .threads = threads,
                                         .shard = shard,
                                         .shards = shards,
                                         .watch = &watch,
                                         .planes = &planes};
            return rows_of(without_gil([&] {
                             return screen_departures(study, scores, features, bar, inflation,
                                                      settings);
                           }),
                           order);
          },
          "rows"_a, "scores"_a, "features"_a, "planes"_a, "order"_a, "top"_a, "bar"_a,
          "inflation"_a, "shard"_a, "shards"_a, "threads"_a, "watch"_a)
      .def(
          "departures",
          [](const Study& study, std::span<const Row> rows, std::span<const double> values,
             const Array<std::int64_t>& sets) {
            const Scores scores = checked_scores(study, rows, values);
            Departures departures(study, scores);
            return array_of(mapped(sets_in(study, sets), [&](const Subset& set) {
              checkpoint();
              return departures.of(set);
            }));
          },
          "rows"_a, "scores"_a, "sets"_a)
      .def(
          "standardise",
          [](const Study& study, const Subset& snps, bool thins) {
            require_features(snps, study.table.features());
            Array<float> all({snps.size(), study.table.rows()});
            const std::span out(all.mutable_data(), all.size());
            const size_t written =
                without_gil([&] { return standardise_snps(study, snps, thins, out); });
            return Array<float>({written, study.table.rows()}, all.data(), all);
          },
          "snps"_a, "thins"_a);
}

void bind_null_model(py::module_& module) {
  py::class_<NullModel>(module, "NullModel")
      .def(py::init([](const Study& study, Target target, const Relation& relation,
                       const Subset& columns, const std::vector<Array<double>>& others, int bins,
                       int threads) {
             target.relation = relation.kinships.empty() ? nullptr : &relation;
             const auto covariates = mapped(others, view<double>);
             return without_gil([&] {
               return std::make_unique<NullModel>(study, target, columns, covariates, bins,
                                                  threads);
             });
           }),
           "study"_a, "target"_a, "relation"_a, "columns"_a, "others"_a, "bins"_a, "threads"_a,
           py::keep_alive<1, 2>(), py::keep_alive<1, 3>(), py::keep_alive<1, 4>())
      .def(
          "change",
          [](NullModel& model, const std::vector<Subset>& added,
             const std::vector<Subset>& removed) {
            for (const Subset& set : added) checked_set(model.study(), set);
            model.change(added, removed);
          },
          "added"_a, "removed"_a, ReleaseGil())
      .def_property_readonly("unexplained", &NullModel::unexplained)
      .def("scores",
           [](const NullModel& model) {
             return mapped(model.scores(), [](const Scores& scores) {
               return std::pair(
                   copied(scores.rows),
                   copied(std::vector<double>(scores.values.begin(), scores.values.end())));
             });
           })
      .def(
          "score_tests",
          [](const NullModel& model, const Array<std::int64_t>& rows) {
            const auto sets = sets_in(model.study(), rows);
            return array_of(without_gil([&] { return score_sets(model, sets); }));
          },
          "sets"_a)
      .def(
          "test",
          [](const NullModel& model, const Subset& set,
             double bar) -> std::optional<std::tuple<double, double, double>> {
            const auto test = test_set(model, checked_set(model.study(), set), bar);
            if (!test) return std::nullopt;
            return std::tuple(test->statistic, test->expected, test->log_p);
          },
          "set"_a, "bar"_a, ReleaseGil())
      .def(
          "effect",
          [](NullModel& model, const Subset& set) -> std::optional<std::pair<double, double>> {
            const auto effect = effect_of(model, checked_set(model.study(), set));
            if (!effect) return std::nullopt;
            return std::pair(effect->estimate, effect->error);
          },
          "set"_a, ReleaseGil())
      .def(
          "correlations",
          [](const NullModel& model, const Subset& others, const Subset& some) {
            const Table& table = model.study().table;
            require_features(others, table.features()), require_features(some, table.features());
            return array_of(
                rank_correlations(model.variables(), others, some,
                                  rows_up_to(table.rows(), interactions::kLinkageRows)));
          },
          "others"_a, "some"_a)
      .def("basis",
           [](const NullModel& model) {
             return array_of(basis_of(model, model.fit().sum(), true,
                                      {rows_up_to(model.study().table.rows())}));
           })
      .def(
          "bases",
          [](const NullModel& model, const Subset& set) {
            const auto strata = complete_cases(model.study(), checked_set(model.study(), set));
            std::vector bases{array_of(basis_of(model, model.with_parts({}, set), true, strata))};
            for (const Term& term : model.tested_terms(set))
              bases.push_back(array_of(basis_of(model, {term}, false, strata)));
            return bases;
          },
          "set"_a, "The basis functions of a set's parts, and then those of each of its shapes.");
}

}  // namespace

void bind_interactions(py::module_& module) {
  bind_study(module);
  bind_null_model(module);
  module.attr("LOSS_A_NAT") = kLossPerNat;
  module.def("log_chi_squared_tail", &log_chi_squared_tail, "statistic"_a, "freedom"_a);
}

}  // namespace fsee::bindings
