#include "fsee/continuous/endings.hpp"

#include <numeric>

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"
#include "fsee/continuous/constants.hpp"
#include "fsee/terms/regression.hpp"

namespace fsee {
namespace {

struct Cut {
  double saved = 0, threshold = 0;  // nats, and where
};

Cut best_cut(const RealLog& log, int feature, std::vector<Row>& rows, Row ended) {
  checkpoint();
  const NLogN n_log_n;
  const auto loss = [&](Row some, Row all) {
    return nats(n_log_n(all) - n_log_n(some) - n_log_n(all - some));
  };
  const auto values = log.next(feature);
  std::ranges::sort(rows, {}, [&](Row r) { return values[r]; });
  const auto count = static_cast<Row>(rows.size());
  const double before = loss(ended, count);
  Cut best;
  Row ended_below = 0;
  for (Row below = 1; below < count; ++below) {
    ended_below += log.terminated()[rows[below - 1]];
    const double low = values[rows[below - 1]];
    const double high = values[rows[below]];
    const double saved =
        before - loss(ended_below, below) - loss(ended - ended_below, count - below);
    if (low < high && saved > best.saved)
      best = {saved, std::min(std::midpoint(low, high), std::nextafter(high, low))};
  }
  return best;
}

}  // namespace

Endings::Endings(const RealLog& log, const Subset& steered) {
  grow(log, steered, rows_up_to(log.steps()), 0);
}

size_t Endings::grow(const RealLog& log, const Subset& steered, std::vector<Row> rows, int depth) {
  Row ended = 0;
  double reward = 0;
  for (const Row r : rows) {
    ended += log.terminated()[r];
    reward += log.terminated()[r] * log.total_rewards()[r];
  }
  const auto count = static_cast<double>(rows.size());
  const size_t place = nodes_.size();
  Node node{{ended / count, reward / std::max(ended, Row{1})}};
  nodes_.push_back(node);
  if (ended == 0 || ended == rows.size() || depth == continuous::kMostSplits) return place;

  double margin = continuous::kSplitNats;
  double saved = 0;
  for (int feature = 0; feature < log.features(); ++feature) {
    const Cut cut = best_cut(log, feature, rows, ended);
    const double naming = contains(steered, feature) ? 0 : std::log(count * log.features());
    if (cut.saved - naming <= margin) continue;
    margin = cut.saved - naming;
    saved = cut.saved;
    node.feature = feature;
    node.threshold = cut.threshold;
  }
  if (node.feature < 0) return place;
  evidence_[node.feature].first += saved;
  ++evidence_[node.feature].second;
  std::ranges::sort(rows);
  const auto above = std::ranges::stable_partition(
      rows, [&](Row r) { return log.next(node.feature)[r] <= node.threshold; });
  node.below = grow(log, steered, {rows.begin(), above.begin()}, depth + 1);
  node.above = grow(log, steered, {above.begin(), above.end()}, depth + 1);
  nodes_[place] = node;
  return place;
}

Endings::Leaf Endings::at(std::span<const double> next_state) const {
  const Node* node = nodes_.data();
  while (node->feature >= 0)
    node = &nodes_[next_state[node->feature] <= node->threshold ? node->below : node->above];
  return node->leaf;
}

std::vector<Link> Endings::links() const {
  std::vector<Link> links;
  links.reserve(evidence_.size());
  for (const auto& [feature, found] : evidence_)
    links.push_back(Link::of({feature}, chi_squared(2 * found.first, found.second)));
  return links;
}

}  // namespace fsee
