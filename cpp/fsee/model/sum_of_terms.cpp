#include "fsee/model/sum_of_terms.hpp"

#include "fsee/base/parallel.hpp"
#include "fsee/count/cell_counts.hpp"
#include "fsee/model/additive.hpp"

namespace fsee {
namespace {

// The actions, grouped by their joint value of some of the action's columns.
std::map<size_t, std::vector<int>> actions_by_cell(const Log& log, const Subset& columns) {
  std::map<size_t, std::vector<int>> groups;
  std::vector<Code> row(log.table().features());
  for (int action = 0; action < log.actions(); ++action) {
    log.write_action(action, row);
    groups[cell_of(columns, log.table().arities(), row)].push_back(action);
  }
  return groups;
}

// A least-squares sum of tables. Factor 0 is the intercept; each other is a term at fixed actions.
class SumOfTerms final : public Predictor {
 public:
  SumOfTerms(const Log& log, std::vector<Subset> terms, MeanOf of)
      : log_(log),
        of_(of),
        terms_(std::move(terms)),
        least_squares_(log.table()),
        slices_of_(log.actions()) {
    const Subset state_columns = first_features(log.features());
    for (size_t term = 0; term < terms_.size(); ++term) {
      checkpoint();
      const Subset scope = common(terms_[term], state_columns);
      for (const auto& [cell, actions] : actions_by_cell(log, without(terms_[term], scope))) {
        for (const int action : actions) slices_of_[action].push_back(slices_.size());
        slices_.push_back({term, cell, {actions, scope}, CellCounts(log.arities(), {scope}, 0)});
      }
    }
  }

  std::vector<Domain> domains() const override {
    std::vector<Domain> domains{{first_features(log_.actions()), {}}};
    for (const Slice& slice : slices_) domains.push_back(slice.domain);
    return domains;
  }

  Row learn(size_t step) override {
    targets_.push_back(outcome_at(log_, of_, step));
    Row fewest = kNoVisit;
    for (const size_t i : slices_of_[log_.action(step)]) {
      CellCounts& counts = slices_[i].counts;
      fewest = std::min(fewest, counts.visit(counts.cell(0, log_.table().row(step))));
    }
    return fewest;
  }

  // Refits every cell: the terms overlap, so one new step moves every value.
  void fit(std::span<Factor> factors) override {
    const auto fit = least_squares_.fit(terms_, targets_);
    factors[0].values[0] = fit.mean;
    for (size_t i = 0; i < slices_.size(); ++i) {
      const auto& whole = fit.values[slices_[i].term];
      auto& values = factors[i + 1].values;
      const size_t action_cells = whole.size() / values.size();  // the action's axes run fastest
      for (size_t cell = 0; cell < values.size(); ++cell) {
        values[cell] = whole[cell * action_cells + slices_[i].action_cell];
      }
    }
    squared_error_ = fit.squared_error;
  }

  std::vector<Support> supports() const override {
    // Termination's error rate is about its mean squared error. A reward has no error rate.
    const double error =
        of_ == MeanOf::kReward ? 0 : squared_error_ / static_cast<double>(targets_.size());
    return mapped(slices_, [&](const Slice& s) {
      return Support{s.domain, s.counts.all_visits(), 1 - error};
    });
  }

  size_t terms() const override { return terms_.size(); }
  double squared_error() const override { return squared_error_; }

 private:
  // A term at one joint value of its action columns, which leaves a table over the state.
  struct Slice {
    size_t term, action_cell;
    Domain domain;
    CellCounts counts;
  };

  const Log& log_;
  MeanOf of_;
  std::vector<Subset> terms_;
  AdditiveFit least_squares_;
  std::vector<Slice> slices_;
  std::vector<std::vector<size_t>> slices_of_;  // for each action, the slices that apply
  std::vector<double> targets_;                 // by step learned
  double squared_error_ = 0;
};

}  // namespace

std::unique_ptr<Predictor> sum_of_terms(const Log& log, MeanOf of, std::vector<Subset> terms) {
  return std::make_unique<SumOfTerms>(log, std::move(terms), of);
}

}  // namespace fsee
