// Binds G tests, the exhaustive search of feature subsets, and the watch on a search's progress.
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

constexpr std::array<std::string_view, 2> kRankings{"statistic", "significance"};

RankBy ranking(std::string_view name) {
  return named<RankBy>(kRankings, name, "there is no such ranking");
}

Subset checked(const Table& table, Subset features) {
  require_features(features, table.features());
  return features;
}

std::vector<Shortlist::Entry> entries_of(const Array<std::int64_t>& rows) {
  require(rows.ndim() == 2 && rows.shape(1) > 1, "each screened set needs a row");
  std::vector<Shortlist::Entry> entries;
  for (const std::int64_t* row = rows.data(); row < rows.data() + rows.size(); row += rows.shape(1))
    entries.emplace_back(*row, Subset(row + 1, row + rows.shape(1)));
  return entries;
}

// Three arrays: each link's feature subset, G statistic and log p-value.
auto columns_of(const std::vector<Link>& best) {
  Array<std::int64_t> subsets = best.empty()
                                    ? Array<std::int64_t>(0)
                                    : Array<std::int64_t>({best.size(), best[0].features().size()});
  const auto features = concatenated(best, &Link::features);
  std::ranges::copy(features, subsets.mutable_data());
  return std::tuple(subsets, copied(mapped(best, &Link::statistic)),
                    copied(mapped(best, &Link::log_p)));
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
      .def(py::init([](const Table& table, const Subset& features, int threads) {
             return without_gil(
                 [&] { return sweep_planes(table, checked(table, features), threads); });
           }),
           "table"_a, "features"_a, "threads"_a);
  module.def(
      "screen",
      [](const Table& table, const Array<Code>& y, const Subset& given, const Subset& features,
         const Planes& planes, int order, size_t top, std::string_view by, size_t shard,
         size_t shards, int threads, Watch& watch) {
        const Partition rows = partition(table, y, given);
        const SweepSettings settings{.order = order,
                                     .top = top,
                                     .by = ranking(by),
                                     .threads = threads,
                                     .shard = shard,
                                     .shards = shards,
                                     .watch = &watch,
                                     .planes = &planes};
        watch.work = sweep_work(table, rows, checked(table, features), order);
        watch.order = order;
        return rows_of(without_gil([&] { return screen(table, rows, features, settings); }), order);
      },
      "table"_a, "y"_a.noconvert(), "given"_a, "features"_a, "planes"_a, "order"_a, "top"_a, "by"_a,
      "shard"_a, "shards"_a, "threads"_a, "watch"_a);
  module.def(
      "rank",
      [](const Table& table, const Array<Code>& y, const Subset& given,
         const Array<std::int64_t>& screened, size_t top, std::string_view by) {
        require(top >= 1, "no results were asked for");
        const Partition rows = partition(table, y, given);
        const SweepSettings settings{.top = top, .by = ranking(by)};
        auto entries = entries_of(screened);
        return columns_of(
            without_gil([&] { return rank(table, rows, std::move(entries), settings); }));
      },
      "table"_a, "y"_a.noconvert(), "given"_a, "screened"_a, "top"_a, "by"_a);
  module.def(
      "sweep_work",
      [](const Table& table, const Array<Code>& y, const Subset& given, const Subset& features,
         int order) {
        return sweep_work(table, partition(table, y, given), checked(table, features), order);
      },
      "table"_a, "y"_a.noconvert(), "given"_a, "features"_a, "order"_a);
  module.def(
      "sweep_tasks",
      [](const Table& table, const Subset& features, int order) {
        return sweep_tasks(table, checked(table, features), order);
      },
      "table"_a, "features"_a, "order"_a);
}

}  // namespace

void bind_count(py::module_& module) {
  bind_link(module);
  bind_watch(module);
  bind_sweeps(module);
}

}  // namespace fsee::bindings
