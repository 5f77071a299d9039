#include "fsee/search/boundary.hpp"

#include <set>
#include <unordered_map>
#include <utility>

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"
#include "fsee/data/canonical.hpp"
#include "fsee/search/clause_parents.hpp"
#include "fsee/search/order_mcmc.hpp"

namespace fsee {
namespace {

constexpr size_t kMostSampledRows = 50'000;  // for networks and clauses; sweeps use them all

Subset sorted(Subset features) {
  std::ranges::sort(features);
  return features;
}

class BoundarySearch {
 public:
  BoundarySearch(const Table& table, Outcome outcome, const BoundarySettings& settings)
      : table_(table), outcome_(outcome), settings_(settings), rows_(outcome) {}

  Boundary run(const Subset& candidates) {
    set_aside_copies(candidates);
    bar_ =
        std::log(settings_.alpha / 2 / static_cast<double>(std::max<size_t>(features_.size(), 1)));
    if (settings_.method == Method::kTsetlin) {
      add_from_clauses();
    } else {
      search_directly();
      const Subset direct = features_of(search_.parents);
      search_.exact = decided_by(direct);
      if (!direct.empty() && !search_.exact) add_from_networks(direct);
      add_direct(direct);
      if (settings_.method == Method::kAuto && calls_for_clauses()) add_from_clauses();
    }
    if (members_.empty() && !result_.outcome_copies.empty())
      add_direct({result_.outcome_copies[0]});
    for (auto& [feature, member] : members_) result_.links.push_back(std::move(member));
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
      const auto left = std::ssize(features_) - std::ssize(members_);
      return left <= search_.order ? Limit::kColumns : Limit::kRows;
    }
    if (stopped(settings_.watch) && settings_.watch->order > search_.order) return Limit::kTime;
    return settings_.max_order > 0 ? Limit::kMaxOrder : Limit::kWork;
  }

  void set_aside_copies(const Subset& candidates) {
    std::unordered_map<std::uint64_t, int> first{{fingerprint(outcome_), -1}};
    for (const int feature : candidates) {
      checkpoint();
      const auto [original, fresh] = first.emplace(fingerprint(table_.outcome(feature)), feature);
      if (fresh) {
        features_.push_back(feature);
      } else {
        (original->second < 0 ? result_.outcome_copies : result_.substitutes[original->second])
            .push_back(feature);
      }
    }
  }

  // The budget is about half a second a sweep, and grows with the table. Once something has been
  // found, each order splits the rows further and is less likely to repay a long search.
  void search_directly() {
    const double for_size = 20.0 * static_cast<double>(table_.rows() * features_.size());
    ParentSearch search{.candidates = features_,
                        .bars = std::vector(table_.features(), bar_),
                        .alpha = settings_.alpha / 2,
                        .work = 2e9 + for_size,
                        .max_cells = INFINITY,
                        .threads = settings_.threads,
                        .work_with_parents = 2e8 + for_size,
                        .watch = settings_.watch};
    if (settings_.max_order > 0) {
      search.max_order = settings_.max_order;
      search.work = search.work_with_parents = INFINITY;
    }
    search_ = find_parents(table_, rows_, {}, search);
  }

  // Whether `features` fix the outcome, and too well for that to be an accident of thin cells.
  bool decided_by(const Subset& features) const {
    const Significance test = significance(table_, rows_, features);
    return search_.exact && test.statistic > 100 && test.statistic > 5 * test.expected;
  }

  // The features that significant pairwise links tie to the outcome, most closely tied first. Pure
  // noise stays out, so the networks need no correction for how many features were offered.
  Subset neighbourhood(const Subset& direct) const {
    constexpr size_t kUsual = 30;
    constexpr double kEachLink = 0.3;
    std::map<int, double> closeness;
    Subset found = direct;
    const auto follow = [&](const Partition& from, double own, size_t most) {
      const SweepSettings links{.top = most, .max_log_p = bar_};
      const auto linked = sweep(table_, from, without(features_, sorted(found)), links);
      for (const Link& link : linked) {
        const double information =
            (link.statistic - link.expected) / static_cast<double>(table_.rows());
        double& best = closeness[link.feature];
        best = std::max(best, own * std::sqrt(1 - std::exp(-std::max(0.0, information))));
      }
      return linked.size();
    };
    const size_t linked_to_outcome = direct.size() + follow(rows_, 1 / kEachLink, features_.size());
    for (const int feature : direct) follow(Partition(table_.outcome(feature)), 1, kUsual);
    while (!closeness.empty() && found.size() < std::max(kUsual, linked_to_outcome + 8)) {
      const auto [feature, own] =
          *std::ranges::max_element(closeness, {}, [](auto& c) { return c.second; });
      closeness.erase(feature);
      found.push_back(feature);
      if (found.size() < kMostNodes)
        follow(Partition(table_.outcome(feature)), own * kEachLink, kUsual);
    }
    return found;
  }

