#include "fsee/network/term_scorer.hpp"

#include <limits>
#include <utility>

#include "fsee/base/indexing.hpp"

namespace fsee {
namespace {

constexpr Row kNoSlot = std::numeric_limits<Row>::max();
// A cell's rows are scattered in memory, so their data is prefetched this many rows ahead.
constexpr size_t kRowsAhead = 4;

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
  std::vector<std::vector<Row>> slot_of;  // by column, then value
  std::vector<Row> lengths(table_.rows(), 1);
  Row slots = 0;
  for (const int feature : columns_) {
    const auto column = table_.column(feature);
    const auto known = table_.frequencies(feature);
    auto& counts = slot_of.emplace_back(known.begin(), known.end());
    if (!table_.narrow(feature)) {
      counts.assign(table_.arity(feature), 0);
      for (const Code value : column) ++counts[value];
    }
    const auto commonest = static_cast<Code>(std::ranges::max_element(counts) - counts.begin());
    for (size_t r = 0; r < column.size(); ++r)
      lengths[r] += static_cast<Row>(column[r] != commonest);
    counts[commonest] = 0;
    first_slot_.push_back(slots);
    for (Row& entry : counts) entry = entry > 0 ? slots++ : kNoSlot;
  }
  first_slot_.push_back(slots);
  row_starts_.resize(lengths.size());
  std::exclusive_scan(lengths.begin(), lengths.end(), row_starts_.begin(), size_t{0});
  slots_.assign(std::reduce(lengths.begin(), lengths.end(), size_t{0}), kNoSlot);
  std::vector<size_t> ends = row_starts_;
  for (size_t c = 0; c < columns_.size(); ++c) {
    const auto column = table_.column(columns_[c]);
    for (size_t r = 0; r < column.size(); ++r) {
      const Row slot = slots_[ends[r]] = slot_of[c][column[r]];
      ends[r] += static_cast<size_t>(slot != kNoSlot);
    }
  }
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

// Adds a row's residual to the total of each rarer value (slot) that it has, below number `slots`.
void TermScorer::add_row(size_t row, Row slots, std::vector<Total>& by_slot) const {
  const double residual = residuals_[row];
  for (const Row* slot = &slots_[row_starts_[row]]; *slot < slots; ++slot) {
    Total& total = by_slot[*slot];
    total = {total.sum + residual, total.count + 1};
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
  // Where each cell's rows end in `order`, once that is filled.
  std::vector<Row> ends(cell_totals_.size());
  for (size_t cell = 1; cell < ends.size(); ++cell)
    ends[cell] = ends[cell - 1] + static_cast<Row>(cell_totals_[cell - 1].count);
  std::vector<Row> order(cells_.size() + kRowsAhead);
  for (Row r = 0; r < cells_.size(); ++r) order[ends[cells_[r]]++] = r;

  const Row slots = first_slot_[count];
  std::vector<Explained> explained(count);
  std::vector<Total> in_cell(slots);
  std::vector<Total> unclaimed(slot_totals_.data(), slot_totals_.data() + slots);
  // Scores splitting a cell of `base` by each column, from its totals in `in_cell`, then cleared.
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
  for (size_t cell = 0; cell < ends.size(); ++cell) {
    const Total& total = cell_totals_[cell];
    if (total.count == 0 || &total == &commonest) continue;
    for (size_t i = ends[cell] - static_cast<Row>(total.count); i < ends[cell]; ++i) {
      __builtin_prefetch(&slots_[row_starts_[order[i + kRowsAhead]]]);
      add_row(order[i], slots, in_cell);
    }
    split(total);
  }
  std::ranges::copy(unclaimed, in_cell.begin());
  split(commonest);
  return explained;
}

}  // namespace fsee
