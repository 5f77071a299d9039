#include "decision_logs.hpp"

using namespace fsee;

namespace {

constexpr Row kNoPoint = Trajectories::kNone;

struct Stretch {
  size_t count, length;
  Code ending = 0;
};

// The features are 100 * episode + time, and the episode.
DecisionLog log_of_lengths(const std::vector<Stretch>& stretches) {
  DecisionLog log(3);
  double episode = 0;
  for (const auto& [count, length, ending] : stretches) {
    for (size_t e = 0; e < count; ++e, ++episode) {
      for (size_t t = 0; t < length; ++t) {
        const double mark = 100 * episode + t;
        log.add(t == 0, {mark, episode}, log.actions.size() % 3, 1, {mark + 1, episode},
                t + 1 == length ? ending : 0);
      }
    }
  }
  return log;
}

Row horizon_among(const std::vector<Stretch>& stretches) {
  return log_of_lengths(stretches).trajectories().horizon;
}

// What holds of any sample of an ordered log.
void check_against_log(const Trajectories& sample, const DecisionLog& log) {
  REQUIRE(sample.source.size() == sample.points());
  REQUIRE(sample.time.size() == sample.points());
  std::vector<Row> place(log.actions.size(), kNoPoint);
  for (Row i = 0; i < sample.steps(); ++i)
    REQUIRE(std::exchange(place[sample.source[i]], i) == kNoPoint);
  size_t final_points = 0;
  for (Row i = 0; i < sample.steps(); ++i) {
    const auto step = sample.source[i];
    const auto later = log.following[step];
    REQUIRE(sample.actions[i] == log.actions[step]);
    REQUIRE(sample.rewards[i] == log.rewards[step]);
    REQUIRE(sample.terminated[i] == (log.endings[step] == 1));
    const Row start = sample.starts[sample.episode[i]];
    REQUIRE(start + sample.time[i] - sample.time[start] == i);
    if (sample.piece == 0) REQUIRE(sample.time[start] == 0);
    if (sample.goes_on(i)) REQUIRE(sample.source[i + 1] == later);
    const Row next = sample.next[i];
    REQUIRE((next == kNoPoint) == (log.endings[step] != 0 || sample.is_last(i)));
    if (next == kNoPoint) continue;
    REQUIRE(sample.previous[next] == i);
    if (later >= 0 && place[later] != kNoPoint) {
      REQUIRE(next == place[later]);
    } else {
      REQUIRE(next == sample.steps() + final_points++);
      REQUIRE(sample.source[next] == step);
      REQUIRE(sample.time[next] == sample.time[i] + 1);
    }
  }
  CHECK(sample.points() == sample.steps() + final_points);
}

}  // namespace

TEST_CASE("interleaved episodes are gathered, and only a cut one gets a final point") {
  DecisionLog log;
  log.following = {2, 3, 5, -1, -1, -1};
  log.actions = {0, 1, 1, 0, 1, 0};
  log.endings = {0, 0, 0, 1, Log::kNextUnknown, 0};
  log.rewards = {1, 2, 3, 4, 5, 6};
  log.propensities = {0.1, 0.2, 0.3, 0.4, 0.5, 0.6};
  const Trajectories sample = log.trajectories();
  check_against_log(sample, log);
  CHECK(sample.ordered);
  CHECK(sample.episodes() == 3);
  CHECK(sample.horizon == 0);
  CHECK(sample.logged_return == 7);
  REQUIRE(sample.points() == 7);
  CHECK(sample.source[6] == 5);
  CHECK(sample.time[6] == 3);
  for (size_t i = 0; i < sample.steps(); ++i)
    CHECK(sample.propensities[i] == log.propensities[sample.source[i]]);
}

