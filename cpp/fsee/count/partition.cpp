#include "fsee/count/partition.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <utility>

#include "fsee/base/indexing.hpp"
#include "fsee/count/constants.hpp"

namespace fsee {
namespace {

// Each row's joint code. The last feature is the top digit, to match sorting by each in turn.
std::vector<Code> joint_codes(const Table& table, const Subset& features) {
  std::vector<Code> joint(table.rows());
  for (size_t i = features.size(); i-- > 0;) {
    const auto arity = static_cast<Code>(table.arity(features[i]));
    std::ranges::transform(
        joint, table.column(features[i]), joint.begin(),
        [=](Code high, Code low) { return static_cast<Code>(high * arity + low); });
  }
  return joint;
}

// A histogram of codes that is cleared in time proportional to the number of codes seen.
class Tally {
 public:
  explicit Tally(int values) : counts_(values) {}

  void add(Code value, Row count) {
    if (counts_[value] == 0) seen_.push_back(value);
    counts_[value] += count;
  }

  // With more rows than values, finding the seen values afterwards beats a check at every row.
  void add_all(std::span<const Code> codes, std::span<const Row> rows) {
    if (rows.size() < counts_.size()) {
      for (const Row row : rows) add(codes[row], 1);
      return;
    }
    for (const Row row : rows) ++counts_[codes[row]];
    seen_.resize(counts_.size());
    size_t seen = 0;
    for (size_t value = 0; value < counts_.size(); ++value) {
      seen_[seen] = static_cast<Code>(value);
      seen += counts_[value] > 0 ? 1 : 0;
    }
    seen_.resize(seen);
  }

  template <class Visit>
  void drain(Visit visit) {
    for (const Code value : seen_) visit(value, std::exchange(counts_[value], 0));
    seen_.clear();
  }

