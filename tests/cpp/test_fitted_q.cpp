#include "decision_logs.hpp"
#include "fsee/fitted_q/constants.hpp"
#include "fsee/fitted_q/evaluation.hpp"
#include "fsee/fitted_q/features.hpp"
#include "fsee/fitted_q/fitted_q_iteration.hpp"
#include "fsee/fitted_q/summary_tree.hpp"
#include "fsee/fitted_q/tabular.hpp"
#include "fsee/math/lbfgs.hpp"

using namespace fsee;

namespace {

// Three rungs, and a start on any. Action 0 takes the rung's prize and falls to the bottom. Action
// 1 mostly climbs a rung. The log tosses a coin between them.
struct Ladder {
  using Rule = std::function<int(size_t left, int rung)>;  // `left` steps follow
  static constexpr double kClimbs = 0.8;
  static constexpr std::array kPrizes{0.5, 0.6, 4.0};

  size_t length = 1;
  double slip = 0;      // the chance that a climb terminates the episode
  double cut = 0;       // the chance that the log loses the rest of an episode, after any step
  double luck = 0;      // what a hidden coin adds to or takes from a prize
  double heeded = 0.5;  // the chance that the logged action is that coin
  double last_fee = 0;  // on a prize at the last step

  double reward(size_t left, int rung, int action) const {
    return action == 1 ? 0 : kPrizes[rung] - (left == 0 ? last_fee : 0);
  }

  DecisionLog play(size_t episodes) const {
    DecisionLog log;
    Random random(1);
    for (size_t e = 0; e < episodes; ++e) {
      int rung = random.below(3);
      for (size_t t = 0; t < length; ++t) {
        const int coin = random.below(2);
        const int action = random.uniform() < heeded ? coin : 1 - coin;
        const int next = action == 0 ? 0 : std::min(2, rung + (random.uniform() < kClimbs));
        const bool slipped = action == 1 && random.uniform() < slip;
        const double noise = (1 - action) * luck * (2 * coin - 1) + 0.2 * normal(random);
        log.add(t == 0, {1.0 * rung}, action, reward(length - 1 - t, rung, action) + noise,
                {1.0 * next}, slipped);
        if (heeded != 0.5) log.propensities.push_back(action == coin ? heeded : 1 - heeded);
        if (slipped || random.uniform() < cut) break;
        rung = next;
      }
    }
    return log;
  }

  double q(size_t left, int rung, int action, const Column& later, double discount) const {
    const double climbed = kClimbs * later[std::min(2, rung + 1)] + (1 - kClimbs) * later[rung];
    return reward(left, rung, action) + discount * (action == 0 ? later[0] : (1 - slip) * climbed);
  }

  // The best policy's lead of climbing over the prize, by the steps that follow and then by rung.
  Columns leads(size_t stages, double discount) const {
    Columns all;
    Column values(3);
    for (size_t left = 0; left < stages; ++left) {
      const auto of = [&](int rung, int action) { return q(left, rung, action, values, discount); };
      all.push_back(column_of(3, [&](size_t r) { return of(r, 1) - of(r, 0); }));
      values = column_of(3, [&](size_t r) { return std::max(of(r, 0), of(r, 1)); });
    }
    return all;
  }

  // In return an episode, under the log's cuts.
  double gain(const Rule& rule) const {
    const double bad_luck = luck * (2 * heeded - 1);  // the log takes prizes when the coin is down
    Column own(3), logged(3);
    for (size_t left = 0; left < length; ++left) {
      own = column_of(3, [&](size_t r) { return q(left, r, rule(left, r), own, 1 - cut); });
      logged = column_of(3, [&](size_t r) {
        return (q(left, r, 0, logged, 1 - cut) - bad_luck + q(left, r, 1, logged, 1 - cut)) / 2;
      });
    }
    return (own[0] + own[1] + own[2] - logged[0] - logged[1] - logged[2]) / 3;
  }
};

int climb_to_the_top(size_t left, int rung) { return left > 0 && rung < 2; }
int always_climb_to_the_top(size_t, int rung) { return rung < 2; }

// What planning and evaluation read. Its parts refer to each other.
struct LadderFit {
  explicit LadderFit(const DecisionLog& log) : seen(log.observations({0})) {}
  LadderFit(const LadderFit&) = delete;

