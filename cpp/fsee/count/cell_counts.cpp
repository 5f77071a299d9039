#include "fsee/count/cell_counts.hpp"

namespace fsee {

CellCounts::CellCounts(std::vector<int> arities, std::vector<Subset> scopes, size_t width)
    : arities_(std::move(arities)), scopes_(std::move(scopes)), width_(width) {
  for (const Subset& scope : scopes_) {
    first_cell_.push_back(first_cell_.back() + static_cast<size_t>(cell_count(scope, arities_)));
  }
  visits_.resize(first_cell_.back());
  sums_.resize(first_cell_.back() * width);
}

size_t CellCounts::table_of(size_t cell) const {
  return std::ranges::upper_bound(first_cell_, cell) - first_cell_.begin() - 1;
}

void CellCounts::restore(std::vector<Row> visits, std::vector<double> sums) {
  require(visits.size() == visits_.size() && sums.size() == sums_.size(),
          "the counts do not fit the tables");
  require(all_finite(sums), "the tables must hold finite numbers");
  visits_ = std::move(visits);
  sums_ = std::move(sums);
}

}  // namespace fsee