 private:
  std::vector<Row> counts_;
  std::vector<Code> seen_;
};

}  // namespace

Partition::Partition(Outcome outcome) {
  sort_by_outcome(outcome, std::views::iota(Row{0}, static_cast<Row>(outcome.codes.size())));
}

Partition::Partition(Outcome outcome, std::span<const Row> rows) { sort_by_outcome(outcome, rows); }

void Partition::sort_by_outcome(Outcome outcome, const auto& rows) {
  rows_.resize(rows.size());
  std::vector<Row> cursor(outcome.classes);
  if (outcome.classes == 2) {  // keeps the cursors in registers
    Row one = rows.size();
    for (const Row row : rows) one -= outcome.codes[row];
    Row zero = 0;
    for (const Row row : rows) {
      const Code is_one = outcome.codes[row];
      rows_[zero + (one - zero) * is_one] = row;
      one += is_one, zero += 1 - is_one;
    }
    cursor = {zero, one};
  } else {
    for (const Row row : rows) ++cursor[outcome.codes[row]];
    std::exclusive_scan(cursor.begin(), cursor.end(), cursor.begin(), Row{0});
    for (const Row row : rows) rows_[cursor[outcome.codes[row]]++] = row;
  }
  for (int value = 0; value < outcome.classes; ++value) {
    if (cursor[value] > first_row(groups_.size()))
      groups_.push_back({cursor[value], static_cast<Code>(value)});
  }
  if (!rows.empty()) cells_.push_back({static_cast<Row>(groups_.size()), 0});
}

// One stable pass of a radix sort: a cell's rows with one value stay together and in order.
void Partition::refine(Outcome by, Partition& into) const {
  into.groups_.clear();
  into.cells_.clear();
  if (by.classes <= 2) {
    refine_in_two(by.codes, into);
    return;
  }
  struct Piece {
    Group group;
    Row cell;
    Code value;
  };
  std::vector<Piece> pieces;
  std::vector<Row> piece_start(by.classes);
  std::vector<Row> cursor(by.classes);
  Tally in_group(by.classes);
  for (Row c = 0, g = 0; c < cells_.size(); ++c) {
    for (; g < cells_[c].end; ++g) {
      in_group.add_all(by.codes, rows_of(g));
      in_group.drain([&](Code value, Row count) {
        pieces.push_back({{cursor[value] += count, groups_[g].outcome}, c, value});
        ++piece_start[value];
      });
    }
  }
  std::exclusive_scan(cursor.begin(), cursor.end(), cursor.begin(), Row{0});
  for (Piece& piece : pieces) piece.group.end += cursor[piece.value];
  into.rows_.resize(rows_.size());
  Row* const sorted_rows = into.rows_.data();
  for (const Row row : rows_) sorted_rows[cursor[by.codes[row]]++] = row;
  std::exclusive_scan(piece_start.begin(), piece_start.end(), piece_start.begin(), Row{0});
  std::vector<const Piece*> sorted(pieces.size());
  for (const Piece& piece : pieces) sorted[piece_start[piece.value]++] = &piece;
  const Piece* previous = nullptr;
  for (const Piece* piece : sorted) {
    if (previous == nullptr || piece->cell != previous->cell || piece->value != previous->value) {
      into.cells_.push_back(cells_[piece->cell]);
    }
    into.groups_.push_back(piece->group);
    into.cells_.back().end = static_cast<Row>(into.groups_.size());
    previous = piece;
  }
}

// Splits by a binary column without branches: writes each row to both sides, and advances one.
void Partition::refine_in_two(std::span<const Code> by, Partition& into) const {
  thread_local std::vector<Row> ones_buffer;
  thread_local std::vector<Row> zeros_end;
  ones_buffer.resize(std::max(ones_buffer.size(), rows_.size()));
  zeros_end.assign(1, 0);
  into.rows_.resize(rows_.size());
  Row* const zeros = into.rows_.data();
  Row* const ones = ones_buffer.data();
  size_t n_ones = 0;
  size_t at = 0;
  for (const Group& group : groups_) {
    for (const size_t end = group.end; at < end; ++at) {
      const Row row = rows_[at];
      zeros[at - n_ones] = ones[n_ones] = row;
      n_ones += by[row];
    }
    zeros_end.push_back(static_cast<Row>(at - n_ones));
  }
  std::copy_n(ones, n_ones, zeros + zeros_end.back());

  for (const bool one : {false, true}) {
    for (Row c = 0, g = 0; c < cells_.size(); ++c) {
      for (; g < cells_[c].end; ++g) {
        const Row end = one ? zeros_end.back() + groups_[g].end - zeros_end[g + 1]  //
                            : zeros_end[g + 1];
        if (end == into.first_row(into.groups_.size())) continue;
        into.groups_.push_back({end, groups_[g].outcome});
      }
      const auto end = static_cast<Row>(into.groups_.size());
      if (end > into.first_group(into.cells_.size())) {
        into.cells_.push_back({end, cells_[c].stratum});
      }
    }
  }
}

Partition Partition::refined(const Table& table, const Subset& features) const {
  if (features.empty()) return *this;
  Partition result;
  if (const double cells = cell_count(features, table.arities());
      features.size() > 1 && cells > count::kFewestJointCodes && cells <= count::kMostJointCodes &&
      2 * rows_.size() >= table.rows() && cells <= static_cast<double>(rows_.size())) {
    refine({joint_codes(table, features), static_cast<int>(cells)}, result);
    return result;
  }
  Partition spare;
  refine(table.outcome(features[0]), result);
  for (size_t i = 1; i < features.size(); ++i) {
    result.refine(table.outcome(features[i]), spare);
    std::swap(result, spare);
  }
  return result;
}

void Partition::stratify() {
  for (Row c = 0; c < cells_.size(); ++c) cells_[c].stratum = c;
}

Partition Partition::given(const Table& table, const Subset& features) const {
  Partition result = refined(table, features);
  result.stratify();
  return result;
}

void Partition::append_cell(const Partition& from, size_t cell, Row stratum) {
  for (Row g = from.first_group(cell); g < from.cells_[cell].end; ++g) {
    rows_.insert(rows_.end(), from.rows_of(g).begin(), from.rows_of(g).end());
    groups_.push_back({static_cast<Row>(rows_.size()), from.groups_[g].outcome});
  }
  cells_.push_back({static_cast<Row>(groups_.size()), stratum});
}

Partition Partition::cell(size_t cell) const {
  Partition one;
  one.append_cell(*this, cell, 0);
  return one;
}

void Partition::drop_pure_cells() {
  const auto pure = [&](size_t c) { return cells_[c].end - first_group(c) == 1; };
  size_t c = 0;
  while (c < cells_.size() && !pure(c)) ++c;
  if (c == cells_.size()) return;
  Partition mixed;
  for (c = 0; c < cells_.size(); ++c) {
    if (!pure(c)) mixed.append_cell(*this, c, cells_[c].stratum);
  }
  *this = std::move(mixed);
}

Loss Partition::loss() const {
  const NLogN n_log_n;
  Loss loss = 0;
  for (size_t c = 0; c < cells_.size(); ++c) loss += n_log_n(cell_size(c));
  for (size_t g = 0; g < groups_.size(); ++g) loss -= n_log_n(group_size(g));
  return loss;
}

// Adds what each row changes in n ln n, so that empty entries cost nothing.
Loss Partition::loss_by_rows(Outcome by) const {
  static const auto steps =
      mapped(numbers_below<Row>(NLogN::kTabled - 1),
             [n_log_n = NLogN()](Row n) { return n_log_n(n + 1) - n_log_n(n); });
  thread_local std::vector<Row> counts;
  const Loss* const step = steps.data();
  const Code* const codes = by.codes.data();
  counts.assign((cells_.size() + groups_.size()) * by.classes, 0);
  Row* next = counts.data();
  Loss loss = 0;
  const Row* row = rows_.data();
  for (Row g = 0; const Cell& cell : cells_) {
    Row* const in_cell = std::exchange(next, next + by.classes);
    for (; g < cell.end; ++g, next += by.classes) {
      for (const Row* const end = rows_.data() + groups_[g].end; row < end; ++row) {
        const Code code = codes[*row];
        loss += step[in_cell[code]++] - step[next[code]++];
      }
    }
  }
  return loss;
}

Loss Partition::loss_with(Outcome by) const {
  const size_t entries = groups_.size() * by.classes;
  const auto is_small = [&](size_t cell) { return cell_size(cell) < NLogN::kTabled - 1; };
  if (rows_.size() < count::kRowsAnEntry * entries &&
      entries < count::kEntriesARow * rows_.size() &&
      (rows_.size() < NLogN::kTabled - 1 ||
       std::ranges::all_of(std::views::iota(size_t{0}, cells_.size()), is_small)))
    return loss_by_rows(by);
  const NLogN n_log_n;
  Tally in_group(by.classes);
  Tally in_cell(by.classes);
  Loss loss = 0;
  for (Row c = 0, g = 0; c < cells_.size(); ++c) {
    for (; g < cells_[c].end; ++g) {
      in_group.add_all(by.codes, rows_of(g));
      in_group.drain([&](Code value, Row count) {
        loss -= n_log_n(count);
        in_cell.add(value, count);
      });
    }
    in_cell.drain([&](Code, Row count) { loss += n_log_n(count); });
  }
  return loss;
}

Tabulator::Tabulator(const Table& table, const Partition& partition)
    : table_(table), partition_(partition) {
  const size_t groups = partition.groups().size();
  if (static_cast<double>(groups) > count::kMostJointCodes ||
      2 * partition.rows().size() < table.rows())
    return;
  groups_.assign(table.rows(), static_cast<Code>(groups));
  for (size_t g = 0; g < groups; ++g) {
    for (const Row row : partition.rows_of(g)) groups_[row] = static_cast<Code>(g);
  }
}

Partition Tabulator::operator()(const Subset& features) const {
  const size_t width = partition_.groups().size() + 1;
  const double size = cell_count(features, table_.arities()) * static_cast<double>(width);
  if (groups_.empty() ||
      size > std::min(count::kMostJointCodes, static_cast<double>(groups_.size())))
    return partition_.refined(table_, features);
  // Successive rows add to different copies of the table, so that none waits for the last.
  constexpr size_t kCopies = 4;
  constexpr size_t kRowsAtOnce = 1024;
  std::vector<std::array<Row, kCopies>> counts(static_cast<size_t>(size));
  std::array<Code, kRowsAtOnce> entries{};
  for (size_t first = 0; first < groups_.size(); first += kRowsAtOnce) {
    const size_t rows = std::min(kRowsAtOnce, groups_.size() - first);
    std::copy_n(&groups_[first], rows, entries.begin());
    for (auto unit = static_cast<Code>(width); const int feature : features) {
      const Code* const codes = &table_.column(feature)[first];
      for (size_t i = 0; i < rows; ++i) entries[i] += unit * codes[i];
      unit *= table_.arity(feature);
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < rows; ++i) ++counts[entries[i]][i % kCopies];
  }
  Partition counted;
  Row end = 0;
  for (size_t first = 0; first < counts.size(); first += width) {
    for (Row g = 0; const Partition::Cell& cell : partition_.cells()) {
      for (; g < cell.end; ++g) {
        const Row rows = sum_of<Row>(counts[first + g], std::identity());
        if (rows > 0) counted.groups_.push_back({end += rows, partition_.groups()[g].outcome});
      }
      const auto groups = static_cast<Row>(counted.groups_.size());
      if (groups > counted.first_group(counted.cells_.size()))
        counted.cells_.push_back({groups, cell.stratum});
    }
  }
  return counted;
}

}  // namespace fsee