TEST_CASE("a horizon is a common longest length, even if it is flagged as terminated") {
  CHECK(horizon_among({{10, 6}}) == 6);
  CHECK(horizon_among({{10, 6, 1}}) == 6);
  CHECK(horizon_among({{10, 1, 1}}) == 1);
  CHECK(horizon_among({{3, 6}, {20, 5, 1}, {20, 2, 1}}) == 6);
  CHECK(horizon_among({{10, 6}, {3, 4}}) == 6);
  // Lengths that tail off, cuts that mostly come sooner, and one episode that was still running.
  CHECK(horizon_among({{5, 6, 1}, {8, 5, 1}, {12, 4, 1}}) == 0);
  CHECK(horizon_among({{4, 6}, {4, 5}, {4, 3}}) == 0);
  CHECK(horizon_among({{1, 6}, {9, 3, 1}}) == 0);

  const DecisionLog log = log_of_lengths({{10, 6}, {3, 4}, {2, 3, 1}});
  const Trajectories sample = log.trajectories();
  check_against_log(sample, log);
  CHECK(sample.points() == sample.steps() + 3);
}

TEST_CASE("rewards show a last step that pays apart, as it always does in a short episode") {
  const auto paid = [](const std::vector<Stretch>& stretches, double prize) {
    DecisionLog log = log_of_lengths(stretches);
    Random random(1);
    for (size_t i = 0; i < log.rewards.size(); ++i)
      log.rewards[i] = normal(random) + (log.following[i] < 0 ? prize : 0);
    return log.trajectories();
  };
  CHECK(paid({{40, 6}}, 5).last_pays_apart);
  CHECK_FALSE(paid({{40, 6}}, 0).last_pays_apart);
  CHECK(paid({{40, 5}}, 0).last_pays_apart);
}

TEST_CASE("early cuts are the last steps of shorter episodes that did not terminate") {
  const DecisionLog log = log_of_lengths({{2, 2}, {1, 3, 1}, {2, 4}});
  CHECK(log.trajectories().early_cuts == std::vector<std::int64_t>{1, 3});
}

TEST_CASE("one long run is split into even pieces that still lead to each other") {
  const DecisionLog log = log_of_lengths({{1, 2030}});
  const Trajectories sample = log.trajectories();
  check_against_log(sample, log);
  CHECK(sample.piece == 50);
  CHECK(sample.horizon == 0);
  CHECK(sample.logged_episodes == 1);
  CHECK(sample.logged_return == 2030);
  CHECK(sample.logged_pieces == 41);
  CHECK(sample.episodes() == 41);
  CHECK(sample.points() == 2031);
  for (size_t i = 0; i < sample.steps(); ++i) {
    REQUIRE(sample.time[i] == sample.source[i]);
    const size_t length = i + 1 - sample.starts[sample.episode[i]];
    if (!sample.goes_on(i)) CHECK((length == 49 || length == 50));
  }
  const Trajectories some(log.steps(), 200, 1);
  check_against_log(some, log);
  CHECK(some.episodes() == 5);
  CHECK(some.points() > some.steps() + 1);

  CHECK(log_of_lengths({{20, 120}}).trajectories().piece == 0);
  CHECK(log_of_lengths({{3, 700, 1}}).trajectories().piece == 52);
  CHECK(log_of_lengths({{20, 1001, 1}}).trajectories().piece == 250);
}

TEST_CASE("a sample is whole episodes, chosen by the seed") {
  const DecisionLog log = log_of_lengths({{50, 4}});
  const Trajectories sample(log.steps(), 41, 7);
  check_against_log(sample, log);
  CHECK(sample.steps() == 44);
  CHECK(sample.episodes() == 11);
  CHECK(sample.logged_episodes == 50);
  CHECK(sample.logged_return == 4);
  CHECK(Trajectories(log.steps(), 41, 7).source == sample.source);
  CHECK(Trajectories(log.steps(), 41, 8).source != sample.source);
  CHECK(Trajectories(log.steps(), 40, 7).episodes() == 10);
  CHECK(Trajectories(log.steps(), 0, 7).episodes() == 1);
}

TEST_CASE("each step of an unordered log stands alone, with its own next point") {
  DecisionLog log = log_of_lengths({{4, 3, 1}, {2, 3}});
  log.following.clear();
  const Trajectories sample = log.trajectories();
  CHECK_FALSE(sample.ordered);
  CHECK(sample.horizon == 0);
  CHECK(sample.episodes() == 18);
  CHECK(sample.points() == 18 + 14);
  for (Row i = 0; i < sample.steps(); ++i) {
    CHECK(sample.previous[i] == kNoPoint);
    REQUIRE((sample.next[i] == kNoPoint) == (log.endings[sample.source[i]] == 1));
    if (sample.next[i] != kNoPoint) CHECK(sample.source[sample.next[i]] == sample.source[i]);
  }
}

