#include "fsee/interactions/screen.hpp"

#include <bit>

#include "fsee/count/planes.hpp"
#include "fsee/interactions/constants.hpp"

namespace fsee {
namespace {

class alignas(128) DepartureScorer final
    : public SubsetScorer {  // threads must not share a cache line
 public:
  DepartureScorer(const Study& study, const Scores& scores, std::vector<double> centres,
                  const Planes& planes, double bar, size_t most)
      : SubsetScorer({most, std::vector<double>(study.table.features(), 1)}),
        departures_(study, scores),
        centres_(std::move(centres)),
        planes_(planes),
        missing_(planes.batches()),
        skew_(static_cast<float>(scores.skew)),
        bar_(static_cast<float>(bar)) {
    for (size_t place = 0; place < planes.features().size(); ++place) {
      const int feature = planes.features()[place];
      const int code = study.missing[feature];
      missing_[place / kBatchFeatures].lane[place % kBatchFeatures] =
          code < 0 || code >= study.table.arity(feature)
              ? ~Word{0}
              : planes.plane_of(study.table, place, code);
    }
  }

  void start(const Subset& prefix, const Partition& partition,
             std::span<const Row> sizes) override {
    prefix_ = prefix;
    groups_.clear(), cell_ends_.clear();
    for (Row group = 0, base = 0; group < sizes.size(); base = group) {
      for (const Partition::Cell& cell : partition.cells()) {
        const size_t first = groups_.size();
        for (; group < base + cell.end; ++group) {
          const double centre = centres_[partition.groups()[group - base].outcome];
          if (sizes[group] > 0)
            groups_.push_back({group, sizes[group], static_cast<float>(centre)});
        }
        if (groups_.size() > first) cell_ends_.push_back(groups_.size());
      }
    }
  }

  void score(PairCounts counts, size_t place, size_t batch, PairSet wanted) override {
    if (place != kNoTile && bar_ > 0) {
      const PairScores scores{groups_,          cell_ends_, &missing_[place / kBatchFeatures],
                              &missing_[batch], skew_,      bar_};
      wanted = kernels().screen_departures(counts, scores, wanted);
    }
    for (; wanted != 0; wanted &= wanted - 1) {
      const size_t pair = std::countr_zero(wanted);
      Subset set = prefix_;
      if (place != kNoTile) set.push_back(planes_.features()[place + pair / kBatchFeatures]);
      set.push_back(planes_.features()[batch * kBatchFeatures + pair % kBatchFeatures]);
      offer(std::move(set));
    }
  }

  void scan(const Subset& prefix, const Partition& /*partition*/, int feature) override {
    offer(concatenated(std::array{prefix, Subset{feature}}));
  }

 private:
  void offer(Subset set) {
    checkpoint();
    std::ranges::sort(set);
    const auto tests = departures_.of(set);
    if (tests[0].expected > 0)
      shortlist().offer(
          {std::llround(std::min(tests[0].log_p, tests[1].log_p) * kLossPerNat), std::move(set)});
  }

  Departures departures_;
  std::vector<double> centres_;
  const Planes& planes_;
  std::vector<Batch> missing_;
  float skew_, bar_;
  Subset prefix_;
  std::vector<ScoredGroup> groups_;
  std::vector<Row> cell_ends_;
};

// Lloyd's method on ascending values with their running `sums`: where each of the groups ends.
std::vector<size_t> lloyd_ends(std::span<const float> values, std::span<const double> sums,
                               int groups) {
  constexpr int kRounds = 50;
  std::vector<double> cuts;
  for (int g = 1; g < groups; ++g) cuts.push_back(g - groups / 2.0);
  std::vector<size_t> ends;
  for (int round = 0; round < kRounds; ++round) {
    ends = mapped(cuts, [&](double cut) -> size_t {
      return std::ranges::upper_bound(values, cut) - values.begin();
    });
    ends.push_back(values.size());
    ends = filtered(sorted_distinct(ends), std::identity());
    cuts.clear();
    const auto mean = [&](size_t g) {
      const size_t first = g == 0 ? 0 : ends[g - 1];
      return (sums[ends[g]] - sums[first]) / static_cast<double>(ends[g] - first);
    };
    for (size_t g = 1; g < ends.size(); ++g) cuts.push_back((mean(g - 1) + mean(g)) / 2);
  }
  return ends;
}

}  // namespace

RoundedScores::RoundedScores(const Scores& scores, size_t table_rows) : groups(table_rows) {
  const auto values = sorted(scores.values);
  std::vector<double> sums{0};
  for (const float value : values) sums.push_back(sums.back() + value);
  std::vector<size_t> ends;
  double kept = 0;
  for (int count = 2; count <= interactions::kMostScoreGroups && kept < interactions::kRoundedShare;
       ++count) {
    ends = lloyd_ends(values, sums, count);
    centres.clear(), kept = 0;
    for (size_t first = 0; const size_t end : ends) {
      const double sum = sums[end] - sums[first];
      kept += sum * centres.emplace_back(sum / static_cast<double>(end - first)) /
              static_cast<double>(values.size());
      first = end;
    }
  }
  for (double& centre : centres) centre = kept > 0 ? centre / std::sqrt(kept) : 0;
  for (size_t i = 0; i < scores.rows.size(); ++i)
    groups[scores.rows[i]] =
        std::ranges::count_if(ends, [&](size_t end) { return values[end - 1] < scores.values[i]; });
}

std::vector<Shortlist::Entry> screen_departures(const Study& study, const Scores& scores,
                                                const Subset& features, double bar,
                                                double inflation, const SweepSettings& settings) {
  const RoundedScores rounded(scores, study.table.rows());
  const auto centres = mapped(rounded.centres, [&](double x) { return x / std::sqrt(inflation); });
  const Outcome groups{rounded.groups, static_cast<int>(centres.size())};
  Partition rows = Partition(groups, scores.rows).given(study.table, study.given);
  start_order(settings.watch, settings.order,
              sweep_work(study.table, rows, features, settings.order));
  return screen(study.table, std::move(rows), features, settings, [&](const Planes& planes) {
    return std::make_unique<DepartureScorer>(study, scores, centres, planes, bar, settings.top);
  });
}

}  // namespace fsee
