#include "fsee/auto_fsee/coding.hpp"

#include "fsee/auto_fsee/amounts.hpp"
#include "fsee/auto_fsee/constants.hpp"
#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"
#include "fsee/continuous/constants.hpp"

namespace fsee {
namespace {

using namespace auto_fsee;

// A feature's values in every state but the terminal ones, which are never planned from.
std::vector<double> values_of(const AgentLog& log, int feature) {
  std::vector<double> values = log.now(feature).all();
  for (size_t t = 0; t < log.steps(); ++t) {
    if (log.endings()[t] == 0) values.push_back(log.next(feature)[t]);
  }
  return values;
}

// The sorted distinct values. Most features have few, for which a scan is far quicker than a sort.
std::vector<double> distinct(const std::vector<double>& values) {
  std::vector<double> few;
  for (const double value : values) {
    if (std::ranges::count(few, value) == 0) few.push_back(value);
    if (few.size() > kFewValues) return sorted_distinct(values);
  }
  return sorted(few);
}

Coding::Feature coded_alone(const AgentLog& log, int feature) {
  checkpoint();
  std::vector<double> all = values_of(log, feature);
  const std::vector<double> values = distinct(all);
  const size_t most = std::min<size_t>(kMaxArity, kMaxActionValuePairs / log.actions());
  if (values.size() <= most && !is_amount(log, feature, values)) return {values};
  std::ranges::sort(all);
  const size_t bins =
      std::max(continuous::kFewestBins, static_cast<size_t>(std::cbrt(log.steps()) / 2));
  const auto centre = [&](size_t bin) { return all[(2 * bin + 1) * all.size() / (2 * bins)]; };
  return {sorted_distinct(mapped(numbers_below<size_t>(bins), centre)), true};
}

// Whether exactly one of the 0/1 features `run` is 1 in each state, given as many 1s as states.
bool never_overlap(const AgentLog& log, const Subset& run) {
  std::vector<double> ones = values_of(log, run[0]);
  for (const int feature : std::span(run).subspan(1))
    std::ranges::transform(ones, values_of(log, feature), ones.begin(), std::plus());
  return std::ranges::max(ones) == 1;
}

// Merges each run of 0/1 features of which exactly one was 1 in every state.
void merge_one_hot(const AgentLog& log, std::vector<Coding::Feature>& features) {
  const auto states = static_cast<double>(log.steps() + std::ranges::count(log.endings(), 0));
  Subset run;
  std::vector<double> ones(features.size());
  for (int feature = 0; feature < log.features(); ++feature) {
    const std::vector<double>& values = features[feature].values;
    if (values == std::vector<double>{0}) continue;  // may be a one-hot member not yet seen as 1
    if (values != std::vector<double>{0, 1}) {
      run.clear();
      continue;
    }
    ones[feature] = sum_of(values_of(log, feature));
    run.push_back(feature);
    while (sum_of(gathered(ones, run)) > states) run.erase(run.begin());
    if (sum_of(gathered(ones, run)) < states || !never_overlap(log, run)) continue;
    for (const int member : run) features[member].values.clear();
    features[run[0]].one_hot = run;
    run.clear();
  }
}

int arity_of(const Coding::Feature& feature) {
  return static_cast<int>(std::max({feature.values.size(), feature.one_hot.size(), size_t{1}}));
}

}  // namespace

Coding Coding::updated(const AgentLog& log, const Subset& stale) const {
  Coding next = *this;
  next.features.resize(std::max<size_t>(features.size(), log.features()));
  for (int f = 0; f < log.features(); ++f) {
    if (next.features[f].values.empty() || contains(stale, f))
      next.features[f] = coded_alone(log, f);
  }
  merge_one_hot(log, next.features);
  return next;
}

void Coding::validate(const AgentLog& log) const {
  require(std::ssize(features) >= log.features(), "each feature needs a coding");
  for (int f = 0; const Feature& feature : features) {
    const bool is_derived = feature.lag > 0 || feature.difference.size() == 2;
    require(is_derived == (f++ >= log.features()) && feature.lag <= AgentLog::kLags &&
                (is_derived || feature.difference.empty()),
            "a derived feature is malformed");
    require_features(feature.difference, log.features());
    require(std::ranges::is_sorted(feature.values) && all_finite(feature.values) &&
                std::ranges::is_sorted(feature.one_hot),
            "a feature's coding is out of order");
    require_features(feature.one_hot, log.features());
  }
  require_features(dead_ends.features(), log.features());
}

Log Coding::coded(const AgentLog& log) const {
  const std::vector<int> arities = mapped(features, [&](const Feature& feature) {
    if (feature.lag > 0) return log.actions() + 1;
    const Subset& pair = feature.difference;
    return pair.empty() ? arity_of(feature)
                        : arity_of(features[pair[0]]) + arity_of(features[pair[1]]) - 1;
  });
  Log table =
      log.has_parts() ? Log::with_parts(arities, log.masks().parts()) : Log(arities, log.actions());
  extend(log, table);
  return table;
}

void Coding::encode(std::span<const double> state, AgentLog::Earlier earlier, std::span<Code> codes,
                    Subset& uncoded) const {
  for (int f = 0; f < std::ssize(features); ++f) {
    const auto& [values, is_amount, one_hot, difference, lag] = features[f];
    size_t code = 0;
    bool known = true;
    if (lag > 0) {
      code = earlier[lag - 1];
    } else if (!difference.empty()) {
      code = codes[difference[1]] + arity_of(features[difference[0]]) - 1 - codes[difference[0]];
      known = common(difference, uncoded).empty();
    } else if (!one_hot.empty()) {
      const auto is_on = [&](int member) { return state[member] != 0; };
      code = (std::ranges::find_if(one_hot, is_on) - one_hot.begin()) % one_hot.size();
      known = std::ranges::count_if(one_hot, is_on) == 1 && state[one_hot[code]] == 1;
    } else if (!values.empty()) {
      code = std::lower_bound(values.begin(), values.end() - 1, state[f]) - values.begin();
      known = is_amount || values[code] == state[f];
      if (code > 0 && state[f] - values[code - 1] < values[code] - state[f]) --code;
    }
    codes[f] = static_cast<Code>(code);
    if (!known && !contains(uncoded, f)) uncoded = joined(uncoded, {f});
  }
}

Subset Coding::extend(const AgentLog& log, Log& coded) const {
  constexpr size_t kBatchSteps = 256;
  const size_t width = features.size();
  const size_t parts = log.masks().parts().size();
  Subset uncoded;
  Subset terminal;
  std::vector<double> state(log.features());
  for (size_t first = coded.steps(); first < log.steps(); first = coded.steps()) {
    const size_t count = std::min(kBatchSteps, log.steps() - first);
    std::vector<Code> now(count * width);
    std::vector<Code> next(count * width);
    std::vector<double> rewards(count);
    std::vector<Code> endings(count);
    for (size_t k = 0, t = first; k < count; ++k, ++t) {
      for (int f = 0; f < log.features(); ++f) state[f] = log.now(f)[t];
      encode(state, log.earlier(t), std::span(now).subspan(k * width), uncoded);
      for (int f = 0; f < log.features(); ++f) state[f] = log.next(f)[t];
      encode(state, log.earlier_after(t), std::span(next).subspan(k * width),
             log.endings()[t] == 0 ? uncoded : terminal);
      rewards[k] = dead_ends.relative_reward(log, t);
      endings[k] = log.endings()[t] == 0 && dead_ends.are_entered(log, t) ? 1 : log.endings()[t];
      if (const auto mask = log.masks().at(t); !mask.empty()) coded.masks().set(t, mask);
    }
    coded.append(now, log.actions_taken().subspan(first * parts, count * parts), rewards, next,
                 endings);
  }
  return uncoded;
}

Subset Coding::amounts() const {
  return filtered(first_features(features.size()), [&](int f) { return features[f].is_amount; });
}

Subset Coding::sources(const Subset& coded) const {
  return sorted_distinct(concatenated(coded, [&](int f) {
    return f < std::ssize(features) && !features[f].one_hot.empty() ? features[f].one_hot
                                                                    : Subset{f};
  }));
}

Graph Coding::in_sources(const Graph& graph) const {
  const auto spread = [&](const std::vector<Link>& links) {
    return strongest_links(concatenated(links, [&](Link link) {
      return mapped(sources({link.feature}),
                    [&](int source) { return link.feature = source, link; });
    }));
  };
  std::map<int, std::vector<Link>> parents;
  for (const auto& [feature, links] : graph.dynamics) {
    if (features[feature] == Feature()) continue;  // merged into its one-hot group's first member
    std::vector<Link> all = mapped(features[feature].difference, [](int f) { return Link{f}; });
    all.insert(all.end(), links.begin(), links.end());
    for (const int source : sources({feature})) parents[source] = spread(all);
  }
  const auto others = concatenated(keys_of(graph.dynamics), [&](int f) { return sources({f}); });
  Graph found = ancestors_graph(
      spread(graph.reward), spread(graph.termination),
      [&](int feature) { return parents[feature]; }, others);
  found.masks = spread(graph.masks);
  return found;
}

}  // namespace fsee
