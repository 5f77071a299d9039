#include "fsee/terms/term.hpp"

#include <algorithm>
#include <bit>
#include <set>

namespace fsee {
namespace {

bool contains(const Term& whole, const Term& part) {
  return std::ranges::equal(whole, part, [](ShapedFeature a, ShapedFeature b) {
    return a.feature == b.feature && contains(a.shape, b.shape);
  });
}

}  // namespace

Term term_of(const Variables& variables, Subset features, Shape shape) {
  std::ranges::sort(features);
  Term term;
  for (const int feature : features) term.push_back({feature, variables[feature].resolve(shape)});
  return term;
}

Subset features_of(const Term& term) { return features_of(Sum{term}); }

Subset features_of(const Sum& sum) {
  std::set<int> features;
  for (const Term& term : sum) {
    for (const ShapedFeature factor : term) features.insert(factor.feature);
  }
  return {features.begin(), features.end()};
}

size_t width(const Variables& variables, const Term& term) {
  size_t product = 1;
  for (const ShapedFeature factor : term) product *= variables[factor.feature].width(factor.shape);
  return product;
}

size_t width(const Variables& variables, const Sum& sum) {
  size_t total = 0;
  for (const Term& term : sum) total += width(variables, term);
  return total;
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
  Sum parts = parts_of(term);
  std::erase_if(parts, [&](const Term& part) {
    return std::ranges::any_of(sum, [&](const Term& held) { return contains(held, part); });
  });
  return parts;
}

Sum with(Sum sum, const Term& term) {
  for (Term& part : new_parts(sum, term)) {
    std::erase_if(sum, [&](const Term& held) { return contains(part, held); });
    sum.push_back(std::move(part));
  }
  return sum;
}

Sum without(Sum sum, int feature) {
  std::erase_if(sum, [&](const Term& term) {
    return std::ranges::find(term, feature, &ShapedFeature::feature) != term.end();
  });
  return sum;
}

}  // namespace fsee
