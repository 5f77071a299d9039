#include "fsee/boundary/discrete_boundary.hpp"

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"
#include "fsee/boundary/constants.hpp"
#include "fsee/boundary/order_mcmc.hpp"
#include "fsee/count/sweep.hpp"
#include "fsee/data/canonical.hpp"
#include "fsee/search/clause_parents.hpp"
#include "fsee/search/constants.hpp"

namespace fsee {
namespace {

using namespace search;
using namespace boundary;

// The log p of `column`'s edge in the family (a child and its parents) that it shares with the
// outcome, given the other members. A spouse is tested against the child, as that link is stronger.
double edge_log_p(const Table& network, int column, const Membership& member) {
  const int other =
      member.child == column ? static_cast<int>(network.features()) - 1 : member.child;
  const Subset given = members(member.family & ~node(column) & ~node(other));
  const Partition rows(network.outcome(other));
  return significance(network, rows.given(network, given), {column}).log_p;
}

class BoundarySearch {
 public:
  BoundarySearch(const Table& table, Outcome outcome, const BoundarySettings& settings)
      : table_(table), outcome_(outcome), settings_(settings), rows_(outcome) {}

  Boundary run(const Subset& candidates) {
    features_ = candidates;
    bar_ = budget().bar(std::max<size_t>(features_.size(), 1));
    if (settings_.method == Method::kTsetlin) {
      add_from_clauses(find_clause_parents(table_, clause_search()));
    } else {
      search_directly();
      const Subset direct = features_of(search_.parents);
      search_.exact = search_.exact && decisive(direct);
      if (!direct.empty() && !search_.exact) add_from_networks(direct);
      add_direct(direct);
    }
    if (settings_.method == Method::kAuto) {
      const auto links = fall_back_on_clauses(table_, rows_, search_, clause_search());
      if (links) add_from_clauses(*links);
    }
    for (const Subset& set : search_.interactions) {
      if (std::ranges::count(result_.interactions, set) == 0) result_.interactions.push_back(set);
    }
    result_.order = search_.order;
    result_.limit = limit();
    result_.out_of_time = stopped(settings_.watch) && result_.limit != Limit::kExact;
    return std::move(result_);
  }

 private:
  Limit limit() const {
    if (settings_.method == Method::kTsetlin) return Limit::kClauses;
    if (search_.exact) return Limit::kExact;
    if (search_.short_of_rows) {
      const auto left = std::ssize(features_) - std::ssize(result_.links);
      return left <= search_.order ? Limit::kColumns : Limit::kRows;
    }
    if (stopped(settings_.watch) && settings_.watch->order > search_.order) return Limit::kTime;
    return settings_.max_order > 0 ? Limit::kMaxOrder : Limit::kWork;
  }

  void search_directly() {
    const double for_size =
        kBoundaryWorkAnEntry * static_cast<double>(table_.rows() * features_.size());
    ParentSearch search{.candidates = features_,
                        .bars = std::vector(table_.features(), bar_),
                        .budget = budget(),
                        .work = kBoundaryWork + for_size,
                        .threads = settings_.threads,
                        .work_with_parents = kBoundaryWorkWithParents + for_size,
                        .pair_work = kPairWorkFactor * kBoundaryWork + for_size,
                        .watch = settings_.watch};
    if (settings_.max_order > 0) {
      search.max_order = settings_.max_order;
      search.work = search.work_with_parents = INFINITY;
    }
    search_ = find_parents(table_, rows_, {}, search);
  }

  // Whether `features` determine the outcome too well to be an accident of cells with few rows.
  bool decisive(const Subset& features) const {
    const Significance test = significance(table_, rows_, features);
    return test.statistic > kDecisiveG && test.statistic > kDecisiveRatio * test.expected;
  }

  // The features that pairwise links tie to the outcome, most closely tied first. A link's
  // closeness is Linfoot's correlation, sqrt(1 - exp(-2 I)), with 2 I = (G - its null mean) / rows.
  Subset neighbourhood(const Subset& direct) const {
    const double link_bar = std::log(kChanceLinks / static_cast<double>(features_.size()));
    std::map<int, double> closeness;
    Subset found = direct;
    const auto follow = [&](const Partition& from, double reach, size_t most) {
      const SweepSettings links{.top = most, .max_log_p = link_bar};
      const auto linked = sweep(table_, from, without(features_, sorted(found)), links);
      for (const Link& link : linked) {
        const double information =
            (link.statistic - link.expected) / static_cast<double>(table_.rows());
        double& best = closeness[link.feature];
        best = std::max(best, reach * std::sqrt(1 - std::exp(-std::max(0.0, information))));
      }
      return linked.size();
    };
    const size_t linked_to_outcome =
        direct.size() + follow(rows_, 1 / kLinkDecay, features_.size());
    for (const int feature : direct) follow(Partition(table_.outcome(feature)), 1, kNeighbourhood);
    while (!closeness.empty() &&
           found.size() < std::max(kNeighbourhood, linked_to_outcome + kRoomForSpouses)) {
      const auto [feature, reach] =
          *std::ranges::max_element(closeness, {}, [](auto& c) { return c.second; });
      closeness.erase(feature);
      found.push_back(feature);
      if (found.size() < kMostNodes)
        follow(Partition(table_.outcome(feature)), reach * kLinkDecay, kNeighbourhood);
    }
    return found;
  }

