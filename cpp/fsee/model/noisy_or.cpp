#include "fsee/model/noisy_or.hpp"

#include <cmath>

#include "fsee/model/table_predictor.hpp"

namespace fsee {
namespace {

// Writes a noisy-OR's chances of 0 and 1 for each joint value of the binary features `causes`.
void write_rows(const NoisyOr& model, const Subset& causes, const std::vector<int>& arities,
                std::span<double> rows) {
  std::vector<Code> state(arities.size());
  for (size_t row = 0; 2 * row < rows.size(); ++row) {
    write_cell(row, causes, arities, state);
    double rate = model.leak;
    for (const NoisyOr::Cause& cause : model.causes)
      rate += state[cause.feature] == cause.value ? cause.rate : 0;
    rows[2 * row + 1 - model.event] = std::exp(-rate);
    rows[2 * row + model.event] = -std::expm1(-rate);
  }
}

// Its factors have a row for each cell of the table and then each joint value of the causes.
class NoisyOrTable final : public Predictor {
 public:
  NoisyOrTable(const Log& log, int feature, std::vector<CausedTable> groups)
      : log_(log),
        groups_(std::move(groups)),
        table_(next_value_table(log, feature, mapped(groups_, &CausedTable::domain))) {
    for (const CausedTable& group : groups_) {
      const auto cells = static_cast<size_t>(cell_count(group.domain.scope, log.arities()));
      narrow_.push_back({group.domain.scope, std::vector<double>(2 * cells)});
    }
  }

  std::vector<Domain> domains() const override {
    return mapped(groups_, [](const CausedTable& group) {
      return Domain{group.domain.actions,
                    concatenated(std::array{group.domain.scope, group.causes()})};
    });
  }

  void fit(std::span<Factor> factors) override {
    table_->fit(narrow_);
    for (size_t i = 0; i < groups_.size(); ++i) {
      const std::vector<double>& chances = narrow_[i].values;
      const size_t width = 2 * factors[i].values.size() / chances.size();
      for (size_t cell = 0; 2 * cell < chances.size(); ++cell) {
        const auto rows = std::span(factors[i].values).subspan(cell * width, width);
        if (const auto model = groups_[i].by_cell.find(cell); model != groups_[i].by_cell.end()) {
          if (!is_written_) write_rows(model->second, groups_[i].causes(), log_.arities(), rows);
        } else if (rows[1] != chances[2 * cell + 1]) {
          for (size_t k = 0; k < width; ++k) rows[k] = chances[2 * cell + k % 2];
        }
      }
    }
    is_written_ = true;
  }

  Row learn(size_t step) override { return table_->learn(step); }
  std::vector<Support> supports() const override { return table_->supports(); }
  size_t terms() const override { return table_->terms(); }
  double squared_error() const override { return table_->squared_error(); }

 private:
  const Log& log_;
  std::vector<CausedTable> groups_;
  std::unique_ptr<Predictor> table_;
  std::vector<Factor> narrow_;  // the fit of `table_`, which leaves the causes out
  bool is_written_ = false;     // whether the noisy-ORs' rows are in the factors
};

}  // namespace

Subset CausedTable::causes() const {
  Subset all;
  for (const auto& [cell, model] : by_cell) all = joined(all, model.features());
  return all;
}

std::unique_ptr<Predictor> noisy_or_table(const Log& log, int feature,
                                          std::vector<CausedTable> groups) {
  return std::make_unique<NoisyOrTable>(log, feature, std::move(groups));
}

}  // namespace fsee
