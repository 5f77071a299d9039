#include "fsee/continuous/threshold_tree.hpp"

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"
#include "fsee/continuous/constants.hpp"
#include "fsee/data/runs.hpp"
#include "fsee/terms/regression.hpp"

namespace fsee {
namespace {

struct Split {
  double saved = 0, threshold = 0;  // `saved` is the fall in log loss, in nats
};

// The log loss, in nats, of predicting an event by its frequency: `some` times in `all`.
double loss(Row some, Row all) {
  const NLogN n_log_n;
  return nats(n_log_n(all) - n_log_n(some) - n_log_n(all - some));
}

Split best_split(std::span<const double> values, std::span<const Code> events,
                 std::span<const Row> rows, Row happened) {
  checkpoint();
  const auto value_of = [&](Row r) { return values[r]; };
  const auto count = static_cast<Row>(rows.size());
  const double before = loss(happened, count);
  Split best;
  Row happened_below = 0;
  for_each_run(sorted_by(rows, value_of), value_of, [&](const TiedRun& run) {
    if (run.is_last()) return;
    for (const Row r : run.rows) happened_below += events[r];
    const auto below = static_cast<Row>(run.end);
    const double saved =
        before - loss(happened_below, below) - loss(happened - happened_below, count - below);
    if (saved > best.saved) best = {saved, run.threshold()};
  });
  return best;
}

}  // namespace

ThresholdTree::ThresholdTree(const Examples& examples, std::vector<Row> rows,
                             const Subset& steered) {
  grow(examples, steered, std::move(rows), 0);
}

size_t ThresholdTree::grow(const Examples& examples, const Subset& steered, std::vector<Row> rows,
                           int depth) {
  Row happened = 0;
  double reward = 0;
  for (const Row r : rows) {  // a running mean, which is exact if the rewards are all alike
    if (examples.events[r] != 0) reward += (examples.rewards[r] - reward) / ++happened;
  }
  const auto count = static_cast<double>(rows.size());
  const size_t place = nodes_.size();
  Node node{{happened / count, reward}};
  nodes_.push_back(node);
  if (happened == 0 || depth == continuous::kMostSplits) return place;
  // Where the event always happens, and pays one of a few rewards, the higher are split off.
  std::vector<Code> pays_more;
  if (happened == rows.size()) {
    const auto paid = sorted_distinct(gathered(examples.rewards, rows));
    if (paid.size() == 1 || paid.size() * paid.size() > rows.size()) return place;
    pays_more.resize(examples.events.size());
    for (const Row r : rows) pays_more[r] = examples.rewards[r] > reward ? 1 : 0;
    happened = static_cast<Row>(std::ranges::count(pays_more, 1));
  }
  const std::span<const Code> events = pays_more.empty() ? examples.events : pays_more;

  double margin = continuous::kSplitNats;
  // A split of rewards that leaves no doubt needs no more evidence, since a goal is rare.
  if (!pays_more.empty())
    margin = std::min(margin, 0.999 * loss(happened, static_cast<Row>(rows.size())));
  double saved = 0;
  for (int feature = 0; feature < std::ssize(examples.columns); ++feature) {
    const Split split = best_split(examples.columns[feature], events, rows, happened);
    const double search_cost = contains(steered, feature)
                                   ? 0
                                   : std::log(count * static_cast<double>(examples.columns.size()));
    if (split.saved - search_cost <= margin) continue;
    margin = split.saved - search_cost;
    saved = split.saved;
    node.feature = feature;
    node.threshold = split.threshold;
  }
  if (node.feature < 0) return place;
  auto& [nats_saved, splits] = evidence_[pays_more.empty() ? 0 : 1][node.feature];
  nats_saved += saved, ++splits;
  std::ranges::sort(rows);
  const auto above = std::ranges::stable_partition(
      rows, [&](Row r) { return examples.columns[node.feature][r] <= node.threshold; });
  node.below = grow(examples, steered, {rows.begin(), above.begin()}, depth + 1);
  node.above = grow(examples, steered, {above.begin(), above.end()}, depth + 1);
  nodes_[place] = node;
  return place;
}

ThresholdTree::Leaf ThresholdTree::at(std::span<const double> state) const {
  const Node* node = nodes_.data();
  while (node->feature >= 0)
    node = &nodes_[state[node->feature] <= node->threshold ? node->below : node->above];
  return node->leaf;
}

std::vector<Link> ThresholdTree::links(bool of_reward) const {
  std::vector<Link> links;
  for (const auto& [feature, found] : evidence_[of_reward ? 1 : 0])
    links.push_back(Link::of({feature}, chi_squared(2 * found.first, found.second)));
  return links;
}

}  // namespace fsee
