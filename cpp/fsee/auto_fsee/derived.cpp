#include "fsee/auto_fsee/derived.hpp"

#include <map>
#include <set>

#include "fsee/auto_fsee/constants.hpp"
#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"
#include "fsee/data/edges.hpp"
#include "fsee/network/constants.hpp"

namespace fsee {
namespace {

using namespace auto_fsee;

Significance test_of(Outcome column, const Partition& strata) {
  Partition finer;
  strata.refine(column, finer);
  return significance(finer);
}

double excess(const Significance& test) { return test.statistic - test.expected; }

// The largest lag whose action adds to the parents of the reward or a necessary feature; or 0.
int furthest_lag(const AgentLog& log, const Log& coded, const Network& network, Outcome rewards) {
  const auto given = [&](const Partition& rows, const Subset& parents) {
    return rows.given(coded.table(), joined(parents, {coded.action_column()}));
  };
  const auto continuing =
      filtered(numbers_below<Row>(log.steps()), [&](Row t) { return coded.continues(t); });
  std::vector strata{given(Partition(rewards), network.roots())};
  for (const int feature : network.necessary())
    strata.push_back(
        given({coded.next(feature), continuing}, network.dynamics.at(feature).parents()));
  for (int lag = AgentLog::kLags; lag > 0; --lag) {
    const auto codes = mapped(numbers_below<size_t>(log.steps()),
                              [&](size_t t) { return log.earlier(t)[lag - 1]; });
    for (const Partition& outcome : strata) {
      const Significance test = test_of({codes, log.actions() + 1}, outcome);
      if (test.log_p < kDecisiveLogP &&
          excess(test) / 2 > kDecisiveNats * static_cast<double>(log.steps()))
        return lag;
    }
  }
  return 0;
}

// The most distinct `places` seen with one difference and one reward other than the commonest.
size_t most_places(std::span<const Code> places, std::span<const Code> differences,
                   const Levels& rewards) {
  const Code commonest = std::ranges::max(numbers_below<Code>(rewards.count), {}, [&](Code level) {
    return std::ranges::count(rewards.codes, level);
  });
  std::map<std::pair<Code, Code>, std::set<Code>> seen;
  size_t most = 0;
  for (size_t t = 0; t < places.size(); ++t) {
    if (rewards.codes[t] == commonest) continue;
    std::set<Code>& at = seen[{differences[t], rewards.codes[t]}];
    at.insert(places[t]);
    most = std::max(most, at.size());
  }
  return most;
}

// Whether `pair`'s difference predicts the reward, while the two features add little singly or
// given it. That must hold at several positions, since a fixed goal also lies at one difference.
bool act_by_difference(const Log& coded, const Levels& levels, const Partition& rewards,
                       const Subset& pair, double bar) {
  checkpoint();
  const int arity = coded.arities()[pair[0]];
  std::vector<Code> codes(coded.steps());
  std::ranges::transform(coded.table().column(pair[0]), coded.table().column(pair[1]),
                         codes.begin(), [&](Code a, Code b) { return b - a + arity - 1; });
  Partition given;
  rewards.refine({codes, 2 * arity - 1}, given);
  const Significance gain = significance(given);
  given.stratify();
  const auto told = [&](const Partition& strata, int feature) {
    return std::max(0.0, excess(significance(coded.table(), strata, {feature})));
  };
  return gain.log_p < bar &&
         told(given, pair[0]) + told(rewards, pair[0]) + told(rewards, pair[1]) <
             kMostBeyondDifference * excess(gain) &&
         most_places(coded.table().column(pair[0]), codes, levels) > kFewestDifferenceValues / 2;
}

// The G test of `outcomes` on equal bins of `values`, as many as a discrete feature may have.
Significance binned_test(const std::vector<double>& values, const Partition& outcomes) {
  const auto [low, high] = std::ranges::minmax(values);
  if (low == high) return {};
  const auto codes = mapped(values, [low = low, high = high](double value) {
    return static_cast<Code>(
        std::min<double>(kFewValues * (value - low) / (high - low), kFewValues - 1));
  });
  return test_of({codes, static_cast<int>(kFewValues)}, outcomes);
}

}  // namespace

std::vector<Subset> telling_differences(const AgentLog& log, const Subset& amounts) {
  const Levels rewards = levels_of(log.total_rewards(), network::kFewRewardValues);
  const auto results = mapped(numbers_below<size_t>(log.steps()), [&](size_t t) {
    return static_cast<Code>(2 * rewards.codes[t] + (log.endings()[t] == 1 ? 1 : 0));
  });
  const Partition outcomes(Outcome{results, 2 * static_cast<int>(rewards.count)});
  const auto values = mapped(amounts, [&](int feature) { return log.next(feature).all(); });
  const auto ranges =
      mapped(values, [](const auto& column) { return std::ranges::minmax(column); });
  const auto alone = mapped(values, [&](const auto& column) {
    return std::max(0.0, excess(binned_test(column, outcomes)));
  });
  std::vector<std::pair<double, Subset>> passed;  // with the test's log p
  size_t tested = 0;
  for (size_t j = 0; j < amounts.size(); ++j) {
    for (size_t i = 0; i < j && tested < kMostDifferences; ++i) {
      // Like features are those whose ranges overlap in half of the narrower one.
      const auto [a, b] = std::pair(ranges[i], ranges[j]);
      if (2 * (std::min(a.max, b.max) - std::max(a.min, b.min)) <
          std::min(a.max - a.min, b.max - b.min))
        continue;
      checkpoint(), ++tested;
      std::vector<double> differences = values[j];
      std::ranges::transform(differences, values[i], differences.begin(), std::minus());
      const Significance gain = binned_test(differences, outcomes);
      if (alone[i] + alone[j] < excess(gain))
        passed.push_back({gain.log_p, {amounts[i], amounts[j]}});
    }
  }
  std::vector<Subset> pairs;
  Subset used;
  for (const auto& [log_p, pair] : sorted(passed)) {
    if (log_p < ErrorBudget{network::kNewFeatureAlpha}.bar(tested) && common(pair, used).empty())
      pairs.push_back(pair), used = joined(used, pair);
  }
  return sorted(pairs);
}

std::vector<Coding::Feature> lacking_features(const AgentLog& log, const Coding& coding,
                                              const Log& coded, const Network& network) {
  // Binning hides a real feature's exact value, for which an earlier action would be a false proxy.
  if (log.has_parts() || !common(network.necessary(), coding.amounts()).empty()) return {};
  const Levels rewards = levels_of(coded.total_rewards(), network::kFewRewardValues);
  std::vector<Coding::Feature> found;
  const auto add = [&](const Coding::Feature& feature) {
    if (std::ranges::count(coding.features, feature) == 0) found.push_back(feature);
  };
  for (int lag = 1, most = furthest_lag(log, coded, network, rewards.outcome()); lag <= most; ++lag)
    add({.lag = lag});

  const Subset ordered = filtered(first_features(log.features()), [&](int f) {
    return !coding.features[f].is_amount &&
           coding.features[f].values.size() >= kFewestDifferenceValues;
  });
  const Partition by_action =
      Partition(rewards.outcome()).given(coded.table(), {coded.action_column()});
  std::vector<Subset> pairs;
  for (size_t j = 0; j < ordered.size(); ++j) {
    for (const int first : std::span(ordered).first(j)) {
      if (pairs.size() < kMostDifferences && coding.features[first] == coding.features[ordered[j]])
        pairs.push_back({first, ordered[j]});
    }
  }
  const double bar = ErrorBudget{network::kNewFeatureAlpha}.bar(pairs.size());
  for (const Subset& pair : pairs) {
    if (act_by_difference(coded, rewards, by_action, pair, bar)) add({.difference = pair});
  }
  return found;
}

}  // namespace fsee
