#include "fsee/fs_ee/superset_test.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "fsee/base/indexing.hpp"
#include "fsee/count/pair_scorer.hpp"
#include "fsee/count/sweep.hpp"
#include "fsee/fs_ee/constants.hpp"
#include "fsee/fs_ee/literal_rule.hpp"

namespace fsee {
namespace {

using Entries = std::vector<Shortlist::Entry>;

// The tests of one parent set. Each takes or finds the features to add, and links the superset.
class ParentTest {
 public:
  ParentTest(const Table& table, const Partition& rows, const Subset& parents,
             const Subset& features, const SupersetSettings& settings)
      : table_(table),
        parents_(parents),
        others_(without(features, parents)),
        given_(rows.given(table, parents)),
        added_(static_cast<int>(std::min(parents.size(), others_.size()))),
        bar_(ErrorBudget{settings.alpha}.bar(others_.size(), added_, added_)) {
    if (settings.literal_rows > 0)
      literal_.emplace(given_, settings.literal_rows, settings.epsilon);
  }

  // Adds the `suspects`, and then any other features, up to the size of a superset.
  std::optional<Link> add_suspects(const Subset& suspects) const {
    Subset extra = common(suspects, others_);
    if (extra.empty() || std::ssize(extra) > added_) return std::nullopt;
    for (size_t i = 0; std::ssize(extra) < added_; ++i) extra = joined(extra, {others_[i]});
    return add(extra);
  }

  // Tries a few sets of features, each with the loss of its superset.
  std::optional<Link> add_each(const Entries& extras) const {
    if (!literal_) {
      const auto best = rank(table_, given_, extras, {.order = added_, .max_log_p = bar_});
      return best.empty() ? std::nullopt : superset(best.front());
    }
    for (const auto& [loss, extra] : extras) {
      if (auto link = add(extra)) return link;
    }
    return std::nullopt;
  }

  std::optional<Link> add_all() const {
    if (added_ == 0 || given_.loss() == 0) return std::nullopt;
    if (literal_) {
      const auto found = literal_->departing(table_, given_, others_, {.order = added_});
      return found.empty() ? std::nullopt : add(found.front());
    }
    const auto found = refute(table_, given_, others_, {.order = added_, .bar = bar_});
    return found ? superset(*found) : std::nullopt;
  }

 private:
  std::optional<Link> add(const Subset& extra) const {
    if (!literal_ && !refutable(given_, bar_)) return std::nullopt;
    const Partition refined = given_.refined(table_, extra);
    if (literal_ && !literal_->departs(refined)) return std::nullopt;
    const Significance test = significance(refined);
    return literal_ || test.log_p <= bar_ ? superset(Link::of(extra, test)) : std::nullopt;
  }

  std::optional<Link> superset(const Link& extra) const {
    return Link::of(joined(extra.features(), parents_),
                    {extra.statistic, extra.expected, extra.log_p});
  }

  const Table& table_;
  const Subset& parents_;
  Subset others_;
  Partition given_;
  int added_;
  double bar_;
  std::optional<LiteralRule> literal_;
};

// One sweep of the sets of 2k features, for many parent sets of k. It gives each parent set the few
// additions that might refute it, or nothing if it cannot rule out the rest.
class SharedSweep {
 public:
  SharedSweep(const Table& table, const Partition& rows, const std::vector<Subset>& parent_sets,
              const Subset& features, const SupersetSettings& settings)
      : table_(table),
        rows_(rows),
        parent_sets_(parent_sets),
        features_(features),
        settings_(settings),
        k_(static_cast<int>(parent_sets.front().size())),
        sweep_{.order = 2 * k_,
               .top = fs_ee::kSupersetsAParentSet * parent_sets.size(),
               .threads = settings.threads},
        tabulate_(table, rows) {}

  std::vector<std::optional<Entries>> additions() const {
    return settings_.literal_rows > 0 ? by_literal_rule() : by_g_test();
  }

 private:
  std::vector<std::optional<Entries>> by_literal_rule() const {
    LiteralRule rule(rows_, settings_.literal_rows, settings_.epsilon);
    for (const Subset& parents : parent_sets_) {
      checkpoint();
      rule.compare_also_with(tabulate_(parents));
    }
    const auto found = rule.departing(table_, rows_, features_, sweep_);
    if (found.size() >= sweep_.top) return std::vector<std::optional<Entries>>(parent_sets_.size());
    return dealt(mapped(found, [](const Subset& set) { return Shortlist::Entry{0, set}; }));
  }

