#include "fsee/fitted_q/summary_tree.hpp"

#include <algorithm>
#include <cmath>

#include "fsee/base/parallel.hpp"
#include "fsee/data/runs.hpp"
#include "fsee/terms/response.hpp"

namespace fsee {
namespace {

// The accuracy that may be given up for a tree with fewer leaves.
constexpr double kNearlyAsOften = 0.01;

// Counts of actions. `purity` is their total times one less the Gini impurity.
struct Tally {
  std::vector<double> counts;
  double total = 0, squares = 0;

  void add(Code action, double change) {
    squares += change * (2 * counts[action] + change);
    counts[action] += change, total += change;
  }
  double purity() const { return total > 0 ? squares / total : 0; }
};

struct Node {
  Leaf leaf;
  std::vector<Row> rows;
  Split best;
  double gain = 0;
};

class Tree {
 public:
  Tree(std::span<const Observed> columns, std::span<const Code> actions)
      : columns_(columns),
        actions_(actions),
        none_{std::vector<double>(std::ranges::max(actions) + 1)} {}

  Node node(std::vector<Split> splits, std::vector<Row> rows) const {
    Tally all = none_;
    for (const Row row : rows) all.add(actions_[row], 1);
    const auto commonest = std::ranges::max_element(all.counts);
    Node made{{std::move(splits), static_cast<Code>(commonest - all.counts.begin()),
               static_cast<Row>(rows.size()), static_cast<Row>(*commonest)},
              std::move(rows)};
    for (int column = 0; column < std::ssize(columns_); ++column) try_column(column, all, made);
    return made;
  }

  Node child(const Node& parent, bool side) const {
    Split split = parent.best;
    split.holds = side;
    const Observed& column = columns_[split.column];
    std::vector<Row> rows = parent.rows;
    std::erase_if(rows, [&](Row row) {
      const double value = column.values[row];
      if (std::isnan(split.value)) return std::isnan(value) != side;
      return (column.labels ? value == split.value : value <= split.value) != side;
    });
    std::vector<Split> splits = parent.leaf.splits;
    splits.push_back(split);
    return node(std::move(splits), std::move(rows));
  }

 private:
  void try_column(int column, const Tally& all, Node& node) const {
    checkpoint();
    const std::vector<double>& values = columns_[column].values;
    const auto value_of = [&](Row row) { return values[row]; };
    std::vector<Row> missing = node.rows;
    std::erase_if(missing, [&](Row row) { return !std::isnan(values[row]); });
    Tally inside = none_;
    Tally outside = all;
    const auto move = [&](std::span<const Row> rows, double change) {
      for (const Row row : rows)
        inside.add(actions_[row], change), outside.add(actions_[row], -change);
    };
    const auto offer = [&](double value, double above) {
      const double gain = inside.purity() + outside.purity() - all.purity();
      if (gain > node.gain + 1e-9) node.gain = gain, node.best = {column, value, above};
    };
    move(missing, 1);
    offer(NAN, NAN);
    move(missing, -1);
    const bool labels = columns_[column].labels;
    for_each_run(sorted_by(node.rows, value_of), value_of, [&](const TiedRun& run) {
      move(run.rows, 1);
      if (labels || !run.is_last()) offer(run.value, run.is_last() ? run.value : run.next);
      if (labels) move(run.rows, -1);
    });
  }

  std::span<const Observed> columns_;
  std::span<const Code> actions_;
  Tally none_;
};

}  // namespace

std::vector<Leaf> summarise(std::span<const Observed> columns, std::span<const Code> actions,
                            size_t most_leaves) {
  require(!actions.empty(), "there are no actions to summarise");
  for (const Observed& column : columns)
    require(column.values.size() == actions.size(), "each action needs a value of each column");
  const Tree tree(columns, actions);
  std::vector<Node> nodes{tree.node({}, rows_up_to(actions.size()))};
  std::vector<std::pair<double, std::vector<Leaf>>> sizes;  // (accuracy, leaves) by tree size
  while (true) {
    auto& [share, leaves] = sizes.emplace_back();
    for (const Node& node : nodes) {
      leaves.push_back(node.leaf);
      share += node.leaf.agreeing / static_cast<double>(actions.size());
    }
    const auto best = std::ranges::max_element(nodes, {}, &Node::gain);
    if (nodes.size() >= most_leaves || best->gain <= 0) break;
    Node other = tree.child(*best, false);
    *best = tree.child(*best, true);
    nodes.insert(best + 1, std::move(other));
  }
  const double enough = sizes.back().first - kNearlyAsOften;
  return std::ranges::find_if(sizes, [&](const auto& size) { return size.first >= enough; })
      ->second;
}

}  // namespace fsee
