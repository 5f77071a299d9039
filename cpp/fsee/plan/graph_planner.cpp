#include "fsee/plan/graph_planner.hpp"

#include "fsee/plan/constants.hpp"
#include "fsee/plan/sparse_mdp.hpp"
#include "fsee/plan/state_graph.hpp"

namespace fsee {
namespace {

using Pair = StateGraph::Pair;

class GraphPlanner final : public Planner {
 public:
  GraphPlanner(LearnedMdp& model, StateGraph graph, double discount)
      : model_(model),
        graph_(std::move(graph)),
        summary_(graph_.summary()),
        weights_(graph_.model_weights()),
        discount_(discount) {}

  Kind kind() const override { return Kind::kGraph; }
  double operations() const override { return kOperationsAnEdge * graph_.size(); }
  Row catch_up() override { return graph_.catch_up(); }

  ValueFunction plan(const Bonus* bonus, const ValueFunction& before,
                     Backups backups) const override {
    ValueFunction result;
    const size_t carried = carry_over(before, result);
    const SparseMdp flat = flattened(bonus);
    const size_t sweeps = 2 * carried > result.keys.size()
                              ? backups.plain
                              : std::max(backups.plain, kColdStartIterations);
    flat.iterate(result.plain_values, std::nullopt, sweeps, kPlanTolerance * model_.reward_range());
    result.values = result.plain_values;
    if (bonus == nullptr) return result;

    double highest = floor();
    for (size_t node = 0; node < result.values.size(); ++node) {
      if (graph_.nodes()[node].met) highest = std::max(highest, result.values[node]);
    }
    // Start from the values with no bonus, which need only rise. The last plan's values must fall
    // wherever a bonus has shrunk, and around a cycle they fall only at the discount's rate.
    result.unknown_value = bonus->unknown_value(floor(), highest);
    flat.iterate(result.values, result.unknown_value, backups.with_bonus, 0, risk_of(*bonus));
    return result;
  }

  std::vector<double> action_values(std::span<const Code> state, const Bonus* bonus,
                                    const ValueFunction& planned, std::uint64_t) const override {
    const std::optional<Row> node = graph_.find(state);
    const double risk = bonus != nullptr ? risk_of(*bonus) : 0;
    const auto value_of = [&](Row to) {
      if (to < planned.values.size()) return planned.values[to];
      return bonus != nullptr && graph_.nodes()[to].met ? planned.unknown_value - risk : floor();
    };
    std::vector<double> q = bonus != nullptr ? widths(node, *bonus) : zeros();
    const std::vector<double> u = bonus != nullptr ? uncertainty(state, *bonus) : zeros();
    for (int action = 0; action < std::ssize(q); ++action) {
      const auto add = [&](Row to, double weight) { q[action] += weight * value_of(to); };
      const bool known = node && graph_.pairs(*node)[action].allowed;
      const double reward =
          known ? mix(graph_.pairs(*node)[action], add) : mix(graph_.predict(state, action), add);
      q[action] += reward;
      q[action] += bonus_for(u[action], q[action], planned.unknown_value, risk);
    }
    return q;
  }

  std::vector<double> uncertainty(std::span<const Code> state, const Bonus& bonus) const override {
    return uncertainty(state, graph_.find(state), bonus);
  }

 private:
  std::vector<double> zeros() const { return std::vector<double>(model_.log().actions()); }
  // The extra optimism for untried state-action pairs; 0 if too many to try, as it would never end.
  double risk_of(const Bonus& bonus) const {
    return summary_.met_pairs <= kHopefulPairs * std::sqrt(model_.steps()) ? bonus.risk() : 0;
  }
  // A lower bound on every state's value.
  double floor() const {
    const double lowest = model_.lowest_reward();
    return model_.log().ever_terminated() && lowest > 0 ? lowest : lowest / (1 - discount_);
  }

  // Copies node keys, and warm-starts `plain_values` from `before`. Returns how many carried over.
  size_t carry_over(const ValueFunction& before, ValueFunction& result) const {
    for (const StateGraph::Node& node : graph_.nodes()) result.keys.push_back(node.key);
    result.plain_values.assign(result.keys.size(), floor());
    size_t carried = 0;
    for (size_t i = 0; i < std::min(before.keys.size(), before.plain_values.size()); ++i) {
      const bool in_place = i < result.keys.size() && result.keys[i] == before.keys[i];
      if (const auto node = in_place ? static_cast<Row>(i) : graph_.find(before.keys[i])) {
        result.plain_values[*node] = before.plain_values[i];
        ++carried;
      }
    }
    return carried;
  }

