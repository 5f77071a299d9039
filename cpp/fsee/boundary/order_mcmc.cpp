#include "fsee/boundary/order_mcmc.hpp"

#include <map>

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"
#include "fsee/base/random.hpp"

namespace fsee {
namespace {

using namespace boundary;

class OrderSampler {
 public:
  OrderSampler(const Table& table, std::uint64_t seed)
      : random_(seed),
        order_(first_features(table.features())),
        planes_(table, narrow_in_sweep_order(table, order_)) {
    families_.reserve(order_.size());
    for (const int column : order_) families_.emplace_back(table, planes_, column);
    random_.shuffle(std::span(order_));
  }

  Families& families(int column) { return families_[column]; }

  // Gibbs-samples each column's position in the node order, at the given `temperature`.
  void move_all(double temperature) {
    checkpoint();
    for (const int column : Subset(order_)) move(column, temperature);
  }

  std::vector<Nodes> draw_graph() {
    std::vector<Nodes> graph(order_.size());
    Nodes before = 0;
    for (const int column : order_) {
      graph[column] = draw_family(column, before);
      before |= node(column);
    }
    return graph;
  }

  // Scores the parent sets one edge away from each column's best set under the current node order.
  void grow_pools() {
    Nodes before = 0;
    for (const int column : order_) {
      Families& families = families_[column];
      while (families.extend(best_family(column, before)->parents)) {
      }
      const Nodes best = best_family(column, before)->parents;
      for (const int parent : members(best)) {
        families.extend(best & ~node(parent));
        families_[parent].extend(best & ~node(parent));  // what reversing the edge would need
      }
      before |= node(column);
    }
  }

 private:
  const Family* best_family(int column, Nodes allowed) const {
    const Family* family = families_[column].pool().data();
    while ((family->parents & ~allowed) != 0) ++family;
    return family;
  }

  // Calls visit(parents, weight / top weight) for parent sets in `allowed`. Returns the top score.
  template <class Visit>
  double for_allowed(int column, Nodes allowed, Visit visit) const {
    const auto& pool = families_[column].pool();
    const Family* family = best_family(column, allowed);
    const double best = family->score;
    for (; family != pool.data() + pool.size() && family->score > best - kNegligibleNats;
         ++family) {
      if ((family->parents & ~allowed) == 0) visit(family->parents, std::exp(family->score - best));
    }
    return best;
  }

  double log_mass(int column, Nodes allowed) const {
    double mass = 0;
    const double best = for_allowed(column, allowed, [&](Nodes, double w) { mass += w; });
    return best + std::log(mass);
  }

  Nodes draw_family(int column, Nodes allowed) {
    double mass = 0;
    Nodes drawn = 0;
    for_allowed(column, allowed, [&](Nodes parents, double weight) {
      mass += weight;
      if (random_.uniform() * mass < weight) drawn = parents;
    });
    return drawn;
  }

  void move(int column, double temperature) {
    std::erase(order_, column);
    std::vector<double> scores{log_mass(column, 0)};
    Nodes before = 0;
    double others = 0;  // the change in log mass of the columns that now precede `column`
    for (const int other : order_) {
      others += log_mass(other, before) - log_mass(other, before | node(column));
      before |= node(other);
      scores.push_back(others + log_mass(column, before));
    }
    for (double& score : scores) {  // the Gumbel-max trick samples a position
      score = score / temperature - std::log(-std::log(1e-300 + random_.uniform()));
    }
    order_.insert(order_.begin() + (std::ranges::max_element(scores) - scores.begin()), column);
  }

  Random random_;
  Subset order_;
  Planes planes_;
  std::vector<Families> families_;
};

}  // namespace

std::vector<Membership> average_graphs(const Table& table, const std::vector<Subset>& hints,
                                       std::uint64_t seed) {
  const int target = static_cast<int>(table.features()) - 1;
  require(target < kMostNodes, "a local network holds at most 64 columns");
  OrderSampler sampler(table, seed);
  for (const Subset& hint : hints) sampler.families(target).extend(sum_of<Nodes>(hint, node));

  std::vector<Membership> result(target);
  std::vector<std::map<std::pair<Nodes, int>, int>> shared_families(target);
  const double weight = 1.0 / (kChains * kKeptRounds);
  const double hottest = 1 + kTemperatureARow * static_cast<double>(table.rows());
  for (int chain = 0; chain < kChains; ++chain) {  // each starts hot, to escape the previous mode
    for (int round = 0; round < kWarmUpRounds + kKeptRounds; ++round) {
      sampler.grow_pools();
      sampler.move_all(std::pow(
          hottest, std::max(0.0, 1 - static_cast<double>(round + kColdRounds) / kWarmUpRounds)));
      if (round < kWarmUpRounds) continue;
      const auto graph = sampler.draw_graph();
      Nodes adjacent = graph[target];
      Nodes boundary = 0;
      for (int child = 0; child <= target; ++child) {
        const Nodes family = graph[child] | node(child);
        if ((family & node(target)) == 0) continue;
        adjacent |= node(child);
        boundary |= family;
        for (const int f : members(family & ~node(target))) ++shared_families[f][{family, child}];
      }
      for (const int f : members(adjacent & ~node(target))) result[f].adjacent += weight;
      for (const int f : members(boundary & ~node(target))) result[f].boundary += weight;
    }
  }
  for (int f = 0; f < target; ++f) {
    const auto& counts = shared_families[f];
    const auto commonest = std::ranges::max_element(counts, {}, [](auto& c) { return c.second; });
    if (commonest != counts.end()) std::tie(result[f].family, result[f].child) = commonest->first;
  }
  return result;
}

}  // namespace fsee
