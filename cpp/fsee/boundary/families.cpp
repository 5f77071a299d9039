#include "fsee/boundary/families.hpp"

#include <bit>

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"

namespace fsee {

using namespace boundary;

Subset members(Nodes nodes) {
  Subset columns;
  for (; nodes != 0; nodes &= nodes - 1) columns.push_back(std::countr_zero(nodes));
  return columns;
}

Families::Rising::Rising(double a) : start(a) {
  for (int n = 0; n < kTabledCounts; ++n) tabled.push_back(tabled.back() + std::log(a + n));
}

double Families::Rising::operator()(Row n) const {
  return n < tabled.size() ? tabled[n] : log_gamma(start + n) - log_gamma(start);
}

Families::Families(const Table& table, const Planes& planes, int child)
    : table_(table), planes_(planes), child_(child), rows_(table.outcome(child)) {
  const int arity = table.arity(child);
  std::vector<double> shares(arity, kUniformShare / arity);
  for (size_t g = 0; g < rows_.groups().size(); ++g) {
    shares[rows_.groups()[g].outcome] +=
        (1 - kUniformShare) * rows_.group_size(g) / static_cast<double>(table.rows());
  }
  shares.push_back(1);
  for (const double share : shares) {
    for (const double concentration : kConcentrations) rising_.emplace_back(share * concentration);
  }
  extend(0);
}

void Families::add_count(Likelihoods& sums, size_t outcome, Row count) const {
  for (size_t p = 0; p < kPriors; ++p) sums[p] += rising_[outcome * kPriors + p](count);
}

void Families::add_cell(Likelihoods& sums, Row size) const {
  for (size_t p = 0; p < kPriors; ++p) sums[p] -= rising_[rising_.size() - kPriors + p](size);
}

Families::Likelihoods Families::likelihoods(const Partition& rows) const {
  Likelihoods sums{};
  for (size_t c = 0; c < rows.cells().size(); ++c) add_cell(sums, rows.cell_size(c));
  for (size_t g = 0; g < rows.groups().size(); ++g)
    add_count(sums, rows.groups()[g].outcome, rows.group_size(g));
  return sums;
}

Families::Likelihoods Families::likelihoods(const Partition& rows, const PackedRows& packed,
                                            size_t place) const {
  Likelihoods sums{};
  const size_t last = table_.arity(planes_.features()[place]) - 1;
  for (size_t c = 0, g = 0; c < rows.cells().size(); ++c) {
    std::array<Row, Table::kMaxNarrowArity> sizes{};
    for (; g < rows.cells()[c].end; ++g) {
      Row left = rows.group_size(g);
      for (size_t v = 0; v <= last; ++v) {
        const Row count = v < last ? packed.margin(g, place, v) : left;
        add_count(sums, rows.groups()[g].outcome, count);
        sizes[v] += count;
        left -= count;
      }
    }
    for (size_t v = 0; v <= last; ++v) add_cell(sums, sizes[v]);
  }
  return sums;
}

double Families::score(Nodes parents, const Likelihoods& likelihoods) const {
  const double most = std::ranges::max(likelihoods);
  const double sum = sum_of(likelihoods, [&](double each) { return std::exp(each - most); });
  return most + std::log(sum) - kEdgeNats * std::popcount(parents);
}

bool Families::extend(Nodes parents) {
  if (!extended_.insert(parents).second) return false;
  checkpoint();
  const Partition rows = rows_.refined(table_, members(parents));
  const double base = score(parents, likelihoods(rows));
  const size_t before = pool_.size();
  const auto add = [&](Nodes set, double score) {
    // A node order that allows a parent set allows its subsets, so a far worse set is never drawn.
    if (score > base - kUnpooledNats && pooled_.insert(set).second) pool_.push_back({set, score});
  };
  add(parents, base);

  thread_local PackedRows packed;
  packed.pack(planes_, RowGroups(rows), 0, planes_.batches());
  const Subset& narrow = planes_.features();
  for (int f = 0; f < static_cast<int>(table_.features()); ++f) {
    const Nodes wider = parents | node(f);
    if (f == child_ || pooled_.contains(wider) || wider == parents) continue;
    const size_t place = std::ranges::find(narrow, f) - narrow.begin();
    add(wider, score(wider, table_.narrow(f) ? likelihoods(rows, packed, place)
                                             : likelihoods(rows.refined(table_, {f}))));
  }
  const auto fresh = pool_.begin() + static_cast<std::ptrdiff_t>(before);
  std::ranges::stable_sort(fresh, pool_.end(), std::greater(), &Family::score);
  std::ranges::inplace_merge(pool_, fresh, std::greater(), &Family::score);
  return true;
}

}  // namespace fsee
