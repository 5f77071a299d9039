#include "fsee/model/table_predictor.hpp"

#include <numeric>

#include "fsee/base/parallel.hpp"
#include "fsee/count/cell_counts.hpp"

namespace fsee {
namespace {

constexpr double kPseudoCount = 1e-9;  // only so that a table with no data does not divide by 0

// Keeps a count table per group of actions, and refits only the cells that new steps have changed.
class TablePredictor : public Predictor {
 public:
  TablePredictor(const Log& log, std::vector<Domain> domains, size_t sums)
      : log_(log), domains_(std::move(domains)), group_of_(log.actions(), -1) {
    for (const Domain& domain : domains_) {
      checkpoint();
      for (const int action : domain.actions) group_of_[action] = static_cast<int>(groups_.size());
      groups_.push_back({CellCounts(log.arities(), {domain.scope}, sums)});
    }
  }

  std::vector<Domain> domains() const final { return domains_; }
  size_t terms() const final { return 1; }

  Row learn(size_t step) final {
    const int number = group_of_[log_.action(step)];
    if (number < 0) return kNoVisit;
    Group& group = groups_[number];
    const size_t cell = group.counts.cell(0, log_.table().row(step));
    record(step, group.counts.sums(cell));
    group.all_stale |= group.uses_table_mean || group.stale.size() == group.counts.cells();
    if (!group.all_stale) group.stale.push_back(cell);
    return group.counts.visit(cell);
  }

  void fit(std::span<Factor> factors) final {
    for (size_t i = 0; i < groups_.size(); ++i) {
      Group& group = groups_[i];
      const std::span values(factors[i].values);
      const size_t width = values.size() / group.counts.cells();
      if (group.all_stale) {
        checkpoint();
        group.uses_table_mean = fit_table(group.counts, values);
      } else {
        for (const size_t cell : group.stale) {
          fit_cell(group.counts, cell, values.subspan(cell * width, width));
        }
      }
      group.stale.clear();
      group.all_stale = false;
    }
  }

  std::vector<Support> supports() const final {
    return mapped(first_features(groups_.size()), [&](int i) {
      const CellCounts& counts = groups_[i].counts;
      return Support{domains_[i], counts.all_visits(), accuracy(counts)};
    });
  }

  double squared_error() const final {
    double error = 0;
    for (const Group& group : groups_) {
      for (size_t cell = 0; cell < group.counts.cells(); ++cell) {
        if (group.counts.visits(cell) > 0) error += cell_error(group.counts, cell);
      }
    }
    return std::max(0.0, error);
  }

 protected:
  const Log& log() const { return log_; }

 private:
  struct Group {
    CellCounts counts;
    std::vector<size_t> stale;  // cells that have had a step since the last fit
    bool all_stale = true;
    bool uses_table_mean = false;  // an empty cell predicts the mean, which any step changes
  };

  virtual void record(size_t step, std::span<double> sums) const = 0;
  // Writes a cell's prediction and returns true, if it has data.
  virtual bool fit_cell(const CellCounts& counts, size_t cell, std::span<double> row) const = 0;
  // Writes every cell's prediction, and returns whether any is the mean of the whole table.
  virtual bool fit_table(const CellCounts& counts, std::span<double> values) const = 0;
  virtual double cell_error(const CellCounts& counts, size_t cell) const = 0;
  virtual double accuracy(const CellCounts& counts) const = 0;

  const Log& log_;
  std::vector<Domain> domains_;
  std::vector<int> group_of_;  // each action's index in `groups_`, or -1
  std::vector<Group> groups_;
};

// Predicts a feature's next value. Each cell holds a count of each next value.
class NextValueTable final : public TablePredictor {
 public:
  NextValueTable(const Log& log, int feature, std::vector<Domain> groups)
      : TablePredictor(log, std::move(groups), log.arities()[feature]), feature_(feature) {}

 private:
  static bool normalise(std::span<const double> counts, std::span<double> chances) {
    const double sum = sum_of(counts);
    for (size_t v = 0; sum > 0 && v < counts.size(); ++v) chances[v] = counts[v] / sum;
    return sum > 0;
  }

  void record(size_t step, std::span<double> sums) const override {
    if (log().continues(step)) ++sums[log().next(feature_).codes[step]];
  }

