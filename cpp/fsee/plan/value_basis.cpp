#include "fsee/plan/value_basis.hpp"

#include <set>

#include "fsee/base/random.hpp"
#include "fsee/model/ancestors.hpp"
#include "fsee/plan/constants.hpp"

namespace fsee {
namespace {

class BasisBuilder {
 public:
  explicit BasisBuilder(LearnedMdp& model)
      : model_(model),
        mdp_(model.mdp()),
        features_(common(model.features(), first_features(model.log().observed()))) {
    std::vector<std::pair<Row, Indicator>> singles;
    for (const int feature : features_) {
      std::vector<Row> counts(mdp_.arities()[feature]);
      for (const Code value : model.log().table().column(feature)) ++counts[value];
      for (const Code value : model.log().next(feature).codes) ++counts[value];
      *std::ranges::max_element(counts) = 0;
      for (size_t value = 0; value < counts.size(); ++value) {
        if (counts[value] > 0) singles.push_back({counts[value], {feature, Code(value)}});
      }
    }
    std::ranges::sort(singles, std::greater());
    singles.resize(std::min(singles.size(), kMostBasisValues));
    for (const auto& [count, indicator] : singles) {
      values_[indicator.feature].push_back(indicator.value);
      basis_.push_back({indicator});
    }
  }

  std::vector<Monomial> run() {
    std::set<Subset> tables;
    for (const int id : mdp_.all_rewards()) tables.insert(scope_of(id));
    for (const int id : mdp_.all_terminations()) tables.insert(scope_of(id));
    std::set<Subset> pairs;
    for (const int feature : features_) {
      for (const int parent : without(parents_of(feature), {feature}))
        pairs.insert(joined({feature}, {parent}));
    }
    for (const Subset& scope : tables) add_products(scope);
    for (size_t size = 2; size < kMostBasisOrder; ++size) {
      for (const Subset& scope : tables) {
        if (size >= scope.size() || choose(scope.size(), size) > kMostBasisTerms) continue;
        for (const Subset& part : subsets_of(scope, size)) add_products(part);
      }
    }
    for (const Subset& pair : pairs) {
      if (values_[pair[0]].size() * values_[pair[1]].size() <= kMostPairProducts)
        add_products(pair);
    }
    add_levels();
    return std::move(basis_);
  }

 private:
  Subset scope_of(int id) const { return common(sorted(mdp_.factor(id).scope), features_); }

  Subset parents_of(int feature) const {
    return common(sorted_distinct(concatenated(model_.dynamics(feature).domains(), &Domain::scope)),
                  features_);
  }

  void add_levels() {
    const Subset amounts = filtered(features_, [&](int f) {
      return values_[f].size() * values_[f].size() > kMostPairProducts;
    });
    std::set<Subset> pairs;
    for (const int feature : amounts) {
      const Subset ancestors = sorted_ancestors({feature}, [&](int f) { return parents_of(f); });
      for (const int other : without(common(ancestors, amounts), {feature}))
        pairs.insert(joined({feature}, {other}));
    }
    for (const Subset& pair : pairs) {
      if (static_cast<double>(basis_.size()) < kMostBasisTerms && !added_.contains(pair))
        basis_.push_back({{pair[0], Indicator::kLevel}, {pair[1], Indicator::kLevel}});
    }
  }

  void add_products(const Subset& scope) {
    double count = 1;
    for (const int feature : scope) count *= static_cast<double>(values_[feature].size());
    if (scope.size() < 2 || count == 0 ||
        static_cast<double>(basis_.size()) + count > kMostBasisTerms ||
        !added_.insert(scope).second)
      return;
    std::vector<Monomial> products(1);
    for (const int feature : scope) {
      std::vector<Monomial> longer;
      for (const Monomial& product : products) {
        for (const Code value : values_[feature])
          longer.emplace_back(product).push_back({feature, value});
      }
      products = std::move(longer);
    }
    basis_.insert(basis_.end(), products.begin(), products.end());
  }

  const LearnedMdp& model_;
  const FactoredMdp& mdp_;
  Subset features_;
  std::map<int, std::vector<Code>> values_;
  std::set<Subset> added_;
  std::vector<Monomial> basis_{{}};
};

}  // namespace

std::vector<Monomial> value_basis(LearnedMdp& model) { return BasisBuilder(model).run(); }

std::uint64_t key_of(const Monomial& monomial) {
  const auto hash = [](Indicator each) { return Random(each.feature, each.value).bits(); };
  return sum_of<std::uint64_t>(monomial, hash);
}

}  // namespace fsee
