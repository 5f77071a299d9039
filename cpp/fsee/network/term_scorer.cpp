#include "fsee/network/term_scorer.hpp"

#include <limits>
#include <utility>

#include "fsee/base/indexing.hpp"

namespace fsee {
namespace {

constexpr Row kNoSlot = std::numeric_limits<Row>::max();

void add_cell(TermScorer::Explained& explained, double sum, double count) {
  explained.squared_error += count > 0 ? sum * sum / count : 0;
  explained.cells += count > 0 ? 1 : 0;
}

}  // namespace

TermScorer::TermScorer(const Table& table, const Subset& columns)
    : table_(table), columns_(highest_by(columns, [&](int c) { return -table.arity(c); })) {}

void TermScorer::start(std::span<const double> residuals) {
  residuals_ = residuals;
  slot_totals_.clear();
}

void TermScorer::index_rare_values() {
  std::vector<Code> commonest;
  row_starts_.assign(table_.rows(), 1);
  std::vector<Row> counts;
  for (const int feature : columns_) {
    const auto column = table_.column(feature);
    counts.assign(table_.arity(feature), 0);
    for (const Code value : column) ++counts[value];
    commonest.push_back(static_cast<Code>(std::ranges::max_element(counts) - counts.begin()));
    for (size_t r = 0; r < column.size(); ++r)
      row_starts_[r] += static_cast<size_t>(column[r] != commonest.back());
  }
  slots_.assign(std::reduce(row_starts_.begin(), row_starts_.end()), kNoSlot);
  std::exclusive_scan(row_starts_.begin(), row_starts_.end(), row_starts_.begin(), size_t{0});
  std::vector<size_t> ends = row_starts_;
  std::vector<Row> slot_of;
  Row slots = 0;
  for (size_t c = 0; c < columns_.size(); ++c) {
    first_slot_.push_back(slots);
    const auto column = table_.column(columns_[c]);
    slot_of.assign(table_.arity(columns_[c]), kNoSlot);
    for (size_t r = 0; r < column.size(); ++r) {
      if (column[r] == commonest[c]) continue;
      if (slot_of[column[r]] == kNoSlot) slot_of[column[r]] = slots++;
      slots_[ends[r]++] = slot_of[column[r]];
    }
  }
  first_slot_.push_back(slots);
}

void TermScorer::total_cells(const Subset& term) {
  cells_.assign(residuals_.size(), 0);
  for (const int feature : term) {
    const auto column = table_.column(feature);
    const auto arity = static_cast<Code>(table_.arity(feature));
    for (size_t r = 0; r < cells_.size(); ++r) cells_[r] = cells_[r] * arity + column[r];
  }
  cell_totals_.assign(static_cast<size_t>(cell_count(term, table_.arities())), {});
  for (size_t r = 0; r < cells_.size(); ++r) {
    cell_totals_[cells_[r]].sum += residuals_[r];
    ++cell_totals_[cells_[r]].count;
  }
}

TermScorer::Explained TermScorer::explained_by(const Subset& term) {
  total_cells(term);
  Explained explained;
  for (const auto& [sum, count] : cell_totals_) add_cell(explained, sum, count);
  return explained;
}

// Adds a row's residual to those of its slots that are below `slots`.
void TermScorer::add_row(size_t row, Row slots, std::vector<Total>& by_slot) const {
  const double residual = residuals_[row];
  for (const Row* slot = &slots_[row_starts_[row]]; *slot < slots; ++slot) {
    by_slot[*slot].sum += residual;
    ++by_slot[*slot].count;
  }
}

std::vector<TermScorer::Explained> TermScorer::extensions(const Subset& base, size_t count) {
  if (count == 0) return {};
  if (first_slot_.empty()) index_rare_values();
  if (slot_totals_.empty()) {
    slot_totals_.resize(first_slot_.back());
    for (size_t r = 0; r < residuals_.size(); ++r) add_row(r, kNoSlot, slot_totals_);
  }
  total_cells(base);
  // Each cell's rows, as a linked list.
  std::vector<Row> heads(cell_totals_.size());
  std::vector<Row> links(cells_.size());
  for (Row r = 0; r < cells_.size(); ++r) links[r] = std::exchange(heads[cells_[r]], r + 1);

  const Row slots = first_slot_[count];
  std::vector<Explained> explained(count);
  std::vector<Total> in_cell(slots);
  std::vector<Total> unclaimed(slot_totals_.data(), slot_totals_.data() + slots);
  // Splits a cell by each column, given its totals by slot in `in_cell`, which is left clear.
  const auto split = [&](Total cell) {
    for (size_t c = 0; c < count; ++c) {
      Total usual = cell;
      Explained parts = explained[c];
      for (Row slot = first_slot_[c]; slot < first_slot_[c + 1]; ++slot) {
        const auto [sum, rows] = std::exchange(in_cell[slot], {});
        add_cell(parts, sum, rows);
        usual = {usual.sum - sum, usual.count - rows};
        unclaimed[slot] = {unclaimed[slot].sum - sum, unclaimed[slot].count - rows};
      }
      add_cell(parts, usual.sum, usual.count);
      explained[c] = parts;
    }
  };
  const Total& commonest = *std::ranges::max_element(cell_totals_, {}, &Total::count);
  for (size_t cell = 0; cell < heads.size(); ++cell) {
    if (heads[cell] == 0 || &cell_totals_[cell] == &commonest) continue;
    for (Row link = heads[cell]; link != 0; link = links[link - 1])
      add_row(link - 1, slots, in_cell);
    split(cell_totals_[cell]);
  }
  in_cell = unclaimed;
  split(commonest);
  return explained;
}

}  // namespace fsee