  // Fits Bayesian networks to 63 features at a time, carrying over up to 32 that were already kept.
  void add_from_networks(const Subset& direct) {
    const Subset near = neighbourhood(direct);
    for (size_t next = 0; next < near.size() && (next == 0 || !stopped(settings_.watch));) {
      Subset batch;
      for (size_t i = 0; i < next && batch.size() < kMostNodes / 2; ++i) {
        if (result_.links.contains(near[i])) batch.push_back(near[i]);
      }
      while (next < near.size() && batch.size() + 1 < kMostNodes) batch.push_back(near[next++]);
      add_from_network(batch, direct);
    }
  }

  // Keeps features in the boundary of most sampled networks, if their edge is significant at alpha.
  void add_from_network(const Subset& batch, const Subset& direct) {
    const Extract local =
        extract(table_, outcome_, batch, {rows_.rows().begin(), rows_.rows().end()},
                kMostSampledRows, settings_.seed);
    std::vector<Subset> hints = search_.interactions;
    hints.push_back(direct);
    for (Subset& hint : hints) {
      const auto hinted = [&](int column) { return contains(hint, local.features[column]); };
      hint = filtered(first_features(batch.size()), hinted);
    }
    const auto posterior = average_graphs(local.table, hints, settings_.seed);
    const int target = static_cast<int>(batch.size());
    const auto holds = [&](int c) {
      return posterior[c].boundary >= 0.5 && edge_log_p(local.table, c, posterior[c]) <= bar_;
    };
    for (int c = 0; c < target; ++c) {
      if (!holds(c)) continue;
      // A spouse tells nothing without the shared child, so the child must be kept too.
      const bool spouse = posterior[c].adjacent < posterior[c].boundary / 2 &&
                          posterior[c].child != c && posterior[c].child != target;
      if (spouse && !holds(posterior[c].child)) continue;
      const Subset given =
          local.features_of(members(posterior[c].family & ~node(c) & ~node(target)));
      const Subset tested{local.features[c]};
      Link link = Link::of(tested, significance(table_, rows_.given(table_, given), tested),
                           spouse ? Test::kSpouse : Test::kNeighbour);
      link.given = given;
      link.probability = std::min(1.0, posterior[c].boundary);
      link.child = spouse ? local.features[posterior[c].child] : -1;
      result_.links.emplace(link.feature, std::move(link));
    }
  }

  // Adds the `direct` parents that the networks left out. A search short of rows may have kept a
  // proxy, so each must be significant given all else kept, unless it is part of an interaction.
  void add_direct(const Subset& direct) {
    const Subset all = joined(direct, keys_of(result_.links));
    const Subset interacting = sorted_distinct(concatenated(search_.interactions));
    const bool alone = result_.links.empty();
    for (const int feature : direct) {
      if (result_.links.contains(feature)) continue;
      const bool trusted = alone || contains(interacting, feature);
      const Subset given = without(trusted ? direct : all, {feature});
      const Significance test = significance(table_, rows_.given(table_, given), {feature});
      if (!trusted && test.log_p > bar_) continue;
      result_.links[feature] = Link::of({feature}, test);
      result_.links[feature].given = given;
    }
  }

  void add_from_clauses(const std::vector<Link>& links) {
    result_.used_clauses = true;
    for (const Link& link : links) result_.links.emplace(link.feature, link);
  }

  ClauseSearch clause_search() const {
    return {.outcome = outcome_,
            .rows = rows_.rows(),
            .candidates = features_,
            .budget = {settings_.alpha},
            .seed = settings_.seed,
            .threads = settings_.threads,
            .watch = settings_.watch,
            .only_for_contexts = true};  // the Bayesian networks find the other parents
  }

  // Single features get half of alpha, and the larger sets of features share the other half.
  ErrorBudget budget() const { return ErrorBudget{settings_.alpha}.split(2); }

  const Table& table_;
  Outcome outcome_;
  const BoundarySettings& settings_;
  Partition rows_;
  Subset features_;
  double bar_ = 0;
  ParentSet search_;
  Boundary result_;
};

}  // namespace

Boundary find_discrete_boundary(const Table& table, Outcome outcome, const Subset& candidates,
                                const BoundarySettings& settings) {
  return BoundarySearch(table, outcome, settings).run(candidates);
}

}  // namespace fsee
