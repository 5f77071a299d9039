#include "fsee/fs_ee/literal_rule.hpp"

#include <algorithm>
#include <bit>
#include <optional>

#include "fsee/count/planes.hpp"

namespace fsee {
namespace {

// The group of `cell` that has `outcome`, if it has any such rows.
std::optional<Row> group_of(const Partition& partition, size_t cell, Code outcome) {
  for (Row g = partition.first_group(cell); g < partition.cells()[cell].end; ++g) {
    if (partition.groups()[g].outcome == outcome) return g;
  }
  return std::nullopt;
}

Row rows_with(const Partition& partition, size_t cell, Code outcome) {
  const auto group = group_of(partition, cell, outcome);
  return group ? partition.group_size(*group) : 0;
}

// Splits a group's `rows` by the `t`-th feature of a tile and each feature of a batch.
void write_table(const PairCounts& counts, size_t group, Row rows, size_t t, Batch* table) {
  const size_t down = counts.tile_planes;
  const size_t across = counts.batch_planes;
  Batch* const last_row = table + down * (across + 1);
  std::copy_n(counts.batch + group * counts.batch_stride, across, last_row);
  for (size_t i = 0; i <= down; ++i, table += across + 1) {
    const Row margin =
        i < down ? counts.tile[group * counts.tile_stride + i].lane[counts.tile_lane + t] : rows;
    rows -= margin;
    Batch rest;
    rest.lane.fill(margin);
    for (size_t j = 0; j < across; ++j) {
      if (i < down) {
        table[j] = counts.both[(group * down + i) * counts.both_stride + j * kTileFeatures + t];
        for (size_t lane = 0; lane < kBatchFeatures; ++lane)
          last_row[j].lane[lane] -= table[j].lane[lane];
      }
      for (size_t lane = 0; lane < kBatchFeatures; ++lane) rest.lane[lane] -= table[j].lane[lane];
    }
    table[across] = rest;
  }
}

}  // namespace

class LiteralRule::Scorer final : public SubsetScorer {
 public:
  Scorer(const LiteralRule& rule, const Table& table, const Planes& planes,
         const SweepSettings& settings)
      : SubsetScorer({settings.top, std::vector<double>(table.features(), 1)}),
        rule_(rule),
        table_(table),
        planes_(planes),
        wanted_(settings.top),
        watch_(*settings.watch) {}

  void start(const Subset& prefix, const Partition& partition,
             std::span<const Row> sizes) override {
    prefix_ = prefix;
    classes_.clear();
    ends_.clear();
    for (size_t base = 0; base < sizes.size(); base += partition.groups().size()) {
      for (size_t cell = 0; cell < partition.cells().size(); ++cell) {
        const size_t first = partition.first_group(cell);
        const auto groups = sizes.subspan(base + first, partition.cells()[cell].end - first);
        if (sum_of<Row>(groups, std::identity()) < rule_.m_) continue;
        for (const Shares& shares : rule_.by_stratum_[partition.cells()[cell].stratum]) {
          const auto group = group_of(partition, cell, shares.outcome);
          classes_.push_back({&shares, base + group.value_or(0), group ? sizes[base + *group] : 0});
        }
        ends_.push_back(classes_.size());
      }
    }
  }

  void score(PairCounts counts, size_t place, size_t batch, PairSet wanted) override {
    for (size_t t = 0; t < kTileFeatures; ++t) {
      auto lanes = static_cast<std::uint16_t>(wanted >> t * kBatchFeatures);
      if (lanes != 0) lanes &= departing_lanes(counts, t);
      for (; lanes != 0; lanes &= lanes - 1) {
        Subset subset = prefix_;
        if (place != kNoTile) subset.push_back(planes_.features()[place + t]);
        subset.push_back(planes_.features()[batch * kBatchFeatures + std::countr_zero(lanes)]);
        keep(std::move(subset));
      }
    }
  }

  void scan(const Subset& prefix, const Partition& partition, int feature) override {
    if (wanted_ == 0) return;
    partition.refine(table_.outcome(feature), refined_);
    if (!rule_.departs(refined_)) return;
    Subset subset = prefix;
    subset.push_back(feature);
    keep(std::move(subset));
  }

 private:
  // One outcome's rows in a cell of the prefix.
  struct Class {
    const Shares* shares;
    size_t group;
    Row rows;
  };