  template <class Table = TabularRidge>
  Evaluation judge(const Ladder::Rule& rule, int threads = 1) const {
    StagedActions policy(2, usual);
    for (size_t left = 0; left < policy.size(); ++left) {
      for (size_t i = 0; i < steps.points(); ++i) policy[left][i] = rule(left, values.at(0)[i]);
    }
    const JointStates joint = JointStates::of(values, steps).value();
    const auto table = [&](std::span<const double> weights) {
      return std::make_unique<Table>(joint, steps.actions, weights);
    };
    const Evaluator evaluator(bellman, {steps, fitted::kShortestWindow, 0.9}, table, threads);
    return evaluator(std::vector(fitted::kFolds, policy));
  }

  FittedQIteration iteration(double discount) const {
    return {bellman, design, menu, features, prior, discount};
  }

  Observations seen;
  const Trajectories& steps = seen.trajectories();
  InputValues values = values_of(seen, {0});
  std::vector<Code> usual = std::vector<Code>(steps.points());
  Bellman bellman{steps, usual};
  FeatureMap features = plain_features(seen, values);
  Design design = features.design(values, steps.points());
  ActionPrior prior{seen.action_parts()};
  Menu menu = full_menu(2, steps.points());
};

// A table that fits only values or only weights, since either would hide a fault in the other.
// Targets are told from distributions by being centred. The first two solves fit the features of
// the targeted smoother.
template <bool kFitsValues>
struct BlindTable final : Smoother {
  BlindTable(const JointStates& joint, std::span<const Code> actions,
             std::span<const double> weights)
      : table(joint, actions, weights) {}

  Column sums(std::span<const Code> actions, std::span<const double> amounts) const override {
    centred = std::abs(std::accumulate(amounts.begin(), amounts.end(), 0.0)) < 1e-6;
    return table.sums(actions, amounts);
  }
  Column solve(Column sums) const override {
    return ++solves <= 2 || centred == kFitsValues ? table.solve(sums) : Column(sums.size());
  }
  Column predict(std::span<const double> fit, std::span<const Code> actions) const override {
    return table.predict(fit, actions);
  }

  TabularRidge table;
  mutable bool centred = false;
  mutable int solves = 0;
};

// The interval must also be narrow enough to tell a wrong gain from the right one.
void check_gain(const Evaluation& found, double exact, double widest_share) {
  CHECK(std::abs(found.gain - exact) < found.margin);
  CHECK(found.margin < widest_share * std::abs(exact));
}

bool reaches(const Leaf& leaf, const std::vector<Observed>& columns, size_t row) {
  return std::ranges::all_of(leaf.splits, [&](const Split& split) {
    const double value = columns[split.column].values[row];
    if (std::isnan(split.value)) return std::isnan(value) == split.holds;
    return (columns[split.column].labels ? value == split.value : value <= split.value) ==
           split.holds;
  });
}

}  // namespace

TEST_CASE("minimise finds the bottom of convex functions, and stops where no step helps") {
  // Its curvature fades with distance, so whole steps overshoot.
  const SmoothFunction cone = [](std::span<const double> at, std::span<double> gradient) {
    const double value = std::hypot(1, at[0] - 1, 3 * (at[1] + 2));
    gradient[0] = (at[0] - 1) / value, gradient[1] = 9 * (at[1] + 2) / value;
    return value;
  };
  CHECK(largest_gap(minimise(cone, {30, 20}, 40, 10), Column{1, -2}) < 1e-2);
  CHECK(minimise(cone, {30, 20}, 0, 10) == Column{30, 20});
  CHECK(minimise(cone, {1, -2}, 40, 10) == Column{1, -2});

  // Plain descent would need thousands of steps.
  const SmoothFunction bowl = [](std::span<const double> at, std::span<double> gradient) {
    double value = 0;
    for (size_t i = 0; i < at.size(); ++i) {
      gradient[i] = std::pow(4, i) * (at[i] - i);
      value += gradient[i] * (at[i] - i) / 2;
    }
    return value;
  };
  CHECK(largest_gap(minimise(bowl, Column(6, 9), 80, 10), Column{0, 1, 2, 3, 4, 5}) < 1e-2);

  const SmoothFunction cliff = [](std::span<const double> at, std::span<double> gradient) {
    gradient[0] = 1;
    return at[0] < 0 ? NAN : at[0];
  };
  CHECK(minimise(cliff, {0}, 10, 10) == Column{0});
}

