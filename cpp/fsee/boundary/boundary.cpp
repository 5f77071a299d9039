#include "fsee/boundary/boundary.hpp"

#include <unordered_map>

#include "fsee/base/indexing.hpp"
#include "fsee/boundary/agreement.hpp"
#include "fsee/boundary/discrete_boundary.hpp"
#include "fsee/boundary/resize.hpp"
#include "fsee/boundary/sum_boundary.hpp"
#include "fsee/data/canonical.hpp"

namespace fsee {
namespace {

struct Distinct {
  Subset features;
  std::map<int, Subset> substitutes;
  Subset target_copies;
};

// Sets aside recodings of the target or of earlier columns. Real-valued ones must also rank alike.
Distinct set_aside_copies(const Table& table, const Variables& variables, const Target& target,
                          const Subset& candidates) {
  Distinct distinct{.target_copies = target_copies(table, target, candidates)};
  std::unordered_map<std::uint64_t, Subset> by_codes;
  for (const int feature : without(candidates, distinct.target_copies)) {
    checkpoint();
    const Variable& variable = variables[feature];
    Subset& alike = by_codes[fingerprint(table.outcome(feature))];
    const auto original = std::ranges::find_if(alike, [&](int other) {
      return variable.same_order(variables[other]) ||
             (!variable.real() && !variables[other].real());
    });
    if (original != alike.end()) {
      distinct.substitutes[*original].push_back(feature);
    } else {
      alike.push_back(feature);
      distinct.features.push_back(feature);
    }
  }
  return distinct;
}

Boundary search_among(const Table& table, Variables& variables, const Target& target,
                      const Subset& features, const BoundarySettings& settings) {
  const auto is_real = [&](int feature) { return variables[feature].real(); };
  const Subset discrete = filtered(features, std::not_fn(is_real));
  const bool countable = !target.real && target.relation == nullptr;
  if (!features.empty() && (!countable || discrete.size() < features.size())) {
    Boundary found = find_sum_boundary(table, variables, target, features, settings);
    if (!countable || discrete.empty() || std::ranges::any_of(found.features(), is_real))
      return found;
  }
  Boundary counted = find_discrete_boundary(table, target.outcome, discrete, settings);
  if (features.empty()) return counted;
  return find_sum_boundary(table, variables, target, features, settings, &counted);
}

}  // namespace

void Boundary::keep_only(const Subset& kept) {
  std::erase_if(links, [&](const auto& link) { return !contains(kept, link.first); });
  std::erase_if(interactions, [&](const Subset& set) { return !within(set, kept); });
}

Boundary find_boundary(const Table& table, Variables& variables, const Target& target,
                       const Subset& candidates, const BoundarySettings& settings) {
  require_target(target, table.rows());
  require(std::ranges::is_sorted(candidates), "the candidates must ascend");
  Distinct distinct = set_aside_copies(table, variables, target, candidates);
  Boundary found = search_among(table, variables, target, distinct.features, settings);
  if (found.links.empty() && !distinct.target_copies.empty()) {
    const Subset copy{distinct.target_copies[0]};
    found.links[copy[0]] = Link::of(copy, significance(table, Partition(target.outcome), copy));
    found.sum = {term_of(variables, copy, Shape::kLevels)};
    if (target.real && found.scale == Scale::kClasses) found.scale = Scale::kRanks;
  }
  if (settings.size > 0 && !distinct.features.empty())
    found = resized(std::move(found), settings.size, table, variables, target, distinct.features,
                    settings.threads);
  found.substitutes = std::move(distinct.substitutes);
  found.outcome_copies = std::move(distinct.target_copies);
  return found;
}

}  // namespace fsee
