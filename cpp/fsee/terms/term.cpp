#include "fsee/terms/term.hpp"

#include <algorithm>
#include <bit>

namespace fsee {
namespace {

bool contains(const Term& whole, const Term& part) {
  return std::ranges::equal(whole, part, [](ShapedFeature a, ShapedFeature b) {
    return a.feature == b.feature && contains(a.shape, b.shape);
  });
}

}  // namespace

Term term_of(const Variables& variables, Subset features, Shape shape) {
  return mapped(sorted(std::move(features)),
                [&](int f) { return ShapedFeature{f, variables[f].resolve(shape)}; });
}

Subset features_of(const Term& term) {
  return sorted_distinct(mapped(term, &ShapedFeature::feature));
}

Subset features_of(const Sum& sum) { return features_of(concatenated(sum)); }

size_t width(const Variables& variables, const Term& term) {
  size_t product = 1;
  for (const ShapedFeature factor : term) product *= variables[factor.feature].width(factor.shape);
  return product;
}

size_t width(const Variables& variables, const Sum& sum) {
  return sum_of<size_t>(sum, [&](const Term& term) { return width(variables, term); });
}

Sum parts_of(const Term& term) {
  Sum parts((size_t{1} << term.size()) - 1);
  for (size_t chosen = 1; chosen <= parts.size(); ++chosen) {
    for (size_t rest = chosen; rest != 0; rest &= rest - 1)
      parts[chosen - 1].push_back(term[std::countr_zero(rest)]);
  }
  std::ranges::stable_sort(parts, {}, &Term::size);
  return parts;
}

Sum new_parts(const Sum& sum, const Term& term) {
  return filtered(parts_of(term), [&](const Term& part) {
    return std::ranges::none_of(sum, [&](const Term& held) { return contains(held, part); });
  });
}

Sum with(Sum sum, const Term& term) {
  for (Term& part : new_parts(sum, term)) {
    std::erase_if(sum, [&](const Term& held) { return contains(part, held); });
    sum.push_back(std::move(part));
  }
  return sum;
}

Sum without(Sum sum, int feature) {
  return filtered(std::move(sum), [&](const Term& term) {
    return std::ranges::find(term, feature, &ShapedFeature::feature) == term.end();
  });
}

}  // namespace fsee
