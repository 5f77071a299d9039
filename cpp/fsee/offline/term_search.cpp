#include "fsee/offline/term_search.hpp"

#include <list>

#include "fsee/base/indexing.hpp"
#include "fsee/offline/constants.hpp"
#include "fsee/offline/stand_in.hpp"
#include "fsee/search/constants.hpp"

namespace fsee {
namespace {

template <class Holds>
std::vector<Row> steps_where(const Trajectories& steps, Holds holds) {
  std::vector<Row> rows = rows_up_to(steps.steps());
  std::erase_if(rows, [&](Row step) { return !holds(step); });
  return rows;
}

// The mean squared error of predicting no change, as a share of the variance, and at most 1.
double spread_of_change(const Response& response, const Observed& now, const Observed& next) {
  if (response.logistic) return 1;
  double squares = 0;
  for (const Row r : response.equations[0].rows) {
    const double change = (next.values[r] - now.values[r]) / response.deviation;
    squares += std::isnan(change) ? 1 : change * change;
  }
  return std::min(1.0, squares / response.rows());
}

Subset traces_within(const Observations& seen, const Inputs& inputs, int max_lag) {
  Subset variables;
  for (const auto& [variable, input] : inputs.traces()) {
    if (seen.lag_of(input) <= max_lag) variables.push_back(variable);
  }
  return variables;
}

// Finds the parents of the reward and termination, then of each parent's next value, and so on.
class Closure {
 public:
  Closure(const Observations& seen, Inputs& inputs, int max_lag, int max_order, int threads)
      : seen_(seen),
        steps_(seen.trajectories()),
        inputs_(inputs),
        tested_(inputs.candidates(max_lag)),
        candidates_(joined(tested_, traces_within(seen, inputs, max_lag))),
        present_(inputs.candidates(0)),
        settings_{.alpha = offline::kParentAlpha, .max_order = max_order, .threads = threads},
        proposer_(inputs.variables(), joined(candidates_, inputs.action()), settings_) {}

  FoundState run() {
    if (candidates_.empty()) return {};
    search_outcomes();
    for (bool changed = true; changed;) {
      while (search_a_next_value()) continue;
      changed = false;
      for (Dependence* each : in_use())
        changed |= each->drop_echoes(tested_state(), seen_.width()) || drop_a_habit(*each);
    }
    return result();
  }

 private:
  Dependence* fitted(const Response& response, double spread, const Sum& start, bool without_lags) {
    Dependence& found = all_.emplace_back(inputs_.predictors(), response, inputs_.action(), spread);
    if (without_lags) found.confine_to(present_);
    if (without_lags && !present_proposer_)
      present_proposer_.emplace(inputs_.variables(), joined(present_, inputs_.action()), settings_);
    found.search(candidates_, without_lags ? &present_proposer_.value() : &proposer_, start);
    found.drop_echoes(tested_state(), seen_.width());
    return &found;
  }

  // If the system itself jumps at the logging policy's thresholds, an earlier action marks that
  // jump better than any curve. It is no cause, since the likeliest action marks it better still.
  bool drop_a_habit(Dependence& found) {
    const Subset known = tested_state();
    return std::ranges::any_of(common(found.parents(), tested_), [&](int parent) {
      if (!seen_.is_action(parent)) return false;
      const auto habit = inputs_.habit_of(parent, filtered(known, [&](int input) {
                                            return !seen_.is_action(input) &&
                                                   seen_.lag_of(input) >= seen_.lag_of(parent);
                                          }));
      return habit && found.drop_if_outdone(parent, *habit, known);
    });
  }

  // Finds an outcome's parents; null if it is constant. For a next value, `now` is the current one.
  Dependence* search(const Observed& outcome, const std::vector<Row>& rows,
                     const Observed* now = nullptr) {
    Dependence* found = nullptr;
    const size_t known = std::max(tested_state().size(), fsee::search::kSmallState);
    const size_t first =
        std::max(offline::kFewestSteps, offline::kFirstSteps * fsee::search::kSmallState / known);
    for (const size_t most : {first, rows.size()}) {
      // The episodes are in random order, so the first rows are a random sample.
      const std::vector<Row> some(rows.begin(), rows.begin() + std::min(most, rows.size()));
      auto response = response_for(outcome, some);
      if (!response) continue;
      const double spread = now != nullptr ? spread_of_change(*response, *now, outcome) : 1;
      const Sum start = found != nullptr ? found->sum() : Sum();
      found = fitted(*response, spread, start, false);
      if (!within(found->parents(), present_)) {
        Dependence* plain = fitted(*response, spread, {}, true);
        const Subset read =
            joined(joined(plain->parents(), common(joined(state(), found->parents()), present_)),
                   inputs_.action());
        if (stands_in(seen_, read, found->model(), plain->model())) found = plain;
      }
      if (some.size() == rows.size() ||
          joined(tested_state(), found->parents()).size() > fsee::search::kSmallState ||
          found->explained() > offline::kWellExplained)
        break;
    }
    return found;
  }

  // Finds the parents of reward and termination. Steps at the time limit are left out for
  // termination, and are searched apart if their rewards differ.
  void search_outcomes() {
    const auto earlier = steps_where(steps_, [&](Row step) { return !steps_.is_last(step); });
    std::vector<std::vector<Row>> paying{rows_up_to(steps_.steps())};
    if (steps_.last_pays_apart)
      paying = {earlier, steps_where(steps_, [&](Row step) { return steps_.is_last(step); })};
    for (const auto& rows : paying) {
      if (Dependence* found = search({steps_.rewards}, rows)) rewards_.push_back(found);
    }
    const Observed ended{{steps_.terminated.begin(), steps_.terminated.end()}};
    if (Dependence* found = search(ended, earlier)) terminations_.push_back(found);
  }

