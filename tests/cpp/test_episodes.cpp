#include <array>
#include <map>
#include <tuple>

#include "fsee/data/episodes.hpp"
#include "fsee/data/log.hpp"
#include "paths.hpp"
#include "random_problems.hpp"

using namespace fsee;

namespace {

constexpr std::int64_t kRows = 9;

// A step's row, the row of its next state, and how it ends.
using RowPair = std::tuple<std::int64_t, std::int64_t, int>;

struct SmallLog {
  RowList episodes, times;
  std::array<bool, kRows> acted{}, terminated{}, truncated{};
  std::array<double, kRows> rewards{};

  SmallLog(Random& random, bool timed) {
    for (std::int64_t row = 0; row < kRows; ++row) {
      episodes.push_back(random.below(3));
      if (timed) times.push_back(random.below(100) * kRows + row);
      acted[row] = random.below(6) > 0;
      terminated[row] = random.below(5) == 0;
      truncated[row] = random.below(8) == 0;
      rewards[row] = random.below(4) == 0;
    }
  }

  StepRows view() const { return {episodes, times, acted, terminated, truncated, rewards}; }
  bool ends(std::int64_t row) const { return acted[row] && (terminated[row] || truncated[row]); }
};

struct Reading {
  std::vector<RowPair> links;
  bool after_ends_idle = true, after_ends_go_on = false;
};

// Walks each episode, and lets every row complete the step before it.
Reading naive(const SmallLog& log, bool resets) {
  std::map<std::int64_t, std::map<std::int64_t, std::int64_t>> episodes;
  for (std::int64_t row = 0; row < kRows; ++row) {
    episodes[log.episodes[row]][log.times.empty() ? row : log.times[row]] = row;
  }
  Reading reading;
  for (const auto& [id, rows] : episodes) {
    bool follows_step = false, follows_end = false;
    for (const auto& [time, row] : rows) {
      if (follows_end && log.acted[row]) {
        reading.after_ends_idle &= !log.ends(row) && log.rewards[row] == 0;
        reading.after_ends_go_on |= time != rows.rbegin()->first;
      }
      const bool is_final = !log.acted[row] || (follows_end && resets);
      if (follows_step && (is_final || !follows_end)) {
        auto& [step, following, ending] = reading.links.back();
        following = row;
        ending = log.terminated[step] || (!log.acted[row] && log.terminated[row]);
      }
      if (!is_final)
        reading.links.emplace_back(row, row, log.terminated[row] ? 1 : Log::kNextUnknown);
      follows_step = !is_final;
      follows_end = log.ends(row);
    }
  }
  return reading;
}

std::vector<RowPair> links_of(const LinkedRows& linked) {
  std::vector<RowPair> links;
  for (size_t i = 0; i < linked.steps.size(); ++i) {
    links.emplace_back(linked.steps[i], linked.following[i], linked.endings[i]);
  }
  return links;
}

}  // namespace

TEST_CASE("rows are linked as a walk through each episode links them") {
  Random random(0);
  for (int trial = 0; trial < 2000; ++trial) {
    const SmallLog log(random, trial % 2);
    const Reading kept = naive(log, false), reset = naive(log, true);
    CHECK(links_of(link_rows(log.view(), false)) == kept.links);
    if (kept.after_ends_idle) {
      CHECK(links_of(link_rows(log.view(), true)) == reset.links);
    } else {
      CHECK_THROWS_AS(link_rows(log.view(), true), std::invalid_argument);
    }
    const LinkedRows guessed = link_rows(log.view(), std::nullopt);
    const bool only_resets = kept.after_ends_idle && !kept.after_ends_go_on;
    CHECK(links_of(guessed) == (only_resets ? reset : kept).links);
    CHECK(guessed.may_be_resets == (kept.after_ends_idle && kept.after_ends_go_on));
  }
}

TEST_CASE("rows that cannot be put in order are refused") {
  Random random(1);
  SmallLog log(random, true);
  SUBCASE("a repeated time") {
    log.episodes[5] = log.episodes[2];
    log.times[5] = log.times[2];
  }
  SUBCASE("a short column") { log.times.pop_back(); }
  CHECK_THROWS_AS(link_rows(log.view(), false), std::invalid_argument);
}