  // One network holds 63 features. Any more face the closest of those kept so far, in batches.
  void add_from_networks(const Subset& direct) {
    const Subset near = neighbourhood(direct);
    for (size_t next = 0; next < near.size() && (next == 0 || !stopped(settings_.watch));) {
      Subset batch;
      for (size_t i = 0; i < next && batch.size() < kMostNodes / 2; ++i) {
        if (members_.contains(near[i])) batch.push_back(near[i]);
      }
      while (next < near.size() && batch.size() + 1 < kMostNodes) batch.push_back(near[next++]);
      add_from_network(batch, direct);
    }
  }

  void add_from_network(const Subset& batch, const Subset& direct) {
    const Extract local = sample(batch);
    std::vector<Subset> hints = search_.interactions;
    hints.push_back(direct);
    for (Subset& hint : hints) {
      Subset columns;
      for (int c = 0; c < std::ssize(batch); ++c) {
        if (contains(hint, local.features[c])) columns.push_back(c);
      }
      hint = columns;
    }
    const auto standing = average_graphs(local.table, hints, settings_.seed);
    const int target = static_cast<int>(batch.size());
    for (int c = 0; c < target; ++c) {
      if (standing[c].boundary < 0.5) continue;
      const bool spouse = standing[c].adjacent < standing[c].boundary / 2 &&
                          standing[c].child != c && standing[c].child != target;
      Subset given;
      for (const int other : members(standing[c].family & ~node(c) & ~node(target))) {
        given = joined(given, {local.features[other]});
      }
      const Subset own{local.features[c]};
      Link member = Link::of(own, significance(table_, rows_.given(table_, given), own),
                             spouse ? Test::kSpouse : Test::kNeighbour);
      member.given = given;
      member.probability = std::min(1.0, standing[c].boundary);
      member.child = spouse ? local.features[standing[c].child] : -1;
      members_.emplace(member.feature, std::move(member));
    }
  }

  // The direct search stops when rows run out, and may then hold a stand-in for features that it
  // never reached. So its findings must add to all that is kept, unless they are interactions.
  void add_direct(const Subset& direct) {
    Subset all = direct;
    for (const auto& [feature, member] : members_) all = joined(all, {feature});
    Subset interacting;
    for (const Subset& set : search_.interactions) interacting = joined(interacting, set);
    const bool alone = members_.empty();
    for (const int feature : direct) {
      if (members_.contains(feature)) continue;
      const bool trusted = alone || contains(interacting, feature);
      const Subset given = without(trusted ? direct : all, {feature});
      const Significance test = significance(table_, rows_.given(table_, given), {feature});
      if (!trusted && test.log_p > bar_) continue;
      members_[feature] = Link::of({feature}, test);
      members_[feature].given = given;
    }
  }

  void add_from_clauses() {
    result_.used_clauses = true;
    const Extract local = sample(features_);
    for (Link member : propose_and_verify(local.table, settings_.alpha, settings_.seed,
                                          settings_.threads, settings_.watch)) {
      member.feature = local.features[member.feature];
      for (const int other : std::exchange(member.given, {}))
        member.given = joined(member.given, {local.features[other]});
      members_.emplace(member.feature, std::move(member));
    }
  }

  Extract sample(const Subset& features) const {
    return extract(table_, outcome_, features, {rows_.rows().begin(), rows_.rows().end()},
                   kMostSampledRows, settings_.seed);
  }

  // Several wide families mean that features matter only in narrow contexts, as in a multiplexer.
  // Tables run out of rows there, and it is the one case in which clauses were measured to help.
  bool calls_for_clauses() const {
    constexpr size_t kWide = 4;
    constexpr size_t kSeveral = 5;
    std::set<Subset> wide;
    for (const auto& [feature, member] : members_) {
      if (member.test != Test::kNeighbour || member.given.size() < kWide) continue;
      wide.insert(joined(member.given, {feature}));
    }
    return wide.size() >= kSeveral && std::ssize(features_) <= kMostProposedFeatures;
  }

  const Table& table_;
  Outcome outcome_;
  const BoundarySettings& settings_;
  Partition rows_;
  Subset features_;
  double bar_ = 0;
  ParentSet search_;
  std::map<int, Link> members_;
  Boundary result_;
};

}  // namespace

Boundary find_boundary(const Table& table, Outcome outcome, const Subset& candidates,
                       const BoundarySettings& settings) {
  require_outcome(outcome, table.rows());
  require_features(candidates, table.features());
  return BoundarySearch(table, outcome, settings).run(sorted(candidates));
}

}  // namespace fsee
