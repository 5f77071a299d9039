#include "fsee/fs_ee/learn_and_select.hpp"

#include "fsee/base/parallel.hpp"

namespace fsee {
namespace {

std::vector<Subset> target_scopes(const Log& log, const Subset& features, size_t size,
                                  double memory_budget) {
  require_features(features, log.features());
  if (features.empty()) return {};
  size = std::min(size, features.size());
  constexpr double kBytesPerSubset = 64;
  const double targets = total_cells(features, size, log.arities()) * log.actions();
  require_memory(choose(features.size(), size) * kBytesPerSubset + CellCounts::bytes(targets, 0),
                 memory_budget, "the exploration targets");
  std::vector<Subset> scopes = subsets_of(features, size);
  for (Subset& scope : scopes) {
    scope.reserve(size + 1);  // or push_back would double the capacity
    scope.push_back(log.action_column());
  }
  return scopes;
}

}  // namespace

Coverage::Coverage(const Log& log, const Subset& features, size_t size, Row m, double memory_budget)
    : log_(log),
      m_(m),
      counts_(log.table().arities(), target_scopes(log, features, size, memory_budget), 0),
      given_up_(counts_.cells()) {
  catch_up();
}

bool Coverage::catch_up() {
  bool progress = false;
  for (; counted_ < log_.steps(); ++counted_) {
    checkpoint();
    for (size_t table = 0; table < counts_.tables(); ++table) {
      const size_t target = counts_.cell(table, log_.table().row(counted_));
      progress = progress || is_open(target);
      counts_.visit(target);
    }
  }
  return progress;
}

std::optional<ExplorationTarget> Coverage::first_open() {
  while (closed_ < counts_.cells() && !is_open(closed_)) ++closed_;
  if (closed_ == counts_.cells()) return std::nullopt;
  const size_t table = counts_.table_of(closed_);
  const Subset& scope = counts_.scopes()[table];
  std::vector<Code> row(counts_.arities().size());
  write_cell(closed_ - counts_.first_cell(table), scope, counts_.arities(), row);
  const Subset features(scope.begin(), scope.end() - 1);
  return ExplorationTarget{features, gathered(row, features), row[scope.back()], closed_};
}

void Coverage::give_up(const ExplorationTarget& target) { given_up_.at(target.number) = true; }

void Coverage::shrink_to(const Subset& features) {
  const Subset columns = joined(features, {log_.action_column()});
  for (size_t table = 0; table < counts_.tables(); ++table) {
    if (within(counts_.scopes()[table], columns)) continue;
    std::fill(given_up_.begin() + counts_.first_cell(table),
              given_up_.begin() + counts_.first_cell(table + 1), true);
  }
}

}  // namespace fsee
