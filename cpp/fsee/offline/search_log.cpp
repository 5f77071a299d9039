#include "fsee/offline/search_log.hpp"

#include "fsee/base/indexing.hpp"

namespace fsee {

Network search_log(const Log& log, double work, int max_order, std::uint64_t seed, int threads) {
  require(log.steps() > 0, "there are no steps to search");
  Network network;
  NetworkSearch search(log, network, work, threads);
  search.max_order = max_order;
  search.clause_seed = seed;
  const Subset necessary = search.find_necessary();
  std::erase_if(network.dynamics,
                [&](const auto& item) { return !contains(necessary, item.first); });
  return network;
}

}  // namespace fsee
