#include "fsee/count/partition.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "fsee/base/indexing.hpp"
#include "fsee/count/constants.hpp"

namespace fsee {
namespace {

// Where each value's rows start once they are sorted by value.
std::vector<Row> starts(Outcome by, std::span<const Row> rows) {
  std::vector<Row> start(by.classes);
  for (const Row row : rows) ++start[by.codes[row]];
  std::exclusive_scan(start.begin(), start.end(), start.begin(), Row{0});
  return start;
}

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

Partition::Partition(Outcome outcome)
    : Partition(outcome, numbers_below<Row>(outcome.codes.size())) {}

Partition::Partition(Outcome outcome, std::span<const Row> rows) : rows_(rows.size()) {
  std::vector<Row> cursor = starts(outcome, rows);
  for (const Row row : rows) rows_[cursor[outcome.codes[row]]++] = row;
  for (int value = 0; value < outcome.classes; ++value) {
    if (cursor[value] > first_row(groups_.size())) {
      groups_.push_back({cursor[value], static_cast<Code>(value)});
    }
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

Loss Partition::loss_with(Outcome by) const {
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

}  // namespace fsee
