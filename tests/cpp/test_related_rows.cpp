#include "fsee/related/copies.hpp"
#include "fsee/related/find_relation.hpp"
#include "fsee/terms/related_test.hpp"
#include "fsee/terms/score_test.hpp"
#include "sum_problems.hpp"

using namespace fsee;

namespace {

Relation series_of(size_t rows) {
  return {{{Kinship::Kind::kSeries, Chains::of_series(rows_up_to(rows))}}};
}

Column drifting(size_t rows, double memory, Random& random) {
  double level = 0;
  return column_of(rows, [&](size_t) { return level = memory * level + normal(random); });
}

// Of the columns' lines, the shares that the score test and the related test find at p < 0.05.
std::pair<double, double> shares_passing(const Frame& frame) {
  const Response response = frame.response();
  const Regression model = frame.fit(response, {});
  RelatedTest test(response);
  double by_score = 0, by_relation = 0;
  for (const Term& term : frame.lines(frame.all())) {
    by_score += score_tests(model, {term}, 1)[0].log_p < std::log(0.05);
    by_relation += test(model, term, std::log(0.05)).log_p < std::log(0.05);
  }
  return {by_score / std::ssize(frame.x), by_relation / std::ssize(frame.x)};
}

}  // namespace

TEST_CASE(
    "contrasts keep a column's length, and part it into what varies within and between units") {
  Random random(1);
  const auto units =
      mapped(rows_up_to(700), [&](Row) { return random.below(1 + random.below(60)); });
  const Kinship kinship{Kinship::Kind::kGroups, Chains::of_units(units, rows_up_to(700))};
  const Contrasts contrasts(kinship, rows_up_to(700), View::kLevels);
  Floats column(700);
  std::map<Row, Average> means;
  double squares = 0;
  for (size_t r = 0; r < 700; ++r) {
    column[r] = static_cast<float>(normal(random) + units[r] % 3);
    means[units[r]].add(column[r]), squares += column[r] * column[r];
  }
  const double between =
      sum_of(means, [](const auto& unit) { return unit.second.sum * unit.second.mean(); });
  contrasts.rotate(column);
  const std::vector<double> energies = contrasts.energies(column);
  CHECK(sum_of(energies) == about(squares));
  CHECK(sum_of(std::span(energies).subspan(contrasts.spans())) == about(between));
  CHECK(sum_of(std::span(contrasts.sizes()).subspan(contrasts.spans())) == means.size());
}

TEST_CASE("a relation follows rows that are dropped or repeated") {
  const Relation relation = related_by({1, 0, 1, 2}).taken(std::vector<Row>{0, 2, 2, 3});
  REQUIRE(relation.kinships.size() == 2);
  CHECK(relation.kinships[0].chains.numbers() == std::vector<Row>{0, 0, 0, 1});
  CHECK(relation.kinships[1].chains.numbers() == std::vector<Row>{0, 1, 1, 2});
  CHECK(relation.blocks == std::vector<Row>{1, 1, 1, 2});
}

TEST_CASE("repeated subjects fool the score test, and not the related test") {
  for (const bool logistic : {false, true}) {
    Random random(4);
    const auto groups = mapped(rows_up_to(300), [](Row r) { return r % 50; });
    Columns x = normal_columns(401, 50, random);
    for (Column& column : x) column = gathered(column, groups);
    const Column y = column_of(300, [&](size_t r) { return logistic ? x[400][r] > 0 : x[400][r]; });
    x.pop_back();
    Frame frame(x, y);
    frame.relate(related_by(groups));
    const auto [by_score, by_relation] = shares_passing(frame);
    CHECK(by_score > 0.3);
    CHECK(by_relation < 0.06);
    CHECK(by_relation > 0.005);
  }
}

TEST_CASE("series and random walks fool the score test, and not the related test") {
  for (const double memory : {0.8, 0.95, 1.0}) {
    Random random(5);
    Frame frame(mapped(first_features(400), [&](int) { return drifting(500, memory, random); }),
                drifting(500, memory, random));
    frame.relate(series_of(500));
    const auto [by_score, by_relation] = shares_passing(frame);
    CHECK(by_score > 0.25);
    CHECK(by_relation < 0.07);
    CHECK(by_relation > 0.005);
  }
}

TEST_CASE("a test that follows a growing model equals one that is made afresh") {
  Random random(6);
  const Columns x = mapped(first_features(3), [&](int) { return drifting(600, 0.9, random); });
  const Column error = drifting(600, 0.9, random);
  Frame frame(x, column_of(600, [&](size_t r) { return x[0][r] + x[2][r] / 4 + error[r]; }));
  frame.relate(series_of(600));
  const Response response = frame.response();
  RelatedTest following(response);
  following(frame.fit(response, frame.lines({0})), frame.term({2}), -1e9);
  const Regression larger = frame.fit(response, frame.lines({0, 1}));
  const Significance afresh = RelatedTest(response)(larger, frame.term({2}), -1e9);
  CHECK(afresh.log_p < -5);
  CHECK(following(larger, frame.term({2}), -1e9).statistic == about(afresh.statistic));
}

TEST_CASE("copies are found among real rows, and rows of few values repeat by chance") {
  Random random(7);
  const auto origins = mapped(rows_up_to(300), [](Row r) { return r % 100; });
  const Columns x = mapped(normal_columns(4, 100, random),
                           [&](const Column& column) { return gathered(column, origins); });
  const Frame copied({x[0], x[1], x[2]}, x[3]);
  CHECK(first_copies(copied.table, copied.target, copied.all()) == origins);
  const Frame bits(mapped(first_features(8), [&](int) { return random_labels(2, 900, random); }),
                   random_labels(2, 900, random));
  CHECK(first_copies(bits.table, bits.target, bits.all()).empty());
}

TEST_CASE("rows are related only if both the columns and the errors are alike") {
  for (const int alike : {0, 1, 2, 3}) {
    Random random(8);
    const Columns x =
        mapped(first_features(5), [&](int) { return drifting(800, alike % 2 * 0.9, random); });
    const Column error = drifting(800, alike >= 2 ? 0.9 : 0, random);
    const Frame frame(x, column_of(800, [&](size_t r) { return x[0][r] / 4 + error[r]; }));
    const Relation found = find_relation(frame.table, frame.target, frame.all(), {}).relation;
    CHECK(found.kinships.size() == (alike == 3 ? 1 : 0));
    CHECK(found.in_order == (alike == 3));
  }
}
