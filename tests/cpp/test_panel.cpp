#include "fsee/terms/panel.hpp"

#include "sum_problems.hpp"

using namespace fsee;

TEST_CASE("a panel holds every product of its factors' functions, on the rows that it is given") {
  Random random(1);
  const Frame frame({normal_columns(1, 600, random)[0], random_labels(3, 600, random),
                     normal_columns(1, 600, random)[0]});
  const Term term = frame.term({0, 1, 2}, Shape::kCurve2);
  const Columns alone = design_of(frame, {{term[0]}, {term[1]}, {term[2]}});
  Panel panel(frame.variables);
  const Basis basis = panel.add({term});
  REQUIRE(basis.size() == 8);
  CHECK(panel.add({term}) == basis);
  constexpr Row kLike = 7;
  for (const auto& rows : {rows_up_to(256), rows_up_to(600, 100), std::vector<Row>{597, 598}}) {
    for (const int held : {-1, 0, 1}) {
      panel.fill(rows, held, kLike);
      for (size_t k = 0; k < basis.size(); ++k) {
        const Column expected = column_of(rows.size(), [&](size_t i) {
          return alone[1 + k / 4][held == 0 ? kLike : rows[i]] *
                 alone[3 + k / 2 % 2][held == 1 ? kLike : rows[i]] * alone[5 + k % 2][rows[i]];
        });
        CHECK(largest_gap(Column(basis[k]->value.begin(), basis[k]->value.begin() + rows.size()),
                          expected) < 1e-6);
      }
    }
  }
}

TEST_CASE("weighted products of a basis match naive sums, and ignore what earlier rows left") {
  Random random(2);
  const Frame frame(normal_columns(6, 100, random));
  const Columns design = design_of(frame, frame.lines(frame.all()));
  Panel panel(frame.variables);
  const Basis basis = panel.add_with_constant(frame.lines(frame.all()));
  constexpr size_t kFilled = 21;
  panel.fill(frame.rows());
  panel.fill(rows_up_to(kFilled));
  Strip weight;
  for (size_t r = 0; r < kFilled; ++r) weight.value[r] = static_cast<float>(random.uniform());
  Weighted weighted;
  CHECK(weighted.of(Strips(basis).first(2), weight, kFilled).size() == 2);
  const Strips left = weighted.of(basis, weight, kFilled);
  Matrix whole(7, 7), upper(7, 7);
  Column sums(7);
  add_products(left, basis, kFilled, whole);
  add_upper_products(left, basis, kFilled, upper);
  add_products(basis, weight, kFilled, sums);
  for (size_t i = 0; i < 7; ++i) {
    const Column own = column_of(kFilled, [&](size_t r) { return design[i][r] * weight.value[r]; });
    CHECK(sums[i] == about(naive_dot(own, design[0])));
    for (size_t j = 0; j < 7; ++j) {
      CHECK(whole[i][j] == about(naive_dot(own, design[j])));
      if (j >= i) CHECK(upper[i][j] == whole[i][j]);
    }
  }
}
