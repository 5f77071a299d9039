#include "fsee/count/sweep.hpp"
#include "paths.hpp"
#include "random_problems.hpp"

using namespace fsee;

TEST_CASE("a sweep finds the lowest loss on any threads and shards") {
  Random random(3);
  const Table table = random_table({3, 2, 20, 1, 3, 2, 16, 2, 2}, 600, random);
  const Partition rows(table.outcome(0));
  const Subset features = without(first_features(table.features()), {0});
  for (int order = 1; order <= 4; ++order) {
    const Subset best = std::ranges::min(subsets_of(features, order), {}, [&](const Subset& s) {
      return rows.refined(table, s).loss();
    });
    on_every_path([&] {
      SweepSettings settings{.order = order, .by_statistic = true, .threads = 3};
      CHECK(sweep(table, rows, features, settings).front().features() == best);
      std::vector<Subset> screened;
      for (settings.shards = 3; settings.shard < settings.shards; ++settings.shard) {
        for (const Subset& s : screen(table, rows, features, settings)) screened.push_back(s);
      }
      CHECK(rank(table, rows, screened, settings).front().features() == best);
    });
  }
}