  // Blends a state-action pair's prediction with its counts: calls use(node, discounted chance) for
  // each successor, and returns the reward. Probability that reaches no node gets the lowest value.
  template <class Use>
  double mix(const Pair& pair, Use use) const {
    const double n = pair.visits;
    const double share = weights_.transitions / (weights_.transitions + n);
    double lost = share;
    for (const auto& [to, chance] : pair.predicted) {
      lost -= share * chance;
      if (to != StateGraph::kEnded) use(to, discount_ * share * chance);
    }
    for (const auto& [to, count] : pair.seen) {
      if (to != StateGraph::kEnded) use(to, discount_ * (1 - share) * count / n);
    }
    return pair.predicted_reward + discount_ * lost * floor() +
           (pair.mean_reward - pair.predicted_reward) * n / (n + weights_.reward);
  }

  std::vector<double> uncertainty(std::span<const Code> state, std::optional<Row> node,
                                  const Bonus& bonus) const {
    const double share = bonus.pair_share(summary_.met_pairs, weights_.transitions);
    std::vector<double> u = share < 1 ? bonus.uncertainty(state) : zeros();
    if (node && share == 0) add_doubts(graph_.pairs(*node), u);
    const double n0 = bonus.pair_prior(summary_.met_pairs, summary_.varied_pairs > 0);
    for (size_t a = 0; share > 0 && a < u.size(); ++a)
      u[a] += share * (uncertainty_after(node ? graph_.pairs(*node)[a].visits : 0, n0) - u[a]);
    return u;
  }

  // For graphs too large to try every state-action pair: raises the uncertainty `u` of a state's
  // actions that are predicted to leave the graph, and of its seldom tried actions if the state is
  // often visited, since a parent missing from the model would cost much there.
  static void add_doubts(std::span<const Pair> pairs, std::span<double> u) {
    const double each = sum_of(pairs, &Pair::visits) / static_cast<double>(pairs.size());
    const double often = std::pow(std::min(1.0, each / kOftenMetVisits), 4);
    for (size_t a = 0; a < pairs.size(); ++a) {
      u[a] = std::max(
          {u[a],
           pairs[a].refused * uncertainty_after(pairs[a].visits, kNoiselessVisits + kNoisyVisits),
           often * uncertainty_after(pairs[a].visits, 1)});
    }
  }

  // Each action's confidence width for the reward, minus the width at the mean visit count.
  std::vector<double> widths(std::optional<Row> node, const Bonus& bonus) const {
    const auto width = [&](double n) {
      return bonus.standard_errors() *
             std::sqrt(summary_.reward_variance / (n + weights_.reward + 1));
    };
    const double typical = width(static_cast<double>(model_.steps()) / summary_.met_pairs);
    std::vector<double> widths = zeros();
    for (size_t a = 0; a < widths.size(); ++a)
      widths[a] = width(node ? graph_.pairs(*node)[a].visits : 0) - typical;
    return widths;
  }

  SparseMdp flattened(const Bonus* bonus) const {
    SparseMdp flat;
    std::vector<Code> state(model_.log().features());
    for (Row node = 0; node < graph_.nodes().size(); ++node) {
      std::vector<double> u = zeros();
      std::vector<double> added = zeros();
      if (bonus != nullptr && graph_.nodes()[node].met) {
        graph_.read(node, state);
        u = uncertainty(state, node, *bonus);
        added = widths(node, *bonus);
      }
      for (int action = 0; action < model_.log().actions(); ++action) {
        const Pair& pair = graph_.pairs(node)[action];
        if (!pair.allowed) continue;
        const double reward = mix(pair, [&](Row to, double weight) { flat.add_edge(to, weight); });
        flat.end_choice(reward + added[action], u[action]);
      }
      flat.end_state();
    }
    return flat;
  }

  LearnedMdp& model_;
  StateGraph graph_;
  StateGraph::Summary summary_;  // the graph's statistics when it was built
  ModelWeights weights_;
  double discount_;
};

}  // namespace

std::unique_ptr<Planner> graph_planner(LearnedMdp& model, double discount, double room) {
  std::optional<StateGraph> graph = StateGraph::of(model, room);
  if (!graph) return nullptr;
  return std::make_unique<GraphPlanner>(model, std::move(*graph), discount);
}

}  // namespace fsee