  std::uint16_t departing_lanes(const PairCounts& counts, size_t t) {
    const size_t entries = (counts.tile_planes + 1) * (counts.batch_planes + 1);
    std::uint16_t lanes = 0;
    for (size_t first = 0; const size_t end : ends_) {
      const auto classes = std::span(classes_).subspan(first, end - first);
      first = end;
      tables_.assign(classes.size() * entries, {});
      for (size_t c = 0; c < classes.size(); ++c) {
        if (classes[c].rows > 0)
          write_table(counts, classes[c].group, classes[c].rows, t, &tables_[c * entries]);
      }
      for (size_t entry = 0; entry < entries; ++entry) lanes |= lanes_at(classes, entry, entries);
    }
    return lanes;
  }

  // The lanes in which one cell of `tables_` departs. Floats rule most out before any division.
  std::uint16_t lanes_at(std::span<const Class> classes, size_t entry, size_t entries) const {
    constexpr double kRounding = 1e-5;
    std::array<int, kBatchFeatures> totals{};
    for (size_t c = 0; c < classes.size(); ++c) {
      for (size_t lane = 0; lane < kBatchFeatures; ++lane)
        totals[lane] += static_cast<int>(tables_[c * entries + entry].lane[lane]);
    }
    const auto m = static_cast<int>(rule_.m_);
    std::uint16_t lanes = 0;
    for (size_t c = 0; c < classes.size(); ++c) {
      const Shares& shares = *classes[c].shares;
      const auto& rows = tables_[c * entries + entry].lane;
      const auto low = static_cast<float>(shares.highest - rule_.epsilon_ + kRounding);
      const auto high = static_cast<float>(shares.lowest + rule_.epsilon_ - kRounding);
      int suspects = 0;
      for (size_t lane = 0; lane < kBatchFeatures; ++lane) {
        const auto part = static_cast<float>(static_cast<int>(rows[lane]));
        const auto whole = static_cast<float>(totals[lane]);
        suspects += static_cast<int>(totals[lane] >= m) *
                    (static_cast<int>(part < low * whole) | static_cast<int>(part > high * whole));
      }
      for (size_t lane = 0; suspects > 0 && lane < kBatchFeatures; ++lane) {
        if (totals[lane] >= m && rule_.departs(shares, rows[lane], totals[lane]))
          lanes |= 1U << lane;
      }
    }
    return lanes;
  }

  void keep(Subset subset) {
    if (wanted_ == 0) return;
    shortlist().offer({0, std::move(subset)});
    if (--wanted_ == 0) watch_.stop = true;
  }

  const LiteralRule& rule_;
  const Table& table_;
  const Planes& planes_;
  size_t wanted_;
  Watch& watch_;
  Subset prefix_;
  std::vector<Class> classes_;
  std::vector<size_t> ends_;  // where each cell with at least m rows ends in `classes_`
  std::vector<Batch> tables_;
  Partition refined_;
};

LiteralRule::LiteralRule(const Partition& given, Row m, double epsilon) : m_(m), epsilon_(epsilon) {
  for (size_t cell = 0; cell < given.cells().size(); ++cell) {
    std::vector<Shares>& shares = by_stratum_.emplace_back();
    for (Row g = given.first_group(cell); g < given.cells()[cell].end; ++g) {
      const double share = static_cast<double>(given.group_size(g)) / given.cell_size(cell);
      shares.push_back({given.groups()[g].outcome, share, share});
    }
  }
}

void LiteralRule::compare_also_with(const Partition& cells) {
  for (size_t cell = 0; cell < cells.cells().size(); ++cell) {
    if (cells.cell_size(cell) < m_) continue;
    for (auto& [outcome, lowest, highest] : by_stratum_[cells.cells()[cell].stratum]) {
      const double share =
          static_cast<double>(rows_with(cells, cell, outcome)) / cells.cell_size(cell);
      lowest = std::min(lowest, share);
      highest = std::max(highest, share);
    }
  }
}

bool LiteralRule::departs(const Partition& refined) const {
  for (size_t cell = 0; cell < refined.cells().size(); ++cell) {
    const Row total = refined.cell_size(cell);
    if (total < m_) continue;
    for (const Shares& shares : by_stratum_[refined.cells()[cell].stratum]) {
      if (departs(shares, rows_with(refined, cell, shares.outcome), total)) return true;
    }
  }
  return false;
}

std::vector<Subset> LiteralRule::departing(const Table& table, const Partition& given,
                                           const Subset& features, SweepSettings settings) const {
  if (given.rows().size() < m_) return {};
  Watch watch;
  settings.watch = &watch;
  settings.skips_pure_cells = false;
  const auto found = screen(table, given, features, settings, [&](const Planes& planes) {
    return std::make_unique<Scorer>(*this, table, planes, settings);
  });
  return mapped(found, &Shortlist::Entry::second);
}

}  // namespace fsee
