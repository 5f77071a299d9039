#include "fsee/terms/term.hpp"

#include "sum_problems.hpp"

using namespace fsee;

TEST_CASE("a term is sorted and resolved, and is as wide as the product of its factors") {
  const Frame frame({{0.5, 1.5, 2.5, 3.5}, {0, 1, 2, 3}});
  const Term term = frame.term({1, 0}, Shape::kCurve2);
  CHECK(term == Term{{0, Shape::kCurve2}, {1, Shape::kLevels}});
  CHECK(features_of(term) == Subset{0, 1});
  CHECK(width(frame.variables, term) == 6);
  CHECK(width(frame.variables, parts_of(term)) == 11);
}

TEST_CASE("a sum holds the parts of its terms, and no term that another contains") {
  const ShapedFeature a{0, Shape::kRank}, b{1, Shape::kLine}, c{2, Shape::kLevels};
  const ShapedFeature curve{0, Shape::kCurve4}, line{0, Shape::kLine};
  CHECK(parts_of({a, b, c}) == Sum{{a}, {b}, {c}, {a, b}, {a, c}, {b, c}, {a, b, c}});
  const Sum pair = with({}, {a, b});
  CHECK(pair == Sum{{a}, {b}, {a, b}});
  CHECK(with(pair, {a}) == pair);
  CHECK(with(pair, {curve}) == Sum{{b}, {a, b}, {curve}});
  CHECK(with(pair, {curve, b}) == Sum{{b}, {curve}, {curve, b}});
  CHECK(new_parts({{curve}}, {a, b}) == Sum{{b}, {a, b}});
  CHECK(new_parts(pair, {line}) == Sum{{line}});
  CHECK(without(with(pair, {c}), 0) == Sum{{b}, {c}});
  CHECK(features_of(Sum{{c}, {a, c}}) == Subset{0, 2});
}
