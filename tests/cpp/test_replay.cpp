#include "fsee/fitted_q/replay.hpp"

#include "decision_logs.hpp"

using namespace fsee;

namespace {

// A level halves at each of six steps, and the action, a coin, adds to it. The level is the reward.
struct Tank {
  double noise = 0, reward_noise = 0, leak = 0;  // the last is the chance of a termination

  Observations play() const {
    DecisionLog log;
    Random random(1);
    for (int episode = 0; episode < 200; ++episode) {
      double level = 2 * random.uniform();
      for (int t = 0; t < 6; ++t) {
        const int action = random.below(2);
        const double next = level / 2 + action + noise * normal(random);
        const bool ended = random.uniform() < leak;
        log.add(t == 0, {level}, action, level + reward_noise * normal(random), {next}, ended);
        if (ended) break;
        level = next;
      }
    }
    return log.observations();
  }
};

}  // namespace

TEST_CASE("a replay finds the exact gain in a deterministic system") {
  const Observations seen = Tank().play();
  const Trajectories& steps = seen.trajectories();
  const auto replay = Replay::of(steps, std::vector{seen.read(0)});
  REQUIRE(replay.has_value());
  // Policies that fill the tank whenever at least `least` steps follow.
  for (const int least : {0, 4, 6}) {
    CAPTURE(least);
    StagedActions policy;
    double exact = 0;
    for (int left = 0; left < 6; ++left) {
      policy.emplace_back(steps.points(), left >= least);
      exact += (left >= least ? 1 : -1) * (1 - std::pow(0.5, left));
    }
    const Evaluation found = (*replay)(std::vector(1, policy));
    CHECK(std::abs(found.gain - exact) < 0.3);
    CHECK(std::abs(found.gain - exact) < found.margin);
    CHECK(found.margin < 0.8);
    CHECK(found.unsupported < 0.05);
    CHECK(found.steps == 6);
  }
  // The logging policy's own actions gain nothing, in any episode.
  const Evaluation same = (*replay)(std::vector(1, StagedActions{steps.actions}));
  CHECK(same.scores == Column(200));
}

TEST_CASE("there is no replay of noisy steps, rewards or endings, or of labels") {
  for (const Tank& tank : {Tank{.noise = 0.3}, Tank{.reward_noise = 1}, Tank{.leak = 0.08}}) {
    const Observations seen = tank.play();
    CHECK_FALSE(Replay::of(seen.trajectories(), std::vector{seen.read(0)}).has_value());
  }
  const Observations seen = Tank().play();
  const Observed level = seen.read(0);
  CHECK_FALSE(
      Replay::of(seen.trajectories(), std::vector{Observed{level.values, true}}).has_value());
  CHECK_FALSE(Replay::of(seen.trajectories(), std::vector(kMostDimensions + 1, level)).has_value());
}