TEST_CASE("a summary finds splits on numbers, labels and missing values") {
  Random random(3);
  constexpr size_t kCases = 400;
  std::vector<Observed> columns{{normal_columns(1, kCases, random)[0]},
                                {random_labels(10, kCases, random)},
                                {random_labels(3, kCases, random), true}};
  std::vector<Code> actions;
  for (size_t r = 0; r < kCases; ++r) {
    if (r % 8 == 0) columns[0].values[r] = NAN;
    actions.push_back(columns[1].values[r] <= 4 ? 0 : columns[2].values[r] == 1 ? 1 : 2 + !(r % 8));
  }
  // One odd row is not worth a rule.
  actions[std::ranges::find(actions, 0) - actions.begin()] = 1;
  for (const size_t most : {1, 2, 3, 12}) {
    const std::vector<Leaf> leaves = summarise(columns, actions, most);
    REQUIRE(leaves.size() == std::min<size_t>(most, 4));
    size_t all_rows = 0, all_agreeing = 0;
    for (const Leaf& leaf : leaves) {
      std::vector<Row> counts(4);
      for (size_t r = 0; r < kCases; ++r) counts[actions[r]] += reaches(leaf, columns, r);
      CHECK(leaf.rows == counts[0] + counts[1] + counts[2] + counts[3]);
      CHECK(leaf.agreeing == std::ranges::max(counts));
      CHECK(leaf.agreeing == counts[leaf.action]);
      all_rows += leaf.rows, all_agreeing += leaf.agreeing;
    }
    CHECK(all_rows == kCases);
    if (most < 4) continue;
    CHECK(all_agreeing == kCases - 1);
    const Split first = leaves[0].splits.at(0);
    CHECK((first.column == 1 && first.value == 4 && first.above == 5 && first.holds));
  }
  CHECK_THROWS_AS(summarise(columns, {}, 4), std::invalid_argument);
  CHECK_THROWS_AS(summarise(columns, std::vector<Code>(3), 4), std::invalid_argument);
}

TEST_CASE("fitted Q iteration finds the best action for each number of steps left") {
  for (const double last_fee : {0.0, 2.0}) {
    CAPTURE(last_fee);
    const Ladder ladder{.length = 6, .last_fee = last_fee};
    const LadderFit fit(ladder.play(500));
    REQUIRE(fit.steps.horizon == 6);
    REQUIRE(fit.steps.last_pays_apart == (last_fee > 0));
    // A horizon overrides the discount, under which no climb would pay.
    const FittedQIteration iteration = fit.iteration(0.01);
    const FittedPolicy policy = iteration.policy(false);
    CHECK_NOTHROW(policy.validate());
    const StagedActions staged = iteration.actions_without(1, true);
    REQUIRE(staged.size() == 6);
    const Columns leads = ladder.leads(6, 1);
    const std::vector<Code> acted = policy.act(fit.values, fit.steps.time, fit.menu);
    size_t clear = 0, wrong = 0, apart = 0;
    for (size_t i = 0; i < fit.steps.points(); ++i) {
      const size_t left = 5 - fit.steps.time[i];
      const double lead = leads[left][fit.values.at(0)[i]];
      if (std::abs(lead) < 0.25) continue;
      ++clear, wrong += acted[i] != (lead > 0), apart += acted[i] != staged[left][i];
    }
    CHECK(clear > fit.steps.points() * 2 / 3);
    CHECK(wrong == 0);
    CHECK(apart == 0);
    CHECK(policy.act({{0, {0, 1, 2}}}, std::vector<Row>(3, 9), full_menu(2, 3)) ==
          policy.act({{0, {0, 1, 2}}}, std::vector<Row>(3, 0), full_menu(2, 3)));

    FittedPolicy broken = policy;
    broken.roots.pop_back();
    CHECK_THROWS_AS(broken.validate(), std::invalid_argument);
    broken = policy, broken.horizon = 3;
    CHECK_THROWS_AS(broken.validate(), std::invalid_argument);
  }
}

