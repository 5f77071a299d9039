#include "paths.hpp"
#include "sum_problems.hpp"

using namespace fsee;

namespace {

// Small whole numbers, whose sums of products are exact in any order.
std::vector<Strip> whole_strips(size_t count, Random& random) {
  std::vector<Strip> strips(count);
  for (Strip& strip : strips) {
    for (float& value : strip.value) value = static_cast<float>(random.below(41)) - 20;
  }
  return strips;
}

Basis pointers_to(const std::vector<Strip>& strips) {
  Basis basis;
  for (const Strip& strip : strips) basis.push_back(&strip);
  return basis;
}

Column head_of(const Strip& strip, size_t rows = kStripRows) {
  return {strip.value.begin(), strip.value.begin() + rows};
}

}  // namespace

TEST_CASE("inner products are added for every shape of tile, over whole lanes") {
  Random random(1);
  const auto a = whole_strips(9, random);
  const auto b = whole_strips(7, random);
  const Basis left = pointers_to(a);
  const Basis right = pointers_to(b);
  constexpr size_t kStride = 8;
  for (const size_t rows : {0, 1, 8, 9, 250}) {
    const size_t read = ceil_div(rows, kLanes) * kLanes;
    Column products(a.size() * kStride);
    for (size_t i = 0; i < a.size(); ++i) {
      for (size_t j = 0; j < b.size(); ++j)
        products[i * kStride + j] = naive_dot(head_of(a[i], read), head_of(b[j], read));
    }
    for (size_t high = 0; high <= a.size(); ++high) {
      for (size_t wide = 0; wide <= b.size(); ++wide) {
        const Column expected = column_of(products.size(), [&](size_t i) {
          return 0.5 + (i / kStride < high && i % kStride < wide ? products[i] : 0);
        });
        on_every_path([&] {
          Column out(expected.size(), 0.5);
          kernels().inner_products(Strips(left).first(high), Strips(right).first(wide), rows,
                                   out.data(), kStride);
          REQUIRE(out == expected);
        });
      }
    }
  }
}

TEST_CASE("combine, multiply and hat follow their formulas") {
  Random random(2);
  const auto strips = whole_strips(3, random);
  const Column weights{0.5, -3, 7};
  for (const size_t rows : {1, 8, 64, 65, 256}) {
    const auto at = [&](size_t strip, size_t r) { return double{strips[strip].value[r]}; };
    const Column sums =
        column_of(rows, [&](size_t r) { return at(0, r) / 2 - 3 * at(1, r) + 7 * at(2, r); });
    const Column products = column_of(rows, [&](size_t r) { return at(0, r) * at(1, r); });
    const Column hats =
        column_of(rows, [&](size_t r) { return std::max(0.0, 1 - std::abs(at(0, r) / 8 + 1)); });
    on_every_path([&] {
      Strip out = strips[2];
      kernels().combine(pointers_to(strips), weights.data(), rows, out);
      CHECK(head_of(out, rows) == sums);
      kernels().combine({}, nullptr, rows, out);
      CHECK(head_of(out, rows) == Column(rows));
      kernels().multiply(strips[0], strips[1], rows, out);
      CHECK(head_of(out, rows) == products);
      out = strips[0];
      kernels().hat(out, 0.125F, -1, rows, out);
      CHECK(head_of(out, rows) == hats);
    });
  }
}

TEST_CASE(
    "keep_highest keeps the first of the highest penalised values whose error is not negative") {
  Random random(6);
  const auto strips = whole_strips(8, random);
  Column highest(kStripRows, -INFINITY), labels(kStripRows);
  for (size_t k = 0; k < strips.size(); k += 2) {
    for (size_t r = 0; r < kStripRows; ++r) {
      const double value = strips[k].value[r] - 2 * strips[k + 1].value[r];
      if (strips[k + 1].value[r] >= 0 && value > highest[r]) highest[r] = value, labels[r] = k;
    }
  }
  on_every_path([&] {
    Strip found, found_labels;
    found.value.fill(-INFINITY);
    for (size_t k = 0; k < strips.size(); k += 2)
      kernels().keep_highest(strips[k], strips[k + 1], 2, k, found, found_labels);
    CHECK(head_of(found) == highest);
    CHECK(head_of(found_labels) == labels);
  });
}

TEST_CASE("subtract_rows rounds as a plain loop does, at every length") {
  Random random(3);
  for (size_t length = 0; length < 40; ++length) {
    const size_t stride = length + 1;
    const Column times = normal_columns(1, length % 5, random)[0];
    const Column rows = normal_columns(1, times.size() * stride, random)[0];
    const Column before = normal_columns(1, length + 2, random)[0];
    Column expected = before;
    for (size_t k = 0; k < times.size(); ++k) {
      for (size_t i = 0; i < length; ++i) expected[i + 1] -= times[k] * rows[k * stride + i];
    }
    on_every_path([&] {
      Column to = before;
      kernels().subtract_rows(rows.data(), stride, times, std::span(to).subspan(1, length));
      CHECK(to == expected);
    });
  }
}

