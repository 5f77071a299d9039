#include "fsee/plan/state_graph.hpp"

#include "fsee/base/parallel.hpp"
#include "fsee/base/random.hpp"
#include "fsee/plan/constants.hpp"

namespace fsee {
namespace {

// Scales the edges to sum to 1 - termination, and adds an edge to the episode's end.
void complete(std::vector<StateGraph::Edge>& edges, double termination) {
  const double total = sum_of(edges, &StateGraph::Edge::weight);
  for (auto& edge : edges) edge.weight *= static_cast<float>((1 - termination) / total);
  if (termination > 0) edges.push_back({StateGraph::kEnded, static_cast<float>(termination)});
}

}  // namespace

StateGraph::StateGraph(LearnedMdp& model, double room)
    : log_(model.log()),
      mdp_(model.mdp()),
      legality_(model.legality()),
      features_(model.features()),
      actions_(log_.actions()),
      room_(room),
      state_(log_.features()) {
  for (const int feature : features_) {
    auto& hashes = hashes_.emplace_back(log_.arities()[feature]);
    for (size_t value = 0; value < hashes.size(); ++value)
      hashes[value] = Random(feature, value).bits();
  }
}

std::optional<StateGraph> StateGraph::of(LearnedMdp& model, double room) {
  constexpr size_t kStepsACheck = 64;
  const auto most_pairs = static_cast<size_t>(std::max(kValuePairsARoom * room, kFewestValuePairs));
  StateGraph graph(model, room);
  for (; graph.counted_ < model.steps(); ++graph.counted_) {
    if (graph.counted_ % kStepsACheck == 0) checkpoint();
    graph.count(graph.counted_);
    if (graph.size_ > room || graph.seen_together_.size() > most_pairs) return std::nullopt;
  }
  if (graph.nodes_.empty()) return std::nullopt;
  const Summary met = graph.summary();
  const bool counts_suffice =
      met.varied_pairs <= kVariedPairShare * met.repeated_pairs &&
      met.met_nodes <= kMostNewStateShare * static_cast<double>(model.steps());
  graph.expand_new_nodes(!counts_suffice);
  const bool model_suffices =
      graph.closed_ && graph.listed_ >= kLeastListedChance * graph.listings_;
  if (!counts_suffice && !model_suffices) return std::nullopt;
  return graph;
}

Row StateGraph::catch_up() {
  expand_new_nodes(false);  // finishes any expansion that an interrupt cut short
  Row fewest = kNoVisit;
  while (counted_ < log_.steps()) {
    fewest = std::min(fewest, count(counted_++));
    expand_new_nodes(false);
  }
  return fewest;
}

void StateGraph::read(size_t node, std::span<Code> state) const {
  for (size_t place = 0; place < width(); ++place) state[features_[place]] = values(node)[place];
}

std::uint64_t StateGraph::key_of(Values values) const {
  std::uint64_t key = 0;
  for (size_t place = 0; place < width(); ++place) key += hashes_[place][values[place]];
  return key;
}

std::optional<Row> StateGraph::find(std::uint64_t key) const {
  const auto found = node_of_.find(key);
  return found == node_of_.end() ? std::nullopt : std::optional(found->second);
}

template <class Visit>
bool StateGraph::all_new_pairs(Values values, Values near, Visit visit) const {
  for (size_t i = 0; i < width(); ++i) {
    if (!near.empty() && values[i] == near[i]) continue;
    for (size_t j = 0; j < width(); ++j) {
      if (!visit(hashes_[i][values[i]] + hashes_[j][values[j]])) return false;
    }
  }
  return true;
}

Row StateGraph::add_node(Values values) {
  const auto node = static_cast<Row>(nodes_.size());
  nodes_.push_back({key_of(values)});
  node_of_[nodes_.back().key] = node;
  values_.insert(values_.end(), values.begin(), values.end());
  pairs_.resize(pairs_.size() + actions_);
  size_ += static_cast<double>(actions_);
  return node;
}

Row StateGraph::meet(std::span<const Code> state, std::optional<Row> after) {
  const std::vector<Code> met = gathered(state, features_);
  const std::optional<Row> known = find(key_of(met));
  const Row node = known ? *known : add_node(met);
  if (nodes_[node].met) return node;
  nodes_[node].met = true;
  all_new_pairs(met, after ? values(*after) : Values{}, [&](std::uint64_t pair) {
    seen_together_.insert(pair);
    return true;
  });
  return node;
}

Row StateGraph::count(size_t step) {
  if (log_.endings()[step] == Log::kNextUnknown) return kNoVisit;
  log_.read_state(step, state_);
  const Row from = meet(state_, std::nullopt);
  log_.read_next_state(step, state_);
  const Row to = log_.continues(step) ? meet(state_, from) : kEnded;

  const auto mask = log_.masks().at(step);
  for (int action = 0; action < std::ssize(mask); ++action) {
    if (mask[action] != 0) allow(from, action);
    if (Pair& pair = pairs_[from * actions_ + action]; mask[action] == 0 && pair.visits == 0) {
      pair.allowed = false;
      pair.forbidden = true;
    }
  }
  allow(from, log_.action(step));
  Pair& pair = pairs_[from * actions_ + log_.action(step)];
  const double residual = log_.total_rewards()[step] - pair.mean_reward;
  pair.mean_reward += residual / ++pair.visits;
  squared_error_ += residual * (log_.total_rewards()[step] - pair.mean_reward);
  repeats_ += pair.visits > 1 ? 1 : 0;
  if (const auto edge = std::ranges::find(pair.seen, to, &Edge::to); edge != pair.seen.end()) {
    ++edge->weight;
  } else {
    pair.seen.push_back({to, 1});
    ++size_;
  }
  return pair.visits;
}

void StateGraph::allow(Row node, int action) {
  Pair& pair = pairs_[node * actions_ + action];
  if (!pair.allowed && pair.predicted.empty()) unpredicted_.emplace_back(node, action);
  pair.allowed = true;
}

void StateGraph::expand_new_nodes(bool only_while_closed) {
  while (expanded_ < nodes_.size() || !unpredicted_.empty()) {
    closed_ = closed_ && size_ < room_;
    if (only_while_closed && !closed_) return;
    if (unpredicted_.empty()) {
      checkpoint();
      const auto node = static_cast<Row>(expanded_++);
      read(node, state_);
      legality_.predict(state_, mask_);
      for (int action = 0; action < std::ssize(mask_); ++action) {
        if (mask_[action] != 0 && !pairs(node)[action].forbidden) allow(node, action);
      }
      continue;
    }
    const auto [node, action] = unpredicted_.back();
    unpredicted_.pop_back();
    read(node, state_);
    list_successors(mdp_, features_, state_, action, kLeastSuccessorChance, successors_);
    std::vector<Edge> edges;
    double refused = 0;
    for (size_t i = 0; i < successors_.chances.size() && successors_.termination < 1; ++i) {
      const Values next = successors_.state(i);
      std::optional<Row> to = find(key_of(next));
      const auto seen = [&](std::uint64_t pair) { return seen_together_.contains(pair); };
      if (!to && closed_ && all_new_pairs(next, values(node), seen)) to = add_node(next);
      if (to) edges.push_back({*to, static_cast<float>(successors_.chances[i])});
      if (!to) refused += successors_.chances[i];
    }
    complete(edges, successors_.termination);
    if (nodes_[node].met) {
      listed_ += sum_of(successors_.chances);
      ++listings_;
    }
    size_ += static_cast<double>(edges.size());
    Pair& pair = pairs_[node * actions_ + action];
    pair.predicted = std::move(edges);
    pair.predicted_reward = successors_.reward;
    pair.refused = static_cast<float>(refused);
  }
}

Row StateGraph::nearest(Values values) const {
  std::pair<size_t, Row> best{width() + 1, 0};
  for (Row node = 0; node < nodes_.size(); ++node) {
    const size_t distance =
        std::inner_product(values.begin(), values.end(), this->values(node).begin(), size_t{0},
                           std::plus(), std::not_equal_to());
    best = std::min(best, {distance, node});
  }
  return best.second;
}

StateGraph::Pair StateGraph::predict(std::span<const Code> state, int action) const {
  Successors successors;
  list_successors(mdp_, features_, state, action, kLeastSuccessorChance, successors);
  Pair pair{.predicted_reward = successors.reward, .allowed = true};
  const std::vector<double>& chances = successors.chances;
  for (size_t i = 0; i < chances.size(); ++i) {
    if (const auto to = find(key_of(successors.state(i))))
      pair.predicted.push_back({*to, static_cast<float>(chances[i])});
  }
  if (pair.predicted.empty() && !chances.empty() && !nodes_.empty()) {
    const size_t likeliest = std::ranges::max_element(chances) - chances.begin();
    pair.predicted.push_back({nearest(successors.state(likeliest)), 1});
  }
  complete(pair.predicted, successors.termination);
  return pair;
}

StateGraph::Summary StateGraph::summary() const {
  Summary summary{.reward_variance = squared_error_ / std::max(repeats_, 1.0)};
  for (size_t node = 0; node < nodes_.size(); ++node) {
    if (!nodes_[node].met) continue;
    ++summary.met_nodes;
    for (const Pair& pair : pairs(node)) {
      summary.met_pairs += pair.allowed ? 1 : 0;
      summary.repeated_pairs += pair.visits > 1 ? 1 : 0;
      summary.varied_pairs += pair.seen.size() > 1 ? 1 : 0;
    }
  }
  return summary;
}

ModelWeights StateGraph::model_weights() const {
  ModelWeigher weigher(summary().reward_variance);
  for (const Pair& pair : pairs_) {
    if (pair.visits > 0) weigher.add_pair(pair.visits, pair.mean_reward - pair.predicted_reward);
    for (const auto& [to, count] : pair.seen) {
      const auto edge = std::ranges::find(pair.predicted, to, &Edge::to);
      const double chance = edge == pair.predicted.end() ? 0 : edge->weight;
      weigher.add_result(pair.visits, count, std::max(chance, kLeastSuccessorChance / 2));
    }
  }
  return weigher.weights();
}

}  // namespace fsee
