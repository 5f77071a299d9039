#include "fsee/search/stepwise.hpp"

#include "sum_problems.hpp"

using namespace fsee;

TEST_CASE("a stepwise search finds a line, a curve, a label and a product of kept columns") {
  for (const bool logistic : {false, true}) {
    Random random(1);
    Columns x = normal_columns(10, 1000, random);
    x[7] = random_labels(3, 1000, random);
    Frame frame(x, column_of(1000, [&](size_t r) {
                  const double mean = x[1][r] + x[2][r] + x[1][r] * x[2][r] +
                                      2 * std::abs(x[4][r]) - 3 * (x[7][r] == 1);
                  return logistic ? toss(mean, random) : mean + normal(random);
                }));
    const Response response = frame.response();
    const FoundSum found = find_sum(frame.variables, response, {.candidates = frame.all()});
    REQUIRE(features_of(found.model.sum()) == Subset{1, 2, 4, 7});
    CHECK(std::ranges::any_of(found.model.sum(),
                              [](const Term& term) { return features_of(term) == Subset{1, 2}; }));
    CHECK(found.interactions.empty());
    CHECK(found.links.size() == 4);
    const Regression rest = found.model.refitted(without(found.model.sum(), 7));
    const Link& link = found.links.at(7);
    CHECK(link.feature == 7);
    CHECK(link.test == Test::kSumOfTerms);
    CHECK(link.log_p ==
          about(rest.test(rest.deviance() - found.model.deviance(), link.expected).log_p, 1e-3));
  }
}

TEST_CASE("a proxy that entered first is pruned, unless it is fixed or the search only grows") {
  Random random(2);
  Columns x = normal_columns(4, 500, random);
  for (size_t r = 0; r < 500; ++r) x[2][r] = x[0][r] + x[1][r] + x[2][r] / 2;
  Frame frame(x, column_of(500, [&](size_t r) { return x[0][r] + x[1][r] + normal(random) / 2; }));
  const Response response = frame.response();
  const auto kept = [&](StepwiseSearch search) {
    search.candidates = frame.all();
    const FoundSum found = find_sum(frame.variables, response, search);
    const Subset features = features_of(found.model.sum());
    CHECK(found.links.size() == features.size() - search.fixed.size());
    return features;
  };
  CHECK(kept({}) == Subset{0, 1});
  CHECK(kept({.grow_only = true}) == Subset{0, 1, 2});
  CHECK(kept({.start = frame.lines({2, 3}), .fixed = {2, 3}}) == Subset{0, 1, 2, 3});
  Watch watch;
  watch.stop = true;
  CHECK(kept({.watch = &watch}) == Subset{2});
}

TEST_CASE("columns that matter only together need a proposer") {
  Random random(3);
  const Columns x = normal_columns(6, 500, random);
  Frame frame(x, column_of(500, [&](size_t r) { return x[1][r] * x[4][r] + normal(random); }));
  const Response response = frame.response();
  CHECK(find_sum(frame.variables, response, {.candidates = frame.all()}).links.empty());
  const BoundarySettings settings;
  InteractionProposer proposer(frame.variables, frame.all(), settings);
  const FoundSum found =
      find_sum(frame.variables, response, {.candidates = frame.all(), .proposer = &proposer});
  CHECK(features_of(found.model.sum()) == Subset{1, 4});
  CHECK(found.interactions == std::vector<Subset>{{1, 4}});
}

TEST_CASE("in noise, a search keeps a column no more often than alpha") {
  Random random(4);
  const Columns x = normal_columns(8, 100, random);
  Frame frame(x);
  int kept = 0;
  for (int trial = 0; trial < 100; ++trial) {
    const Response noise = Response::of_numbers(normal_columns(1, 100, random)[0], frame.rows());
    kept +=
        !find_sum(frame.variables, noise, {.candidates = frame.all(), .alpha = 0.2}).links.empty();
  }
  CHECK(kept > 2);
  CHECK(kept <= 20);
}
