#include "fsee/model/term_sets.hpp"

#include <bit>

#include "fsee/base/indexing.hpp"

namespace fsee {

Terms with(Terms terms, const Subset& term) {
  if (term.empty() || std::ranges::any_of(terms, [&](auto& t) { return within(term, t); })) {
    return terms;
  }
  std::erase_if(terms, [&](const Subset& t) { return within(t, term); });
  terms.insert(std::ranges::lower_bound(terms, term), term);
  return terms;
}

Terms Reduction::applied(Terms terms) const {
  std::erase(terms, term);
  for (const int column : omitted) terms = with(std::move(terms), without(term, {column}));
  return terms;
}

std::vector<Reduction> reductions_of(const Terms& terms) {
  std::vector<Reduction> all;
  for (const Subset& term : terms) {
    all.push_back({term, {}});
    if (term.size() == 1) continue;
    for (const int column : term) all.push_back({term, {column}});
    all.push_back({term, term});
  }
  return all;
}

double added_parameters(const Terms& terms, size_t i, const std::vector<int>& arities) {
  const Subset& term = terms[i];
  if (term.size() == 1) return arities[term[0]] - 1;  // no other term holds this column
  // By subset of the term's columns, as a bit mask: whether an earlier term contains that subset.
  std::vector<std::uint8_t> shared(size_t{1} << term.size());
  for (const Subset& earlier : std::span(terms).first(i)) {
    size_t both = 0;
    for (size_t j = 0, k = 0; j < earlier.size() && k < term.size();) {
      const int order = earlier[j] - term[k];
      both |= static_cast<size_t>(order == 0) << k;
      j += static_cast<size_t>(order <= 0);
      k += static_cast<size_t>(order >= 0);
    }
    if (shared[both] != 0) continue;
    for (size_t part = both; part != 0; part = (part - 1) & both) shared[part] = 1;
  }
  double added = 0;
  for (size_t part = 1; part < shared.size(); ++part) {
    if (shared[part] != 0) continue;
    double values = 1;
    for (size_t rest = part; rest != 0; rest &= rest - 1)
      values *= arities[term[std::countr_zero(rest)]] - 1;
    added += values;
  }
  return added;
}

}  // namespace fsee
