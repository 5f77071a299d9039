#include "fsee/model/direct_fit.hpp"

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"

namespace fsee {
namespace {

// A cell's indicator column is collinear if its pivot is at most this share of the cell's count.
constexpr double kDependentShare = 1e-9;

}  // namespace

AdditiveFit::Direct::Direct(AdditiveFit& owner, const Terms& terms, std::span<const double> targets)
    : owner_(owner), terms_(terms), offset_(targets[0]) {
  for (const Subset& scope : terms) {
    const Term& term = *counted_.emplace_back(&owner.term(scope, targets));
    baselines_.push_back(std::ranges::max_element(term.counts) - term.counts.begin());
    for (size_t cell = 0; cell < term.counts.size(); ++cell) {
      if (cell == baselines_.back() || term.counts[cell] == 0) continue;
      cells_.push_back(cell);
      counts_.push_back(term.counts[cell]);
    }
    filled_.push_back(term.filled());
    starts_.push_back(unknowns());
  }
}

// The normal equations of the cells' indicator columns, centred so that no intercept is needed.
NormalEquations AdditiveFit::Direct::equations() const {
  const size_t size = unknowns();
  const auto rows = static_cast<double>(owner_.rows_);
  const double mean = owner_.sum_ / rows;
  NormalEquations result{Matrix(size + 1, size + 1),
                         mapped(counts_, [](double count) { return kDependentShare * count; })};
  Matrix& products = result.products;
  // Each cell's unknown. Cells with none go to the target's index, overwritten later: no branch.
  std::vector<std::vector<size_t>> places;
  for (size_t t = 0; t < terms_.size(); ++t) {
    places.emplace_back(counted_[t]->counts.size(), size);
    for (size_t i = starts_[t]; i < starts_[t + 1]; ++i) {
      places[t][cells_[i]] = i;
      const double share = counts_[i] / rows;
      for (size_t j = i; j < size; ++j) products[i][j] = -share * counts_[j];
      products[i][i] += counts_[i];
    }
  }
  for (size_t t = 0; t < terms_.size(); ++t) {
    for (size_t u = t + 1; u < terms_.size(); ++u) {
      for (const auto& [first, second, count] : owner_.overlap(*counted_[t], *counted_[u]).entries)
        products[places[t][first]][places[u][second]] += count;
    }
    for (size_t i = starts_[t]; i < starts_[t + 1]; ++i)
      products[i][size] = counted_[t]->sums[cells_[i]] - mean * counts_[i];
  }
  products[size][size] = owner_.sum_of_squares_ - mean * owner_.sum_;
  return result;
}

AdditiveFit::Fit AdditiveFit::Direct::fit_of(const NormalEquations::Solution& solution) const {
  const double rest = owner_.sum_ - dot(solution.values, counts_);
  Fit fit{{}, offset_ + rest / static_cast<double>(owner_.rows_), solution.squared_error, filled_};
  fit.values.reserve(terms_.size());
  for (size_t t = 0; t < terms_.size(); ++t) {
    auto& values = fit.values.emplace_back(counted_[t]->counts.size());
    for (size_t i = starts_[t]; i < starts_[t + 1]; ++i) values[cells_[i]] = solution.values[i];
  }
  return fit;
}

AdditiveFit::Fit AdditiveFit::Direct::fit() const {
  return fit_of(least_squares_solution(equations()));
}

// Each cell of a sub-term (part) merges cells of term t, so its equations are sums of t's, `own`.
NormalEquations::Solution AdditiveFit::Direct::reduced(size_t t, const NormalEquations& own,
                                                       const Subset& omitted,
                                                       std::vector<Part>& parts) const {
  const Subset& term = terms_[t];
  const auto& arities = owner_.table_.arities();
  const auto cells = std::span(cells_).subspan(starts_[t], own.size());
  std::vector<std::vector<size_t>> groups;
  std::vector<std::pair<size_t, size_t>> places;  // by group: its sub-term, and its cell there
  // Cells still to fit. Those at an omitted column's baseline value are redundant in later parts.
  std::vector<size_t> open = numbers_below<size_t>(cells.size());
  for (const int column : omitted) {
    Subset scope = without(term, {column});
    const size_t arity = arities[column];
    size_t stride = 1;
    for (const int other : term) stride *= other > column ? arities[other] : 1;
    const auto in_part = [&](size_t cell) {
      return cell / stride / arity * stride + cell % stride;
    };
    const auto holds_part = [&](const Subset& other) {
      return &other != &term && within(scope, other);
    };
    if (!scope.empty() && std::ranges::none_of(terms_, holds_part)) {
      std::vector<int> group_of(counted_[t]->counts.size() / arity, -1);
      const size_t baseline = in_part(baselines_[t]);
      for (const size_t i : open) {
        const size_t cell = in_part(cells[i]);
        if (cell == baseline) continue;
        if (group_of[cell] < 0) {
          group_of[cell] = static_cast<int>(groups.size());
          groups.emplace_back();
          places.emplace_back(parts.size(), cell);
        }
        groups[group_of[cell]].push_back(i);
      }
      group_of[baseline] = 0;
      for (const size_t cell : cells) group_of[in_part(cell)] = 0;
      const auto empty = static_cast<double>(std::ranges::count(group_of, -1));
      parts.push_back({std::move(scope), std::vector<double>(group_of.size()),
                       1 - empty / static_cast<double>(group_of.size())});
    }
    const size_t usual = baselines_[t] / stride % arity;
    std::erase_if(open, [&](size_t i) { return cells[i] / stride % arity == usual; });
  }
  const auto [by_group, error] = least_squares_solution(own.merged(groups));
  std::vector<double> values(cells.size());
  for (size_t g = 0; g < groups.size(); ++g) {
    parts[places[g].first].values[places[g].second] = by_group[g];
    for (const size_t i : groups[g]) values[i] += by_group[g];
  }
  return {std::move(values), error};
}

std::vector<AdditiveFit::Fit> AdditiveFit::Direct::fit_reductions(
    const std::vector<Reduction>& reductions) const {
  std::vector<std::vector<Part>> parts(reductions.size());
  size_t next = 0;
  const auto solutions =
      solve_each_block_last(equations(), starts_, [&](size_t t, const NormalEquations& own) {
        checkpoint();
        std::vector<NormalEquations::Solution> found;
        for (; next < reductions.size() && reductions[next].term == terms_[t]; ++next)
          found.push_back(reduced(t, own, reductions[next].omitted, parts[next]));
        return found;
      });
  require(next == reductions.size(), "reductions must be in the order of their terms");
  std::vector<Fit> fits;
  for (size_t r = 0; r < reductions.size(); ++r) {
    Fit& fit = fits.emplace_back(fit_of(solutions[r]));
    const auto place_of = [&](const Subset& scope) {
      return std::ranges::lower_bound(terms_, scope) - terms_.begin();
    };
    const auto replaced = place_of(reductions[r].term);
    fit.values.erase(fit.values.begin() + replaced);
    fit.filled.erase(fit.filled.begin() + replaced);
    // The sub-terms come in descending order, so inserting one does not shift the next one's place.
    for (Part& part : parts[r]) {
      auto place = place_of(part.scope);
      if (place > replaced) --place;
      fit.values.insert(fit.values.begin() + place, std::move(part.values));
      fit.filled.insert(fit.filled.begin() + place, part.filled);
    }
  }
  return fits;
}

}  // namespace fsee