  std::vector<std::optional<Entries>> by_g_test() const {
    std::vector<double> sizes(table_.features());
    for (const int feature : features_) sizes[feature] = effective_arity(table_, feature);
    Shortlist listed(sweep_.top, sizes);
    const Entries best = screen(table_, rows_, features_, sweep_, [&](const Planes& planes) {
      return std::make_unique<PairScorer>(table_, planes, listed);
    });
    std::set<double> table_sizes;
    for (const auto& entry : best) {
      listed.offer(entry);
      table_sizes.insert(listed.size_of(entry.second));
    }

    auto additions = dealt(best);
    const double bar = ErrorBudget{settings_.alpha}.bar(features_.size() - k_, k_, k_);
    parallel_for(parent_sets_.size(), settings_.threads, [&](size_t i, int) {
      const Partition cells = tabulate_(parent_sets_[i]);
      const Loss loss = cells.loss();
      const double size = listed.size_of(parent_sets_[i]);
      const auto freedom = static_cast<double>(cells.groups().size() - cells.cells().size());
      // Judges G on fewer degrees of freedom, which sparse tables lose, and on fewer still if the
      // parents leave little to explain.
      const auto might_refute = [&](Loss superset_loss, double superset_size) {
        if (superset_loss >= loss) return false;
        const double textbook = freedom * (superset_size / size - 1);
        const double least =
            std::max(1.0, std::min(fs_ee::kLeastFreedom * textbook, nats(loss) / 2));
        return log_chi_squared_tail(2 * nats(loss - superset_loss), least) <= bar;
      };
      std::erase_if(*additions[i], [&](const Shortlist::Entry& extra) {
        return !might_refute(extra.first, size * listed.size_of(extra.second));
      });
      const auto unlisted_might = [&](double of) { return might_refute(listed.bar(of), of); };
      if (std::ranges::any_of(table_sizes, unlisted_might)) additions[i].reset();
    });
    return additions;
  }

  // For each parent set, what each of the `supersets` that holds it adds.
  std::vector<std::optional<Entries>> dealt(const Entries& supersets) const {
    std::map<Subset, size_t> places;
    for (size_t i = 0; i < parent_sets_.size(); ++i) places.emplace(parent_sets_[i], i);
    std::vector<std::optional<Entries>> additions(parent_sets_.size(), Entries{});
    for (const auto& [loss, superset] : supersets) {
      checkpoint();
      for (const Subset& part : subsets_of(superset, k_)) {
        if (const auto place = places.find(part); place != places.end())
          // NOLINTNEXTLINE(*-unchecked-optional-access): each starts as an empty list
          additions[place->second]->emplace_back(loss, without(superset, part));
      }
    }
    return additions;
  }

  const Table& table_;
  const Partition& rows_;
  const std::vector<Subset>& parent_sets_;
  const Subset& features_;
  const SupersetSettings& settings_;
  int k_;
  SweepSettings sweep_;
  Tabulator tabulate_;
};

}  // namespace

std::optional<Link> refute_parents(const Table& table, const Partition& rows, const Subset& parents,
                                   const Subset& features, const Subset& suspects,
                                   const SupersetSettings& settings) {
  const ParentTest test(table, rows, parents, features, settings);
  const auto found = test.add_suspects(suspects);
  return found ? found : test.add_all();
}

std::vector<std::optional<Link>> superset_test(const Table& table, const Partition& rows,
                                               const std::vector<Subset>& parent_sets,
                                               const Subset& features,
                                               const SupersetSettings& settings) {
  std::vector<std::optional<Link>> refutations(parent_sets.size());
  if (parent_sets.empty() || rows.groups().size() < 2) return refutations;
  const auto k = static_cast<int>(parent_sets.front().size());
  require(k >= 1 && k <= kMaxOrder, "the order must be from 1 to 16");
  const auto test = [&](size_t i) {
    return ParentTest(table, rows, parent_sets[i], features, settings);
  };

  // The best predictors refute most of the sets that lack them.
  const double bar = ErrorBudget{settings.alpha}.bar(features.size(), k, k);
  if (const auto best =
          refute(table, rows, features, {.order = k, .bar = bar, .threads = settings.threads})) {
    parallel_for(parent_sets.size(), settings.threads,
                 [&](size_t i, int) { refutations[i] = test(i).add_suspects(best->features()); });
  }

  const auto open =
      filtered(first_features(parent_sets.size()), [&](int i) { return !refutations[i]; });
  std::vector<std::optional<Entries>> additions(open.size());
  const double apart = static_cast<double>(open.size()) * choose(features.size() - k, k);
  if (2 * k <= std::min<int>(kMaxOrder, static_cast<int>(features.size())) &&
      choose(features.size(), 2 * static_cast<size_t>(k)) < apart) {
    additions =
        SharedSweep(table, rows, gathered(parent_sets, open), features, settings).additions();
  }
  parallel_for(open.size(), settings.threads, [&](size_t at, int) {
    const auto& listed = additions[at];
    if (listed && listed->empty()) return;
    refutations[open[at]] = listed ? test(open[at]).add_each(*listed) : test(open[at]).add_all();
  });
  return refutations;
}

}  // namespace fsee