  bool search_a_next_value() {
    const Subset needed = state();
    const auto feature = std::ranges::find_if(
        needed, [&](int input) { return input < seen_.features() && !dynamics_.contains(input); });
    if (feature == needed.end()) return false;
    dynamics_[*feature] = nullptr;
    if (seen_.is_static(*feature)) return true;
    const Observed now = seen_.read(*feature);
    const Observed next = seen_.read_next(*feature);
    const auto known =
        steps_where(steps_, [&](Row step) { return !std::isnan(next.values[step]); });
    dynamics_[*feature] = search(next, known, &now);
    return true;
  }

  // The outcomes' parents. A fading sum of actions appears as the deepest lag in it.
  std::vector<Link> links_of(const std::vector<Dependence*>& some) const {
    std::vector<Link> links;
    for (const Dependence* each : some) std::ranges::copy(each->links(), std::back_inserter(links));
    for (Link& link : links) {
      if (inputs_.traces().contains(link.feature)) link.feature = inputs_.traces().at(link.feature);
    }
    return links;
  }

  std::vector<Link> links_of(int input) const {
    if (const int later = input - seen_.width(); later >= 0)
      return contains(seen_.action(), later) ? std::vector<Link>() : std::vector{Link{later}};
    const auto known = dynamics_.find(input);
    if (known == dynamics_.end()) return {};
    if (known->second != nullptr) return links_of(std::vector{known->second});
    const bool moves_on = steps_.horizon != 1 && seen_.is_static(input);
    return moves_on ? std::vector{Link{input}} : std::vector<Link>();
  }

  Graph graph() const {
    return ancestors_graph(links_of(rewards_), links_of(terminations_),
                           [&](int input) { return links_of(input); }, {});
  }

  Subset state() const {
    Subset inputs;
    for (const auto& [input, links] : graph().dynamics) inputs.push_back(input);
    std::ranges::sort(inputs);
    return inputs;
  }

  // The state, less lags that only stand for a sum of past actions and so have no variable.
  Subset tested_state() const { return common(state(), tested_); }

  std::vector<Dependence*> in_use() const {
    std::vector<Dependence*> used = rewards_;
    used.insert(used.end(), terminations_.begin(), terminations_.end());
    const Subset needed = state();
    for (const auto& [feature, each] : dynamics_) {
      if (each != nullptr && contains(needed, feature)) used.push_back(each);
    }
    return used;
  }

  FoundState result() const {
    FoundState found{.structure = {.state = state()}, .graph = graph()};
    for (const auto& some : {rewards_, terminations_}) {
      for (const Dependence* each : some)
        std::ranges::copy(inputs_.in_inputs(each->sum()),
                          std::back_inserter(found.structure.outcomes));
    }
    for (const auto& [feature, each] : dynamics_) {
      if (each != nullptr && each->of_number() && contains(found.structure.state, feature))
        found.structure.forecasts[feature] = inputs_.in_inputs(each->sum());
    }
    for (const Dependence* each : in_use()) found.echoes = joined(found.echoes, each->echoes());
    found.echoes = without(found.echoes, found.structure.state);
    return found;
  }

  const Observations& seen_;
  const Trajectories& steps_;
  Inputs& inputs_;
  Subset tested_, candidates_, present_;  // `candidates_` adds fading action sums to `tested_`
  BoundarySettings settings_;
  InteractionProposer proposer_;
  std::optional<InteractionProposer> present_proposer_;
  std::list<Dependence> all_;
  std::vector<Dependence*> rewards_, terminations_;
  std::map<int, Dependence*> dynamics_;  // by feature; null if it is static or constant
};

}  // namespace

FoundState TermSearch::state(int max_lag, int max_order) {
  return Closure(seen_, inputs_, max_lag, max_order, threads_).run();
}

RuleParents TermSearch::rule_parents(int max_lag) {
  const Subset candidates = inputs_.candidates(max_lag);
  const Subset present = inputs_.candidates(0);
  // Start with all columns: a policy may read a difference of two, neither of which shows alone.
  Sum lines;
  for (const int feature : present.size() <= offline::kMostStartingLines ? present : Subset())
    lines = with(lines, term_of(inputs_.variables(), {feature}, Shape::kLine));
  RuleParents found;
  for (const int part : candidates.empty() ? Subset() : inputs_.action()) {
    const auto response = response_for(
        seen_.read(part), rows_up_to(std::min(seen_.trajectories().steps(), offline::kRuleSteps)));
    if (!response) continue;
    Dependence whole(inputs_.predictors(), *response);
    Dependence plain(inputs_.predictors(), *response);
    whole.search(candidates, nullptr, lines);
    Dependence* rule = &whole;
    if (!within(whole.parents(), present)) {
      plain.search(present, nullptr, lines);
      const Subset read = common(joined(plain.parents(), whole.parents()), present);
      if (stands_in(seen_, read, whole.model(), plain.model())) rule = &plain;
    }
    found.all = joined(found.all, rule->parents());
    rule->drop_faint();
    found.strong = joined(found.strong, rule->parents());
  }
  return found;
}

}  // namespace fsee
