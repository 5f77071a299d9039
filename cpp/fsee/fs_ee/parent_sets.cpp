#include "fsee/fs_ee/parent_sets.hpp"

#include "fsee/base/indexing.hpp"
#include "fsee/count/sweep.hpp"
#include "fsee/data/edges.hpp"
#include "fsee/fs_ee/constants.hpp"
#include "fsee/search/parents.hpp"

namespace fsee {

ParentSets::ParentSets(const Log& log, Candidates candidates, Subset features,
                       std::optional<SupersetSettings> test, double alpha)
    : log_(log),
      candidates_(std::move(candidates)),
      features_(std::move(features)),
      test_(test),
      alpha_(alpha),
      steps_(log.steps()) {
  require_features(features_, log.features());
  if (test_) test_->alpha = ErrorBudget{test_->alpha}.split(log.actions()).alpha;
}

ParentSets::Search& ParentSets::search_of(int output, int action) const {
  require(output >= 0 && output < outputs_of(log_), "there is no such output");
  if (const auto known = searches_.find(output); known != searches_.end())
    return known->second[action];
  const int factor = output - termination_output(log_) - 1;
  const bool is_feature = output < termination_output(log_);
  Levels levels;
  Outcome outcome = is_feature ? log_.next(output) : log_.terminated();
  if (factor >= 0) {
    levels = levels_of(log_.rewards(factor).first(steps_), fs_ee::kRewardLevels);
    outcome = levels.outcome();
  }
  std::vector<Search> by_action;
  for (std::vector<Row>& steps : log_.steps_by_action(is_feature)) {
    steps.erase(std::ranges::lower_bound(steps, steps_), steps.end());
    by_action.push_back({.rows = Partition(outcome, steps)});
  }
  return (searches_[output] = std::move(by_action))[action];
}

// The few sets that predict best, best first. Any one serves for an outcome that never varied.
const std::vector<Subset>& ParentSets::best_sets(Search& search, size_t size,
                                                 const Subset& features) const {
  size = std::min(size, features.size());
  const std::pair key{size, features};
  if (const auto known = search.best.find(key); known != search.best.end()) return known->second;
  std::vector<Subset> best;
  if (size > 0 && search.rows.groups().size() > 1) {
    const SweepSettings settings{.order = static_cast<int>(size),
                                 .top = test_ ? fs_ee::kBestParentSets : 1};
    best = mapped(sweep(log_.table(), search.rows, features, settings), &Link::features);
  }
  if (best.empty())
    best.emplace_back(features.begin(), features.begin() + static_cast<std::ptrdiff_t>(size));
  return search.best[key] = std::move(best);
}

const std::optional<Link>& ParentSets::refutation(Search& search, const Subset& parents) const {
  if (const auto known = search.refutations.find(parents); known != search.refutations.end())
    return known->second;
  std::optional<Link> found;
  if (test_ && search.rows.groups().size() > 1) {
    const Subset& suspects = best_sets(search, parents.size(), features_).front();
    found = refute_parents(log_.table(), search.rows, parents, features_, suspects, *test_);
  }
  return search.refutations[parents] = std::move(found);
}

bool ParentSets::stands(int output, int action, const Subset& parents) const {
  return !test_ || !refutation(search_of(output, action), parents);
}

// Whether adding up to k features refutes `parents`, where an interaction may hide from fewer. It
// stops at tables with more cells than rows, in which a test shows next to nothing.
bool ParentSets::refuted_by_more(const Search& search, const Subset& parents) const {
  const Subset others = without(features_, parents);
  const Partition given = search.rows.given(log_.table(), parents);
  for (size_t order = parents.size() + 1; order <= std::min(candidates_.k, others.size());
       ++order) {
    const double cells = total_cells(others, order, log_.arities()) / choose(others.size(), order);
    if (cells * static_cast<double>(given.cells().size()) >
        static_cast<double>(given.rows().size()))
      break;
    const auto added = static_cast<int>(order);
    const double bar = ErrorBudget{test_.value_or(SupersetSettings{}).alpha}.bar(
        others.size(), added, static_cast<int>(parents.size()));
    if (refute(log_.table(), given, others, {.order = added, .bar = bar})) return true;
  }
  return false;
}

// Whether the best set of the action that was taken most refutes `parents`. That is one test, not
// a search, so it shows on the few rows of an action that a poor model would never take again.
bool ParentSets::refuted_by_busiest(int output, const Search& search, const Subset& parents) const {
  Search& busiest = *std::ranges::max_element(
      searches_.at(output), {}, [](const Search& each) { return each.rows.rows().size(); });
  const Partition given = search.rows.given(log_.table(), parents);
  const double bar = std::log(test_.value_or(SupersetSettings{}).alpha);
  if (&busiest == &search || !refutable(given, bar)) return false;
  const std::vector bars(log_.features(), ErrorBudget{alpha_}.bar(features_.size()));
  const Subset& best = best_sets(busiest, candidates_.k, features_).front();
  const Subset shown = features_of(prune(log_.table(), busiest.rows, best, bars));
  const Subset added = without(shown, parents);
  return !added.empty() && significance(log_.table(), given, added).log_p <= bar;
}

size_t ParentSets::least_size(int output, int action) const {
  if (!test_ || test_->literal_rows > 0) return candidates_.k;
  Search& search = search_of(output, action);
  if (search.least_size) return *search.least_size;
  size_t size = 1;
  for (; size < std::min(candidates_.k, features_.size()); ++size) {
    const Subset& best = best_sets(search, size, features_).front();
    if (!refutation(search, best) && !refuted_by_busiest(output, search, best) &&
        !refuted_by_more(search, best))
      break;
  }
  return search.least_size.emplace(size);
}

// The best of the smallest parent sets that stand among `features`, or else the best of size k.
Subset ParentSets::best_standing(int output, int action, const Subset& features) const {
  if (!candidates_.given.empty()) return common(candidates_.given[output], features);
  Search& search = search_of(output, action);
  for (const size_t size : {least_size(output, action), candidates_.k}) {
    for (const Subset& parents : best_sets(search, size, features)) {
      if (!refutation(search, parents)) return parents;
    }
  }
  return best_sets(search, candidates_.k, features).front();
}

bool ParentSets::learnable(int output, const Subset& features) const {
  for (int action = 0; test_ && action < log_.actions(); ++action) {
    if (!stands(output, action, best_standing(output, action, features))) return false;
  }
  return true;
}

std::optional<Refutation> ParentSets::refutation(int output) const {
  for (int action = 0; test_ && action < log_.actions(); ++action) {
    const Subset best = best_standing(output, action, features_);
    if (const auto& superset = refutation(search_of(output, action), best))
      return Refutation{best, *superset};
  }
  return std::nullopt;
}

const std::vector<Link>& ParentSets::parents(int output, const Subset& features) const {
  const std::pair key{output, features};
  if (const auto known = parents_.find(key); known != parents_.end()) return known->second;
  const std::vector bars(log_.features(),
                         ErrorBudget{alpha_}.split(log_.actions()).bar(log_.features()));
  std::vector<Link> links;
  for (int action = 0; action < log_.actions(); ++action) {
    const auto kept = prune(log_.table(), search_of(output, action).rows,
                            best_standing(output, action, features), bars);
    links.insert(links.begin(), kept.begin(), kept.end());  // ties go to the lowest action
  }
  return parents_[key] = strongest_links(links);
}

Graph ParentSets::graph(const Subset& features, const Subset& also) const {
  require_features(features, log_.features());
  require_features(also, log_.features());
  const auto links_of = [&](int output) { return parents(output, features); };
  const auto of_reward = concatenated(first_features(log_.reward_factors()), [&](int factor) {
    return links_of(termination_output(log_) + 1 + factor);
  });
  return ancestors_graph(of_reward, links_of(termination_output(log_)), links_of, also);
}

}  // namespace fsee
