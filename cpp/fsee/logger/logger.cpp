#include "fsee/logger/logger.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "fsee/base/indexing.hpp"

namespace fsee {
namespace {

// For each node, one of its leaves if all its leaves agree on which actions were tried, and
// otherwise nothing. With `by_habit`, they must also agree on the commonest class.
std::vector<std::optional<size_t>> uniform_leaves(const Logger& logger, bool by_habit) {
  const auto commonest = [&](size_t leaf) {
    const auto shares = logger.shares_at(leaf);
    return std::ranges::max_element(shares) - shares.begin();
  };
  const auto is_tried = [](double share) { return share > 0; };
  std::vector<std::optional<size_t>> leaves(logger.tree.nodes.size());
  for (size_t node = leaves.size(); node-- > 0;) {
    const Branch& branch = logger.tree.nodes[node];
    const std::optional<size_t> first = branch.children() > 0 ? leaves[branch.first_child] : node;
    const auto agrees = [&](std::optional<size_t> leaf) {
      return first && leaf && (!by_habit || commonest(*leaf) == commonest(*first)) &&
             std::ranges::equal(logger.shares_at(*leaf), logger.shares_at(*first), {}, is_tried,
                                is_tried);
    };
    if (std::ranges::all_of(std::span(leaves).subspan(branch.first_child, branch.children()),
                            agrees))
      leaves[node] = first;
  }
  return leaves;
}

}  // namespace

void Logger::validate() const {
  features.validate(), amounts.validate(), tree.validate();
  for (const Fence& fence : fences) fence.validate(actions);
  const size_t nodes = tree.nodes.size();
  const size_t outputs = amounts.empty() ? actions : 1;
  require(actions >= 1 && actions < kMaxArity && choices() < kMaxArity &&
              (amounts.empty() || amounts.values.size() == actions) &&
              weights.size() == outputs * features.features.products.size() &&
              all_finite(weights) && shares.size() == nodes * classes() &&
              ranges.size() == (amounts.empty() ? 0 : 2 * nodes),
          "the parts of a logging policy differ in size");
  for (size_t node = 0; node < nodes; ++node) {
    require(std::ranges::any_of(shares_at(node), [](double share) { return share > 0; }) &&
                (amounts.empty() ||
                 (ranges[2 * node] <= ranges[2 * node + 1] && ranges[2 * node + 1] < actions)),
            "a logging policy has no action somewhere");
  }
}

Subset Logger::parents() const {
  return joined(features.inputs(), without(tree.inputs(), {kLeadInput, kUsualInput}));
}

Subset Logger::inputs() const {
  Subset all = parents();
  for (const Fence& fence : fences) all = joined(all, fence.inputs);
  return all;
}

Linear Logger::rule() const {
  Linear sums{features.features.products, weights};
  for (size_t i = 0; i < weights.size(); ++i)
    sums.weights[i] *= features.features.weights[i % sums.products.size()];
  return sums;
}

Logger Logger::with_fences(const std::vector<Fence>& more) const {
  Logger copy = *this;
  std::ranges::copy(more, std::back_inserter(copy.fences));
  return copy;
}

Logger Logger::guard() const {
  if (!amounts.empty()) return *this;
  const bool defers =
      std::ranges::any_of(fences, [&](const Fence& fence) { return fence.bars_all(actions); });
  const auto uniform = uniform_leaves(*this, defers);
  Logger pruned{actions, features, weights};
  pruned.fences = fences;
  pruned.tree.nodes.clear();
  bool reads_rule = defers;
  std::vector<size_t> kept{0};
  for (size_t i = 0; i < kept.size(); ++i) {
    const std::optional<size_t> leaf = uniform[kept[i]];
    const auto node_shares = shares_at(leaf.value_or(kept[i]));
    pruned.shares.insert(pruned.shares.end(), node_shares.begin(), node_shares.end());
    Branch& branch = pruned.tree.nodes.emplace_back(leaf ? Branch() : tree.nodes[kept[i]]);
    reads_rule |= leaf ? std::ranges::count(node_shares, 0.0) > 0 : branch.input < 0;
    const size_t first = std::exchange(branch.first_child, leaf ? 0 : kept.size());
    for (size_t child = 0; child < branch.children(); ++child) kept.push_back(first + child);
  }
  if (!reads_rule) pruned.features = {.features = {{{}}, {1}}}, pruned.weights.assign(actions, 0);
  return pruned;
}

}  // namespace fsee
