#include "fsee/terms/panel.hpp"

namespace fsee {

Panel::Panel(const Variables& variables) : variables_(variables) { ones_.value.fill(1); }

const Basis& Panel::basis_of(const Term& term) {
  const auto [place, fresh] = bases_.try_emplace(term);
  Basis& basis = place->second;
  if (!fresh) return basis;
  if (term.size() == 1) {
    auto& strips = factors_[term[0]];
    strips.resize(width(variables_, term));
    for (const Strip& strip : strips) basis.push_back(&strip);
    return basis;
  }
  const Basis& last = basis_of({term.back()});
  for (const Strip* first : basis_of({term.begin(), term.end() - 1})) {
    for (const Strip* second : last) {
      products_.push_back({first, second, &product_strips_.emplace_back()});
      basis.push_back(products_.back().out);
    }
  }
  return basis;
}

Basis Panel::add(const Sum& terms) {
  return concatenated(terms, [&](const Term& term) { return Strips(basis_of(term)); });
}

Basis Panel::add_with_constant(const Sum& terms) {
  Basis all = add(terms);
  all.insert(all.begin(), &ones_);
  return all;
}

void Panel::fill(std::span<const Row> rows, int feature, Row like) {
  for (auto& [factor, strips] : factors_) {
    const bool held = factor.feature == feature;
    variables_[factor.feature].expand(factor.shape, held ? std::span(&like, 1) : rows,
                                      strips.data());
    if (!held) continue;
    for (Strip& strip : strips) strip.value.fill(float{strip.value[0]});
  }
  const Kernels& simd = kernels();
  for (const Product& p : products_) simd.multiply(*p.first, *p.second, rows.size(), *p.out);
}

Strips Weighted::of(Strips basis, const Strip& weight, size_t rows) {
  if (strips_.size() < basis.size()) {
    strips_.resize(basis.size());
    basis_ = mapped(strips_, [](const Strip& strip) { return &strip; });
  }
  const Kernels& simd = kernels();
  for (size_t i = 0; i < basis.size(); ++i) simd.multiply(*basis[i], weight, rows, strips_[i]);
  return Strips(basis_).first(basis.size());
}

void add_products(Strips a, Strips b, size_t rows, Matrix& out) {
  if (!a.empty()) kernels().inner_products(a, b, rows, out[0].data(), out.columns());
}

void add_upper_products(Strips a, Strips b, size_t rows, Matrix& out) {
  constexpr size_t kBand = 4;  // the rows of the result that `inner_products` computes at once
  for (size_t i = 0; i < a.size(); i += kBand) {
    kernels().inner_products(a.subspan(i, std::min(kBand, a.size() - i)), b.subspan(i), rows,
                             &out[i][i], out.columns());
  }
}

void add_products(Strips a, const Strip& b, size_t rows, std::span<double> out) {
  const std::array one{&b};
  kernels().inner_products(a, one, rows, out.data(), 1);
}

}  // namespace fsee