TEST_CASE("without a horizon, the discount and terminations decide how far to climb") {
  const auto planned = [](double slip, double discount) {
    const Ladder ladder{.length = 100, .slip = slip, .cut = 0.2};
    const LadderFit fit(ladder.play(500));
    REQUIRE(fit.steps.horizon == 0);
    const FittedPolicy policy = fit.iteration(discount).policy(false);
    CHECK(policy.penalties.size() == 1);
    const std::vector<Code> acted =
        policy.act({{0, {0, 1, 2}}}, std::vector<Row>{0, 5, 500}, full_menu(2, 3));
    const Column leads = ladder.leads(100, discount).back();
    for (size_t rung = 0; rung < 3; ++rung) CHECK(acted[rung] == (leads[rung] > 0));
    return acted;
  };
  CHECK(planned(0, 0.9) == std::vector<Code>{1, 1, 0});
  CHECK(planned(0, 0.3) == std::vector<Code>{0, 1, 0});
  CHECK(planned(0.8, 0.9) == std::vector<Code>{0, 0, 0});
}

TEST_CASE("a policy takes each stage's standard errors off its values, and ties go to the first") {
  FittedPolicy policy{.features = {.features = {std::vector<Product>(1), {1}}},
                      .actions = 3,
                      .horizon = 4,
                      .coefficients = {1, 2, 3, 1, 2, 3, 1, 2, 3},
                      .penalties = {1, 1, 0.25},
                      .roots = {1, 2, 3, 1, 1, 4}};
  policy.validate();
  const std::vector<Row> times{3, 2, 1, 0};
  Menu menu = full_menu(3, 4);
  CHECK(policy.act({}, times, menu) == std::vector<Code>{0, 1, 2, 2});
  // The first point loses its best choice, and the last one's stands for another action.
  menu.actions[0] = Menu::kBarred, menu.actions[11] = 7;
  CHECK(policy.act({}, times, menu) == std::vector<Code>{1, 1, 2, 7});
  CHECK_THROWS_AS(policy.act({}, times, full_menu(2, 4)), std::invalid_argument);
}

TEST_CASE("values are backed up only through the choices on the menu") {
  LadderFit fit(Ladder{.length = 100, .cut = 0.2}.play(300));
  for (size_t i = 0; i < fit.steps.points(); ++i) {
    if (fit.values.at(0)[i] == 2) fit.menu.actions[2 * i] = Menu::kBarred;
  }
  // With the top prize out of reach, no climb pays.
  const std::vector<Code> acted =
      fit.iteration(0.9).policy(false).act(fit.values, fit.steps.time, fit.menu);
  CHECK(Column(acted.begin(), acted.end()) ==
        column_of(acted.size(), [&](size_t i) { return fit.values.at(0)[i] == 2; }));
}

TEST_CASE("a fold's policy owes nothing to that fold's rewards") {
  DecisionLog log = Ladder{.length = 1}.play(400);
  const LadderFit fair(log);
  for (size_t i = 0; i < fair.steps.steps(); ++i) {
    if (fair.bellman.fold_of(i) == 2 && fair.steps.actions[i] == 1)
      log.rewards[fair.steps.source[i]] = 100;
  }
  const LadderFit fit(log);
  const FittedQIteration iteration = fit.iteration(0.9);
  CHECK(iteration.actions_without(2, false) == StagedActions{std::vector<Code>(400, 0)});
  CHECK(iteration.actions_without(0, false) == StagedActions{std::vector<Code>(400, 1)});
}

