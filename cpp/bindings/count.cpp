#include "common.hpp"
#include "fsee/base/indexing.hpp"
#include "fsee/count/planes.hpp"
#include "fsee/count/sweep.hpp"

namespace fsee::bindings {
namespace {

constexpr std::array<std::string_view, 6> kTests{"conditional", "neighbour",    "spouse",
                                                 "in_context",  "sum_of_terms", "sandwich"};

Partition partition(const Table& table, const Array<Code>& y, const Subset& given) {
  const Outcome outcome = outcome_of(table, y);
  require_features(given, table.features());
  return without_gil([&] { return Partition(outcome).given(table, given); });
}

Subset others(const Table& table, Subset given) {
  std::sort(given.begin(), given.end());
  return without(first_features(table.features()), given);
}

// A row for each subset, all of one size.
template <class T>
Array<T> rows_of(const std::vector<Subset>& subsets, size_t order) {
  Array<T> rows({subsets.size(), order});
  T* next = rows.mutable_data();
  for (const Subset& subset : subsets) {
    require(subset.size() == order, "the subsets differ in size");
    next = std::ranges::copy(subset, next).out;
  }
  return rows;
}

// The subsets, their G and their log p.
auto columns_of(const std::vector<Link>& best) {
  std::vector<Subset> subsets;
  std::vector<double> statistics;
  std::vector<double> log_p;
  for (const Link& link : best) {
    subsets.push_back(link.features());
    statistics.push_back(link.statistic);
    log_p.push_back(link.log_p);
  }
  return std::tuple(
      best.empty() ? Array<std::int64_t>(0) : rows_of<std::int64_t>(subsets, subsets[0].size()),
      copied(statistics), copied(log_p));
}

void bind_link(py::module_& module) {
  py::class_<Link>(module, "Link")
      .def(py::init([](int feature, std::string_view test, double statistic, double log_p,
                       const Subset& given, double probability, std::optional<int> child) {
             require(feature >= 0 && child.value_or(0) >= 0 &&
                         std::ranges::all_of(given, [](int f) { return f >= 0; }),
                     "a link's features cannot be negative");
             require(!std::isnan(statistic + probability) && !std::isnan(log_p),
                     "a link's evidence must be numbers");
             return Link{.feature = feature,
                         .test = named<Test>(kTests, test, "there is no such test"),
                         .statistic = statistic,
                         .log_p = log_p,
                         .given = given,
                         .probability = probability,
                         .child = child.value_or(-1)};
           }),
           "feature"_a, "test"_a, "statistic"_a, "log_p"_a, "given"_a = Subset{},
           "probability"_a = 1.0, "child"_a = py::none())
      .def_readonly("feature", &Link::feature)
      .def_property_readonly("features", &Link::features)
      .def_property_readonly(
          "test", [](const Link& link) { return kTests[static_cast<size_t>(link.test)]; })
      .def_readonly("statistic", &Link::statistic)
      .def_readonly("log_p", &Link::log_p)
      .def_readonly("given", &Link::given)
      .def_readonly("probability", &Link::probability)
      .def_property_readonly("child", [](const Link& link) {
        return link.child < 0 ? std::nullopt : std::optional(link.child);
      });
}

void bind_watch(py::module_& module) {
  py::class_<Watch>(module, "Watch")
      .def(py::init([](std::optional<double> seconds) {
             auto watch = std::make_unique<Watch>();
             if (seconds) watch->time_budget.emplace(*seconds);
             return watch;
           }),
           "seconds"_a)
      .def_property_readonly("order", [](const Watch& watch) { return watch.order.load(); })
      .def_property_readonly("work", [](const Watch& watch) { return watch.work.load(); })
      .def_property_readonly("share_done", [](const Watch& w) { return w.share_done.load(); })
      .def_property_readonly("stopped", [](const Watch& watch) { return stopped(&watch); })
      .def("stop", [](Watch& watch) { watch.stop = true; });
}

void bind_sweeps(py::module_& module) {
  py::class_<Planes>(module, "Planes")
      .def(py::init([](const Table& table, const Subset& given, int threads) {
             return without_gil([&] { return sweep_planes(table, others(table, given), threads); });
           }),
           "table"_a, "given"_a, "threads"_a);
  module.def(
      "sweep",
      [](const Table& table, const Array<Code>& y, const Subset& given, int order, size_t top,
         bool by_statistic, int threads, Watch& watch) {
        const Partition rows = partition(table, y, given);
        const SweepSettings settings{.order = order,
                                     .top = top,
                                     .by_statistic = by_statistic,
                                     .threads = threads,
                                     .watch = &watch};
        watch.work = sweep_work(table, rows, others(table, given), order);
        watch.order = order;
        return columns_of(
            without_gil([&] { return sweep(table, rows, others(table, given), settings); }));
      },
      "table"_a, "y"_a.noconvert(), "given"_a, "order"_a, "top"_a, "by_statistic"_a, "threads"_a,
      "watch"_a);
  module.def(
      "screen",
      [](const Table& table, const Array<Code>& y, const Subset& given, int order, size_t top,
         bool by_statistic, size_t shard, size_t shards, int threads, const Planes& planes) {
        const Partition rows = partition(table, y, given);
        const SweepSettings settings{.order = order,
                                     .top = top,
                                     .by_statistic = by_statistic,
                                     .threads = threads,
                                     .shard = shard,
                                     .shards = shards,
                                     .planes = &planes};
        return rows_of<int>(
            without_gil([&] { return screen(table, rows, others(table, given), settings); }),
            order);
      },
      "table"_a, "y"_a.noconvert(), "given"_a, "order"_a, "top"_a, "by_statistic"_a, "shard"_a,
      "shards"_a, "threads"_a, "planes"_a);
  module.def(
      "sweep_work",
      [](const Table& table, const Array<Code>& y, const Subset& given, int order) {
        return sweep_work(table, partition(table, y, given), others(table, given), order);
      },
      "table"_a, "y"_a.noconvert(), "given"_a, "order"_a);
  module.def(
      "sweep_tasks",
      [](const Table& table, const Subset& given, int order) {
        return sweep_tasks(table, others(table, given), order);
      },
      "table"_a, "given"_a, "order"_a);
  module.def(
      "log_p_given_the_rest",
      [](const Table& table, const Array<Code>& y, const Subset& given, const Subset& features) {
        require_features(features, table.features());
        const Partition rows = partition(table, y, given);
        std::vector<double> log_p;
        for (const int feature : features)
          log_p.push_back(
              significance(table, rows.given(table, without(features, {feature})), {feature})
                  .log_p);
        return log_p;
      },
      "table"_a, "y"_a.noconvert(), "given"_a, "features"_a);
  module.def(
      "rank",
      [](const Table& table, const Array<Code>& y, const Subset& given,
         const std::vector<Subset>& screened, size_t top, bool by_statistic) {
        require(top >= 1, "no results were asked for");
        const Partition rows = partition(table, y, given);
        const SweepSettings settings{.top = top, .by_statistic = by_statistic};
        return columns_of(without_gil([&] { return rank(table, rows, screened, settings); }));
      },
      "table"_a, "y"_a.noconvert(), "given"_a, "screened"_a, "top"_a, "by_statistic"_a);
}

}  // namespace

void bind_count(py::module_& module) {
  bind_link(module);
  bind_watch(module);
  bind_sweeps(module);
}

}  // namespace fsee::bindings
