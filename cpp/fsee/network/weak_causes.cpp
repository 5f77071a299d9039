#include "fsee/network/weak_causes.hpp"

#include <cmath>
#include <numbers>

#include "fsee/count/entropy.hpp"
#include "fsee/network/conditional.hpp"
#include "fsee/network/constants.hpp"
#include "fsee/network/noisy_or_fit.hpp"

namespace fsee {
namespace {

struct CodedTable {
  CausedTable table;
  double length = 0;  // of the feature's next values, in nats
};

// The Krichevsky-Trofimov code length of n binary outcomes, in nats.
double code_length(double n, double ones) {
  return log_gamma(n + 1) - log_gamma(ones + 0.5) - log_gamma(n - ones + 0.5) +
         std::log(std::numbers::pi);
}

// The table of `domain`, with a noisy-OR in each cell whose code that shortens. The busiest cells
// go first, since the causes of all cells must fit in the table together.
CodedTable coded(const Log& log, int feature, const std::vector<std::vector<Row>>& by_action,
                 const Domain& domain, const Subset& flags) {
  using namespace network;
  const double cells = cell_count(domain.scope, log.arities());
  if (cells > kMostTermCells) return {{domain}, INFINITY};
  std::vector<std::vector<Row>> by_cell(static_cast<size_t>(cells));
  for (const Row step : steps_of(by_action, domain.actions))
    by_cell[cell_of(domain.scope, log.arities(), log.table().row(step))].push_back(step);
  const auto room = static_cast<size_t>(std::log2(kMostTermCells / cells));
  const Subset suspects = without(flags, domain.scope);
  CodedTable made{{domain}};
  for (const int cell :
       highest_by(first_features(by_cell.size()), [&](int c) { return by_cell[c].size(); })) {
    const std::vector<Row>& steps = by_cell[cell];
    const auto n = static_cast<double>(steps.size());
    const double ones = sum_of(steps, [&](Row step) { return log.next(feature).codes[step]; });
    const double plain = code_length(n, ones);
    made.length += plain;
    if (std::min(ones, n - ones) < 2 || suspects.size() < 2 || room < 2) continue;
    auto [model, loss] = fit_noisy_or(log, feature, steps, suspects, room);
    const Subset causes = model.features();
    // The best of many flags fits by chance, so their number is paid for too.
    const double length = loss + std::log(n) / 2 + std::log(suspects.size()) +
                          kColumnNats * static_cast<double>(causes.size());
    const auto is_strong = [](const NoisyOr::Cause& cause) { return cause.rate > kStrongRate; };
    if (length >= plain || causes.size() < 2 || std::ranges::any_of(model.causes, is_strong) ||
        joined(made.table.causes(), causes).size() > room)
      continue;
    made.length += length - plain;
    made.table.by_cell[cell] = std::move(model);
  }
  return made;
}

}  // namespace

std::vector<CausedTable> find_weak_causes(const Log& log, int feature,
                                          const std::vector<std::vector<Row>>& steps,
                                          std::vector<Domain> groups, const Subset& flags) {
  std::ranges::stable_sort(groups, std::greater(),
                           [](const Domain& group) { return group.actions.size(); });
  CodedTable largest = coded(log, feature, steps, groups[0], flags);
  std::vector<CausedTable> found;
  // An action that the agent takes when some cause holds is a proxy for that cause, and so gets a
  // table apart in vain. Each group is therefore tried together with the largest.
  for (const Domain& group : std::span(groups).subspan(1)) {
    const auto& [actions, scope] = largest.table.domain;
    const Domain both{joined(actions, group.actions), joined(scope, group.scope)};
    CodedTable apart = coded(log, feature, steps, group, flags);
    CodedTable together = coded(log, feature, steps, both, flags);
    if (!together.table.by_cell.empty() &&
        together.length < largest.length + apart.length + std::log(log.actions())) {
      largest = std::move(together);
    } else {
      found.push_back(std::move(apart.table));
    }
  }
  found.push_back(std::move(largest.table));
  return found;
}

}  // namespace fsee