TEST_CASE("the logistic kernel keeps its relative precision far into the tails") {
  Strip logit, y;
  for (size_t i = 0; i < kStripRows; ++i) {
    logit.value[i] = (static_cast<float>(i / 2) - 64) * 0.46F;
    y.value[i] = static_cast<float>(i % 2);
  }
  on_every_path([&] {
    Strip residual, weight, loss;
    kernels().logistic(logit, y, kStripRows, residual, weight, loss);
    for (size_t i = 0; i < kStripRows; ++i) {
      const double sign = 2 * y.value[i] - 1;
      const double margin = sign * logit.value[i];
      REQUIRE(residual.value[i] / (sign * chance_of(-margin)) == about(1, 1e-6));
      REQUIRE(weight.value[i] / (chance_of(margin) * chance_of(-margin)) == about(1, 1e-6));
      REQUIRE(loss.value[i] / std::log1p(std::exp(-margin)) == about(1, 1e-6));
    }
  });
}

TEST_CASE("a certain logit has a weight whose square is not subnormal") {
  const Strip logit{{1e30F, -1e30F}};
  const Strip y{{1, 1}};
  on_every_path([&] {
    Strip residual, weight, loss;
    kernels().logistic(logit, y, 2, residual, weight, loss);
    CHECK(largest_gap(head_of(residual, 2), Column{0, 1}) < 1e-12);
    CHECK(largest_gap(head_of(loss, 2), Column{0, 1e30F}) < 1e-12);
    CHECK(std::isnormal(weight.value[0] * weight.value[1]));
  });
}

TEST_CASE("the exponential keeps its relative precision down to its floor, in place too") {
  Strip at, ceiling;
  for (size_t i = 0; i < kStripRows; ++i) {
    ceiling.value[i] = static_cast<float>(i % 7) * 40 - 100;
    at.value[i] = ceiling.value[i] - static_cast<float>(i) * 0.140625F;  // exact in floats
  }
  at.value[5] = -INFINITY;
  for (const size_t rows : {1, 8, 9, 256}) {
    on_every_path([&] {
      Strip out = at;
      kernels().exponential(out, ceiling, rows, out);
      for (size_t i = 0; i < rows; ++i) {
        const double exponent = std::max<double>(at.value[i] - ceiling.value[i], -30);
        REQUIRE(out.value[i] / std::exp(exponent) == about(1, 1e-6));
      }
    });
  }
}

TEST_CASE("add_row and row_product agree with plain loops, on rows that are not aligned") {
  Random random(5);
  const auto strips = whole_strips(2, random);
  for (const size_t length : {0, 8, 16, 40, 128}) {
    const auto row = std::span(strips[0].value).subspan(1, length);
    const float* weights = &strips[1].value[3];
    const Column before = normal_columns(1, length + 2, random)[0];
    const double times = normal(random);
    Column expected = before;
    for (size_t i = 0; i < length; ++i) expected[i + 1] += times * row[i];
    on_every_path([&] {
      Column sums = before;
      kernels().add_row(row, times, &sums[1]);
      CHECK(sums == expected);
      CHECK(kernels().row_product(row, weights) ==
            std::inner_product(row.begin(), row.end(), weights, 0.0));
    });
  }
}

TEST_CASE("every path rounds the regression kernels alike") {
  Random random(4);
  std::vector<Strip> strips(7);
  for (Strip& strip : strips) {
    for (float& value : strip.value) value = static_cast<float>(5 * normal(random));
  }
  const Basis basis = pointers_to(strips);
  Columns first;
  on_every_path([&] {
    Columns results{Column(49)};
    std::array<Strip, 6> out;
    kernels().inner_products(basis, basis, kStripRows, results[0].data(), 7);
    kernels().combine(basis, results[0].data(), kStripRows, out[0]);
    kernels().hat(strips[0], 0.3F, 0.1F, kStripRows, out[1]);
    kernels().logistic(strips[0], Strip{}, kStripRows, out[2], out[3], out[4]);
    kernels().exponential(strips[0], out[4], kStripRows, out[5]);
    results.push_back({kernels().row_product(strips[0].value, strips[1].value.data())});
    for (const Strip& strip : out) results.push_back(head_of(strip));
    if (first.empty()) first = results;
    CHECK(results == first);
  });
}
