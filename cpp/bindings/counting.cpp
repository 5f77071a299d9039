#include "common.hpp"
#include "fsee/base/indexing.hpp"
#include "fsee/fs_ee/meteorologists.hpp"
#include "fsee/fs_ee/superset_test.hpp"
#include "fsee/search/parents.hpp"

namespace fsee::bindings {
namespace {

Partition partition(const Table& table, const Array<Code>& outcome, const Subset& given) {
  const auto codes = view(outcome);
  require(codes.size() == table.rows() && !codes.empty(), "each row needs one outcome");
  require_features(given, table.features());
  const py::gil_scoped_release released;
  const int classes = *std::max_element(codes.begin(), codes.end()) + 1;
  return Partition({codes, classes}).given(table, given);
}

Subset others(const Table& table, Subset given) {
  std::sort(given.begin(), given.end());
  return without(first_features(table.features()), given);
}

void bind_tests(py::module_& module) {
  py::class_<Table>(module, "Table")
      .def(py::init<std::vector<int>>(), "arities"_a)
      .def("reserve", &Table::reserve, "rows"_a)
      .def(
          "append",
          [](Table& table, const Array<Code>& rows) {
            without_gil([&] { table.append(view(rows)); });
          },
          "rows"_a.noconvert())
      .def_property_readonly("arities", &Table::arities)
      .def_property_readonly("rows", &Table::rows);

  py::class_<Significance>(module, "Significance")
      .def(py::init<double, double, double>(), "statistic"_a, "expected"_a, "log_p"_a)
      .def_readonly("statistic", &Significance::statistic)
      .def_readonly("expected", &Significance::expected)
      .def_readonly("log_p", &Significance::log_p);
  py::class_<Finding>(module, "Finding")
      .def_readonly("features", &Finding::features)
      .def_readonly("test", &Finding::test);
  py::class_<Link>(module, "Parent")
      .def(py::init<int, Significance>(), "feature"_a, "test"_a)
      .def_readonly("feature", &Link::feature)
      .def_readonly("test", &Link::test);
  py::class_<SupersetSettings>(module, "SupersetSettings")
      .def(py::init<double, Row, double, int>(), "alpha"_a, "literal_rows"_a, "epsilon"_a,
           "threads"_a);

  module.def(
      "contingency",
      [](const Table& table, const Subset& features, double memory_budget) {
        return copied(without_gil([&] { return contingency(table, features, memory_budget); }));
      },
      "table"_a, "features"_a, "memory_budget"_a);
  module.def(
      "sweep",
      [](const Table& table, const Array<Code>& y, const Subset& given, int order, size_t top,
         bool by_statistic, int threads) {
        const Partition rows = partition(table, y, given);
        const SweepSettings settings{
            .order = order, .top = top, .by_statistic = by_statistic, .threads = threads};
        return without_gil([&] { return sweep(table, rows, others(table, given), settings); });
      },
      "table"_a, "y"_a.noconvert(), "given"_a, "order"_a, "top"_a, "by_statistic"_a, "threads"_a);
  module.def(
      "screen",
      [](const Table& table, const Array<Code>& y, const Subset& given, int order, size_t top,
         bool by_statistic, size_t shard, size_t shards) {
        const Partition rows = partition(table, y, given);
        const SweepSettings settings{.order = order,
                                     .top = top,
                                     .by_statistic = by_statistic,
                                     .shard = shard,
                                     .shards = shards};
        return without_gil([&] { return screen(table, rows, others(table, given), settings); });
      },
      "table"_a, "y"_a.noconvert(), "given"_a, "order"_a, "top"_a, "by_statistic"_a, "shard"_a,
      "shards"_a);
  module.def(
      "rank",
      [](const Table& table, const Array<Code>& y, const Subset& given,
         const std::vector<Subset>& screened, size_t top, bool by_statistic) {
        require(top >= 1, "no results were asked for");
        const Partition rows = partition(table, y, given);
        const SweepSettings settings{.top = top, .by_statistic = by_statistic};
        return without_gil([&] { return rank(table, rows, screened, settings); });
      },
      "table"_a, "y"_a.noconvert(), "given"_a, "screened"_a, "top"_a, "by_statistic"_a);
  module.def(
      "superset_test",
      [](const Table& table, const Array<Code>& y, size_t k, const SupersetSettings& settings) {
        const Partition rows = partition(table, y, {});
        const Subset all = first_features(table.features());
        return without_gil(
            [&] { return superset_test(table, rows, subsets_of(all, k), all, settings); });
      },
      "table"_a, "y"_a.noconvert(), "k"_a, "settings"_a);
}

void bind_meteorologists(py::module_& module) {
  py::class_<Meteorologists>(module, "Meteorologists")
      .def(py::init([](const std::vector<int>& arities, size_t outcomes, size_t k, Row m,
                       double epsilon, double memory_budget) {
             require_arities(arities);
             require(k <= arities.size(), "k is more than the number of features");
             const Subset all = first_features(arities.size());
             require_memory(Meteorologists::bytes(choose(all.size(), k),
                                                  total_cells(all, k, arities), outcomes),
                            memory_budget, "the meteorologists' tables");
             return Meteorologists(arities, subsets_of(all, k), outcomes, m, epsilon);
           }),
           "arities"_a, "outcomes"_a, "k"_a, "m"_a, "epsilon"_a, "memory_budget"_a)
      .def(
          "update",
          [](Meteorologists& learner, const Array<Code>& state, size_t outcome) {
            require_state(view(state), learner.arities());
            std::vector<double> one_hot(learner.width());
            one_hot.at(outcome) = 1;
            learner.update(view(state), one_hot);
          },
          "state"_a.noconvert(), "outcome"_a)
      .def(
          "predict",
          [](const Meteorologists& learner,
             const Array<Code>& state) -> std::optional<Array<double>> {
            require_state(view(state), learner.arities());
            std::vector<double> midpoint(learner.width());
            if (!learner.predict(view(state), learner.live(), midpoint)) return std::nullopt;
            return copied(midpoint);
          },
          "state"_a.noconvert())
      .def("state",
           [](const Meteorologists& learner) {
             const auto state = learner.state();
             return std::tuple(copied(state.counts), copied(state.sums), copied(state.live),
                               copied(state.error_gaps), copied(state.disputes));
           })
      .def(
          "restore",
          [](Meteorologists& learner, const Array<Row>& counts, const Array<double>& sums,
             const Array<int>& live, const Array<float>& error_gaps, const Array<Row>& disputes) {
            learner.restore(
                {listed(counts), listed(sums), listed(live), listed(error_gaps), listed(disputes)});
          },
          "counts"_a.noconvert(), "sums"_a.noconvert(), "live"_a.noconvert(),
          "error_gaps"_a.noconvert(), "disputes"_a.noconvert())
      .def("candidates", [](const Meteorologists& learner) {
        std::vector<Subset> live;
        for (const int c : learner.live()) live.push_back(learner.candidates()[c]);
        return live;
      });
}

}  // namespace

void bind_counting(py::module_& module) {
  bind_tests(module);
  bind_meteorologists(module);
}

}  // namespace fsee::bindings
