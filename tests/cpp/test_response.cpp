#include "fsee/terms/response.hpp"

#include "fsee/terms/constants.hpp"
#include "sum_problems.hpp"

using namespace fsee;

namespace {

Column left_side(const Equation& equation) {
  return column_of(equation.rows.size(),
                   [&](size_t i) { return equation.y[i / kStripRows].value[i % kStripRows]; });
}

}  // namespace

TEST_CASE("numbers are standardised on the rows that are fitted, at any size") {
  for (const double unit : {1.0, 1e-300, 5e307}) {
    const Response response = Response::of_numbers(Column{-3 * unit, 99, unit}, {0, 2});
    CHECK(response.mean / unit == about(-1));
    CHECK(response.deviation / unit == about(2));
    CHECK(left_side(response.equations[0]) == Column{-1, 1});
  }
  const Response constant = Response::of_numbers(Column(7, 0.1), rows_up_to(7));
  CHECK(constant.deviation == 0);
  CHECK(left_side(constant.equations[0]) == Column(7));
}

TEST_CASE("classes are a chain, each against the rarer ones") {
  const Frame frame({Column(6)}, {3, 0, 3, 1, 0, 3});
  CHECK(chain_order(frame.table, frame.target.outcome) == Subset{3, 0, 1});
  const Response response = frame.response();
  REQUIRE(response.equations.size() == 2);
  CHECK(left_side(response.equations[0]) == Column{1, 0, 1, 0, 0, 1});
  CHECK(response.equations[1].rows == std::vector<Row>{1, 3, 4});
  CHECK(left_side(response.equations[1]) == Column{1, 0, 1});
  CHECK(Frame({Column(2)}, {1, 1}).response().equations.size() == 1);
  const Frame many({Column(50)}, column_of(50, [](size_t r) { return r; }));
  CHECK(many.response().equations.size() == terms::kMostClasses - 1);
}

TEST_CASE("the chain of equally common classes does not depend on their labels") {
  Random random(1);
  const Columns x{random_labels(50, 40, random)};
  const Frame frame(x, column_of(40, [](size_t r) { return r % 4; }));
  const Frame relabelled(x, column_of(40, [](size_t r) { return 3 - r % 4; }));
  Subset order = chain_order(relabelled.table, relabelled.target.outcome);
  for (int& label : order) label = 3 - label;
  CHECK(order == chain_order(frame.table, frame.target.outcome));
}

TEST_CASE("a sample of rows takes one from each stretch, out of step with any cycle") {
  CHECK(rows_up_to(3, 5) == std::vector<Row>{0, 1, 2});
  const auto rows = rows_up_to(1000, 250);
  REQUIRE(rows.size() == 250);
  std::array<int, 4> phases{};
  for (size_t i = 0; i < rows.size(); ++i) {
    REQUIRE(rows[i] / 4 == i);
    ++phases[rows[i] % 4];
  }
  CHECK(std::ranges::min(phases) > 40);
}

TEST_CASE("a target's ranks are fitted as logits, and a chain's logits give chances") {
  const Frame frame({Column(4)}, {9e9, -1, 2, 2});
  CHECK(numbers_on(frame.target, Scale::kValues) == frame.y);
  CHECK(largest_gap(numbers_on(frame.target, Scale::kRanks),
                    Column{std::log(7), -std::log(7), 0, 0}) < 1e-12);
  Matrix logits(2, 2);
  logits[0][0] = std::log(3), logits[0][1] = -1000, logits[1][1] = 1000;
  const Matrix chances = chances_of(logits);
  const Columns expected{{0.75, 0}, {0.125, 1}, {0.125, 0}};
  for (size_t c = 0; c < 3; ++c) CHECK(largest_gap(chances[c], expected[c]) < 1e-12);
}

TEST_CASE("a target with bad values or groups is refused") {
  const std::vector<Code> codes{0, 1};
  const auto check = [&](const Column& values, const std::vector<Row>& groups) {
    const Relation relation{.blocks = groups};
    require_target({{codes, 2}, values, true, &relation}, 2);
  };
  CHECK_NOTHROW(check({1, 2}, {1, 1}));
  CHECK_THROWS_AS(check({}, {}), std::invalid_argument);
  CHECK_THROWS_AS(check({1}, {}), std::invalid_argument);
  CHECK_THROWS_AS(check({1, INFINITY}, {}), std::invalid_argument);
  CHECK_THROWS_AS(check({1, 2}, {0}), std::invalid_argument);
}
