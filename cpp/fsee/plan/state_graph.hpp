// A graph of the states that a log has visited, and of those that a model says can follow them.
#pragma once

#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "fsee/count/model_weights.hpp"
#include "fsee/model/learned_mdp.hpp"
#include "fsee/plan/successors.hpp"

namespace fsee {

// A factored model treats features as independent, so it predicts states that cannot occur, such as
// a robot in two places. An unvisited state is therefore a node only if every two of its feature
// values have been seen together.
//
// Predictions come from a copy of the model as it was when the graph was made. So the graph depends
// only on the log, and not on when `catch_up` is called.
class StateGraph {
 public:
  static constexpr Row kEnded = kNoVisit;  // where an edge leads if it ends the episode

  struct Edge {
    Row to;
    float weight;  // a chance in `predicted`, or a count in `seen`
  };

  // The predicted and the observed results of one action in one node.
  struct Pair {
    std::vector<Edge> predicted;  // sums to under 1 only if no likely next state is a node
    std::vector<Edge> seen;
    double predicted_reward = 0, mean_reward = 0;
    float refused = 0;  // the predicted chance of next states that are not nodes
    Row visits = 0;
    bool allowed = false;    // only allowed actions get a prediction
    bool forbidden = false;  // a logged mask forbade the action, whatever the model says
  };

  struct Node {
    std::uint64_t key;  // a hash of the state, by which values carry over to another graph
    bool met = false;
  };

  // Statistics of the steps counted so far.
  struct Summary {
    double met_nodes = 0, met_pairs = 0;          // visited states, and their allowed actions
    double repeated_pairs = 0, varied_pairs = 0;  // tried twice or more; with several successors
    double reward_variance = 0;                   // pooled within state-action pairs
  };

  // Returns nothing unless the visited part fits in `room` state-action pairs plus edges, and
  // either (a) the predicted part fits too, and its edges hold nearly all the probability, or (b)
  // states repeat and steps are nearly deterministic, so that counts suffice.
  static std::optional<StateGraph> of(LearnedMdp& model, double room);

  // Adds the log's new steps. Returns the fewest visits among their state-action pairs.
  Row catch_up();

  const std::vector<Node>& nodes() const { return nodes_; }
  std::span<const Pair> pairs(size_t node) const {
    return std::span(pairs_).subspan(node * actions_, actions_);
  }
  // The number of state-action pairs plus the number of edges.
  double size() const { return size_; }
  Summary summary() const;
  ModelWeights model_weights() const;

  std::optional<Row> find(std::uint64_t key) const;
  // The node of `state`, if any. In this class, a `state` holds every feature of the log.
  std::optional<Row> find(std::span<const Code> state) const {
    return find(key_of(gathered(state, features_)));
  }
  void read(size_t node, std::span<Code> state) const;
  // The prediction for a state-action pair that the graph lacks. If no predicted next state is a
  // node, the node nearest to the likeliest one, by Hamming distance, is used.
  Pair predict(std::span<const Code> state, int action) const;

 private:
  using Values = std::span<const Code>;  // a state, restricted to the model's features

  StateGraph(LearnedMdp& model, double room);

  Values values(size_t node) const { return Values(values_).subspan(node * width(), width()); }
  size_t width() const { return features_.size(); }
  std::uint64_t key_of(Values values) const;
  // Calls visit(hash) for each pair of `values` not both shared with `near`. Stops at a false.
  template <class Visit>
  bool all_new_pairs(Values values, Values near, Visit visit) const;

  Row add_node(Values values);
  Row meet(std::span<const Code> state, std::optional<Row> after);
  Row count(size_t step);
  void allow(Row node, int action);
  void expand_new_nodes(bool only_while_closed);
  Row nearest(Values values) const;

  const Log& log_;
  FactoredMdp mdp_;
  Legality legality_;
  Subset features_;
  std::vector<std::vector<std::uint64_t>> hashes_;  // random, by index in `features_`, then value
  size_t actions_;
  double room_, size_ = 0;

  std::vector<Node> nodes_;
  std::vector<Code> values_;
  std::vector<Pair> pairs_;
  std::unordered_map<std::uint64_t, Row> node_of_;
  std::unordered_set<std::uint64_t> seen_together_;
  std::vector<std::pair<Row, int>> unpredicted_;  // allowed (node, action) with no edges yet

  Successors successors_;
  std::vector<Code> state_;
  Mask mask_;
  double squared_error_ = 0, repeats_ = 0, listed_ = 0, listings_ = 0;
  size_t counted_ = 0, expanded_ = 0;
  bool closed_ = true;  // whether there has been room for every predicted state
};

}  // namespace fsee