TEST_CASE("steps that form no episodes, or are out of range, are refused") {
  const DecisionLog good = log_of_lengths({{1, 3}});
  CHECK_NOTHROW(good.trajectories());
  const auto broken = [&](auto change) {
    DecisionLog log = good;
    change(log);
    return log.trajectories();
  };
  for (const std::vector<std::int64_t>& following : std::vector<std::vector<std::int64_t>>{
           {0, 2, -1}, {1, 2, 0}, {2, 2, -1}, {1, 3, -1}, {-1, 0, -1}, {1, -1}, {1LL << 32, 2, -1}})
    CHECK_THROWS_AS(broken([&](auto& log) { log.following = following; }), std::invalid_argument);
  CHECK_THROWS_AS(broken([](auto& log) { log.actions[1] = 3; }), std::invalid_argument);
  CHECK_THROWS_AS(broken([](auto& log) { log.endings[1] = 3; }), std::invalid_argument);
  CHECK_THROWS_AS(broken([](auto& log) { log.rewards[1] = NAN; }), std::invalid_argument);
  CHECK_THROWS_AS(broken([](auto& log) { log.rewards.pop_back(); }), std::invalid_argument);
  for (const Column& chances : {Column{1, 0, 1}, {1, 1.5, 1}, {1, NAN, 1}, {1, 1}})
    CHECK_THROWS_AS(broken([&](auto& log) { log.propensities = chances; }), std::invalid_argument);
  CHECK_THROWS_AS(DecisionLog().trajectories(), std::invalid_argument);
}

TEST_CASE("a lag reads earlier steps of its own episode, across pieces too") {
  for (const DecisionLog& log :
       {log_of_lengths({{2, 5}, {3, 3}, {2, 4, 1}}), log_of_lengths({{1, 130}})}) {
    const Observations seen = log.observations();
    const Trajectories& sample = seen.trajectories();
    REQUIRE(seen.width() == 3);
    CHECK(seen.action() == Subset{2});
    CHECK_FALSE(seen.is_static(0));
    CHECK(seen.is_static(1));
    for (int lag = 0; lag < 4; ++lag) {
      const Observed marks = seen.read(3 * lag);
      const Observed taken = seen.read(3 * lag + 2);
      CHECK((taken.labels && !marks.labels));
      for (size_t point = 0; point < sample.points(); ++point) {
        const int after = point >= sample.steps() ? 1 : 0;
        const auto step = sample.source[point];
        const Column& state = log.states[step];
        const bool began = state[0] - 100 * state[1] + after >= lag;
        const bool acted = began && lag >= after;
        REQUIRE(std::isnan(marks.values[point]) == !began);
        REQUIRE(std::isnan(taken.values[point]) == !acted);
        if (began) REQUIRE(marks.values[point] == state[0] + after - lag);
        if (acted) REQUIRE(taken.values[point] == log.actions[step + after - lag]);
      }
    }
  }
}

TEST_CASE("observations refuse columns of the wrong size, and features that were not added") {
  const Trajectories sample = log_of_lengths({{2, 2}}).trajectories();
  CHECK_THROWS_AS(Observations(sample, 1, {Observed{{0, 1}}}), std::invalid_argument);
  CHECK_THROWS_AS(Observations(sample, 1, {}), std::invalid_argument);
  Observations seen(sample, 1, {Observed{{0, 1, 2}}});
  CHECK_THROWS_AS(seen.read(0), std::invalid_argument);
  CHECK_THROWS_AS(seen.add(0, {Column(3)}), std::invalid_argument);
  CHECK_THROWS_AS(seen.add(1, {Column(4)}), std::invalid_argument);
  seen.add(0, {Column(4, NAN)});
  CHECK(seen.is_static(0));
  CHECK(few_values(Column{3, NAN, 1, 3}, 2) == Column{1, 3});
  CHECK(few_values(Column{3, 2, 1}, 2).empty());
}
