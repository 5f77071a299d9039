#include "fsee/search/refute.hpp"

#include "fsee/base/indexing.hpp"
#include "fsee/count/sweep.hpp"

namespace fsee {

double ErrorBudget::bar(size_t candidates, int order, int lowest_order) const {
  return std::log(std::ldexp(alpha, lowest_order - order) / choose(candidates, order));
}

bool refutable(const Partition& given, double bar) {
  return best_possible_log_p(2 * nats(given.loss())) <= bar;
}

std::optional<Link> refute(const Table& table, const Partition& given, const Subset& candidates,
                           const RefuteSettings& settings) {
  if (std::ssize(candidates) < settings.order || !refutable(given, settings.bar)) return {};
  if (std::ssize(candidates) == settings.order) {
    const Significance result = significance(table, given, candidates);
    if (result.log_p > settings.bar) return {};
    return Link::of(candidates, result);
  }
  auto best = sweep(table, given, candidates,
                    {.order = settings.order,
                     .max_log_p = settings.bar,
                     .threads = settings.threads,
                     .watch = settings.watch});
  if (best.empty()) return {};
  return std::move(best.front());
}

}  // namespace fsee
