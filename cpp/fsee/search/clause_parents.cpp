#include "fsee/search/clause_parents.hpp"

#include <map>

#include "fsee/base/indexing.hpp"
#include "fsee/data/canonical.hpp"
#include "fsee/search/constants.hpp"
#include "fsee/tsetlin/constants.hpp"
#include "fsee/tsetlin/proposals.hpp"

namespace fsee {
namespace {

// The size of the average row's cell: the sum of n^2 over the sum of n.
double rows_a_cell(const Partition& rows) {
  double squares = 0;
  for (size_t c = 0; c < rows.cells().size(); ++c) squares += std::pow(rows.cell_size(c), 2);
  return squares / static_cast<double>(rows.rows().size());
}

// Whether the parents' contingency table has too few rows per cell, both overall and in the cells
// of mixed outcome, which alone can show a further parent. Parents of over `kProposerValues` values
// are left out: clauses lack bits for such values, and would do no better than the table.
bool out_of_rows(const Table& table, const Partition& rows, const ParentSet& found) {
  if (found.too_large) return true;
  const auto has_bits = [&](int f) { return table.arity(f) <= tsetlin::kProposerValues; };
  const Subset parents = filtered(features_of(found.parents), has_bits);
  if (parents.empty()) return false;
  Partition cells = rows.refined(table, parents);
  if (rows_a_cell(cells) >= search::kThinCell) return false;
  cells.drop_pure_cells();
  return !cells.rows().empty() && rows_a_cell(cells) < search::kThinCell;
}

// Whether some parent is significant at one value of another parent, and shows nothing (G is at
// most its null mean) at a second value that has at least as many rows.
bool context_specific(const Table& table, const Partition& rows, const Subset& parents,
                      ErrorBudget budget) {
  const double bar = budget.split(total_cells(parents, 1, table.arities())).bar(parents.size());
  for (const int context : parents) {
    checkpoint();
    const Partition by_value = rows.refined(table, {context});
    std::vector<Partition> cells;
    for (size_t c = 0; c < by_value.cells().size(); ++c) cells.push_back(by_value.cell(c));
    std::ranges::stable_sort(cells, {}, [](const Partition& cell) { return cell.rows().size(); });
    for (const int parent : without(parents, {context})) {
      bool matters = false;
      for (const Partition& cell : cells) {
        const Significance test = significance(table, cell, {parent});
        if (matters && test.statistic <= test.expected) return true;
        matters = matters || test.log_p <= bar;
      }
    }
  }
  return false;
}

std::vector<Row> rows_in_context(const Table& table, std::span<const Row> all,
                                 const std::vector<Literal>& context) {
  std::vector<Row> rows(all.begin(), all.end());
  for (const Literal& literal : context) {
    const auto column = table.column(literal.feature);
    std::erase_if(rows, [&](Row r) { return (column[r] == literal.value) == literal.negated; });
  }
  return rows;
}

// Tests the proposed parents on held-out rows. Alpha is split among proposals, not tests: a false
// proposal must pass all its tests, which is no likelier than passing one.
void verify(const Table& table, const std::vector<Proposal>& proposals,
            std::span<const Row> held_out, ErrorBudget budget, std::map<int, Link>& verified) {
  const int target = static_cast<int>(table.features()) - 1;
  const RefuteSettings each{.bar = budget.bar(proposals.size())};
  std::vector<int> rivals = first_features(target);
  for (const Proposal& proposal : proposals) {
    const Subset proposed{proposal.feature};
    if (verified.contains(proposed[0])) continue;
    checkpoint();
    const Partition rows(table.outcome(target), rows_in_context(table, held_out, proposal.context));
    auto link = refute(table, rows, proposed, each);
    if (!link) continue;
    const auto unrefuted = std::ranges::find_if(rivals, [&](int rival) {
      return rival != proposed[0] && !refute(table, rows.given(table, {rival}), proposed, each);
    });
    if (unrefuted != rivals.end()) {
      std::rotate(rivals.begin(), unrefuted, unrefuted + 1);  // try this rival first next time
      continue;
    }
    link->test = Test::kInContext;
    link->given = mapped(proposal.context, &Literal::feature);
    verified.emplace(proposed[0], std::move(*link));
  }
}

}  // namespace

std::vector<Link> find_clause_parents(const Table& table, const ClauseSearch& search) {
  require(search.candidates.size() <= search::kMostClauseFeatures,
          "clauses take at most 2,000 features");
  const Extract local =
      extract(table, search.outcome, search.candidates, {search.rows.begin(), search.rows.end()},
              search::kMostSampledRows, search.seed);
  const auto rows = numbers_below<Row>(local.table.rows());  // already shuffled by `extract`
  if (rows.size() < 2) return {};
  const std::array halves{std::span(rows).first(rows.size() / 2),
                          std::span(rows).subspan(rows.size() / 2)};
  std::map<int, Link> verified;
  for (const size_t half : {0, 1}) {
    const auto proposals = propose_parents(local.table, halves[half], search.seed + half,
                                           search.threads, search.watch);
    verify(local.table, proposals, halves[1 - half], search.budget.split(2), verified);
  }
  std::vector<Link> links;
  for (auto& [column, link] : verified) {
    link.feature = local.features[column];
    link.given = local.features_of(link.given);
    links.push_back(std::move(link));
  }
  std::ranges::sort(links, {}, &Link::feature);
  return links;
}

std::optional<std::vector<Link>> fall_back_on_clauses(const Table& table, const Partition& rows,
                                                      const ParentSet& found,
                                                      const ClauseSearch& search) {
  if (search.candidates.size() > search::kMostClauseFeatures) return {};
  if (search.outcome.classes > search::kMostClauseClasses) return {};
  if (!out_of_rows(table, rows, found)) return {};
  if (search.only_for_contexts &&
      !context_specific(table, rows, features_of(found.parents), search.budget))
    return {};
  try {
    return find_clause_parents(table, search);
  } catch (const OverBudget&) {
    return {};  // clauses were only a fallback, so the table's parents stand
  }
}

}  // namespace fsee