  bool fit_cell(const CellCounts& counts, size_t cell, std::span<double> row) const override {
    return normalise(counts.sums(cell), row);
  }

  bool fit_table(const CellCounts& counts, std::span<double> values) const override {
    const size_t arity = counts.width();
    std::vector<double> pooled(arity, kPseudoCount);
    for (size_t cell = 0; cell < counts.cells(); ++cell) {
      for (size_t v = 0; v < arity; ++v) pooled[v] += counts.sums(cell)[v];
    }
    const Subset& scope = counts.scopes()[0];
    std::vector<Code> state(log().features());
    bool used_pooled = false;
    for (size_t cell = 0; cell < counts.cells(); ++cell) {
      const auto row = values.subspan(cell * arity, arity);
      if (fit_cell(counts, cell, row)) continue;
      if (contains(scope, feature_)) {
        write_cell(cell, scope, log().arities(), state);
        std::ranges::fill(row, 0);
        row[state[feature_]] = 1;
      } else {
        used_pooled = normalise(pooled, row);
      }
    }
    return used_pooled;
  }

  // The Brier score: n - sum of count^2 / n.
  double cell_error(const CellCounts& counts, size_t cell) const override {
    const auto sums = counts.sums(cell);
    const double n = sum_of(sums);
    return n - std::inner_product(sums.begin(), sums.end(), sums.begin(), 0.0) / std::max(n, 1.0);
  }

  double accuracy(const CellCounts& counts) const override {
    double right = 0;
    for (size_t cell = 0; cell < counts.cells(); ++cell)
      right += std::ranges::max(counts.sums(cell));
    const double all = sum_of(counts.all_sums());
    return all > 0 ? right / all : 1;
  }

  int feature_;
};

// Predicts the mean reward or chance of termination, from each cell's sum and sum of squares.
class MeanTable final : public TablePredictor {
 public:
  MeanTable(const Log& log, MeanOf of, std::vector<Domain> groups)
      : TablePredictor(log, std::move(groups), 2), of_(of) {}

 private:
  void record(size_t step, std::span<double> sums) const final {
    const double value = outcome_at(log(), of_, step);
    sums[0] += value;
    sums[1] += value * value;
  }

  bool fit_cell(const CellCounts& counts, size_t cell, std::span<double> row) const final {
    if (counts.visits(cell) == 0) return false;
    row[0] = counts.mean(cell, 0);
    return true;
  }

  bool fit_table(const CellCounts& counts, std::span<double> values) const final {
    double sum = 0;
    double visits = kPseudoCount;
    for (size_t cell = 0; cell < counts.cells(); ++cell) {
      sum += counts.sums(cell)[0];
      visits += counts.visits(cell);
    }
    bool used_pooled = false;
    for (size_t cell = 0; cell < counts.cells(); ++cell) {
      if (fit_cell(counts, cell, values.subspan(cell, 1))) continue;
      values[cell] = sum / visits;
      used_pooled = true;
    }
    return used_pooled;
  }

  double cell_error(const CellCounts& counts, size_t cell) const final {
    return counts.sums(cell)[1] - counts.sums(cell)[0] * counts.mean(cell, 0);
  }

  double accuracy(const CellCounts& counts) const final {
    // Accuracy does not apply to a numeric reward, whose noise shows in the squared error.
    if (of_ == MeanOf::kReward) return 1;
    double right = 0;
    double all = 0;
    for (size_t cell = 0; cell < counts.cells(); ++cell) {
      const double ended = counts.sums(cell)[0];
      right += std::max(ended, counts.visits(cell) - ended);
      all += counts.visits(cell);
    }
    return all > 0 ? right / all : 1;
  }

  MeanOf of_;
};

}  // namespace

std::unique_ptr<Predictor> next_value_table(const Log& log, int feature,
                                            std::vector<Domain> groups) {
  return std::make_unique<NextValueTable>(log, feature, std::move(groups));
}

std::unique_ptr<Predictor> mean_table(const Log& log, MeanOf of, std::vector<Domain> groups) {
  return std::make_unique<MeanTable>(log, of, std::move(groups));
}

}  // namespace fsee