TEST_CASE("the gain up to a horizon is the exact one, on any number of threads") {
  for (const double last_fee : {0.0, 2.0}) {
    const Ladder ladder{.length = 6, .last_fee = last_fee};
    const LadderFit fit(ladder.play(1000));
    REQUIRE(fit.steps.last_pays_apart == (last_fee > 0));
    const Evaluation found = fit.judge(climb_to_the_top);
    check_gain(found, ladder.gain(climb_to_the_top), 0.15);
    CHECK(found.steps == 6);
    CHECK(found.unsupported == 0);
    const Evaluation threaded = fit.judge(climb_to_the_top, 3);
    CHECK((threaded.gain == found.gain && threaded.margin == found.margin));
    const auto idle = [](size_t, int) { return 1; };
    check_gain(fit.judge(idle), ladder.gain(idle), 0.15);
  }
}

TEST_CASE("the gain is the exact one under terminations and uneven cuts") {
  const Ladder ladder{.length = 8, .slip = 0.1, .cut = 0.2};
  DecisionLog log = ladder.play(2500);
  const double exact = ladder.gain(always_climb_to_the_top);
  const LadderFit fit(log);
  REQUIRE(fit.steps.horizon == 0);
  check_gain(fit.judge(always_climb_to_the_top), exact, 0.2);

  // A cut may also lose the state that its step led to.
  for (size_t i = 0; i < log.endings.size(); ++i) {
    if (log.following[i] < 0 && log.endings[i] == 0) log.endings[i] = Log::kNextUnknown;
  }
  check_gain(LadderFit(log).judge(always_climb_to_the_top), exact, 0.2);
}

TEST_CASE("terminations are weighed down by the share of other steps that cuts lost") {
  DecisionLog log;
  for (const Code ending : {0, 0, 0, 1, 2}) {
    log.add(true, {0}, 0, -8, {0}, ending);
    if (ending == 0) log.add(false, {0}, 0, 2, {0}, 1);
  }
  const Trajectories steps = log.trajectories();
  const Bellman bellman(steps, {});
  CHECK(bellman.scale() == 8);
  const Column weights = bellman.weights(false, {});
  for (size_t i = 0; i < steps.steps(); ++i) {
    const Column at_the_start{1, 0.75, 0};  // by ending
    CHECK(weights[i] == (steps.time[i] == 0 ? at_the_start[log.endings[steps.source[i]]] : 1));
  }
}

TEST_CASE("the weights alone find the gain, and so do the values alone") {
  for (const double cut : {0.0, 0.3}) {
    const Ladder ladder{.length = 4, .slip = 0.1, .cut = cut};
    const LadderFit fit(ladder.play(2500));
    const double exact = ladder.gain(climb_to_the_top);
    check_gain(fit.judge<BlindTable<false>>(climb_to_the_top), exact, 0.15);
    CHECK(fit.judge<BlindTable<true>>(climb_to_the_top).gain == about(exact, 0.05));
  }
}

TEST_CASE("the gain of a run in pieces is for the whole run") {
  const Ladder ladder{.length = 2000};
  const LadderFit fit(ladder.play(1));
  REQUIRE(fit.steps.piece == 50);
  check_gain(fit.judge(always_climb_to_the_top), ladder.gain(always_climb_to_the_top), 0.3);
}

TEST_CASE("propensities undo a hidden cause of both action and reward") {
  for (const size_t length : {1, 3}) {
    CAPTURE(length);
    const Ladder ladder{.length = length, .luck = 1, .heeded = 0.8};
    const auto take = [](size_t, int) { return 0; };
    DecisionLog log = ladder.play(3000);
    check_gain(LadderFit(log).judge(take), ladder.gain(take), 0.25);
    log.propensities.clear();
    const Evaluation fooled = LadderFit(log).judge(take);
    CHECK(fooled.gain + 3 * fooled.margin < ladder.gain(take));
  }
}

TEST_CASE("evaluation reports steps that the log never took, and needs an episode for each fold") {
  DecisionLog log = Ladder{.length = 1}.play(600);
  for (size_t i = 0; i < log.actions.size(); ++i) {
    if (log.states[i][0] == 2) log.actions[i] = 1;
  }
  CHECK(LadderFit(log).judge(climb_to_the_top).unsupported == about(1.0 / 3, 0.04));
  CHECK(LadderFit(log).judge([](size_t, int) { return 1; }).unsupported == 0);
  CHECK_THROWS_AS(LadderFit(Ladder{.length = 10}.play(3)).judge(climb_to_the_top),
                  std::invalid_argument);
}
