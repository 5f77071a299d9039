#include "fsee/search/graph.hpp"

#include <map>

#include "fsee/model/ancestors.hpp"

namespace fsee {
namespace {

std::vector<Link> strongest(const std::vector<Link>& links) {
  std::map<int, const Link*> by_feature;
  for (const Link& link : links) {
    const Link*& best = by_feature[link.feature];
    if (best == nullptr || link.log_p <= best->log_p) best = &link;
  }
  std::vector<Link> kept;
  kept.reserve(by_feature.size());
  for (const auto& [feature, link] : by_feature) kept.push_back(*link);
  return kept;
}

std::vector<Link> all_links(const Conditional& conditional) {
  std::vector<Link> links;
  for (const ActionGroup& group : conditional.groups) {
    links.insert(links.end(), group.parents.begin(), group.parents.end());
  }
  links.insert(links.end(), conditional.untabled.begin(), conditional.untabled.end());
  return links;
}

}  // namespace

Graph ancestors_graph(const std::vector<Link>& reward, const std::vector<Link>& termination,
                      const std::function<std::vector<Link>(int feature)>& links_of,
                      const std::vector<int>& also) {
  Graph graph{strongest(reward), strongest(termination)};
  std::vector<int> roots = features_of(graph.reward);
  for (const Link& link : graph.termination) roots.push_back(link.feature);
  roots.insert(roots.end(), also.begin(), also.end());
  ancestors_nearest_first(roots, [&](int feature) {
    return features_of(graph.dynamics.emplace_back(feature, strongest(links_of(feature))).second);
  });
  return graph;
}

Graph graph_of(const Network& network, const std::vector<int>& also) {
  const auto links_of = [&](int feature) {
    require(network.dynamics.contains(feature), "a feature that matters has no dynamics");
    return all_links(network.dynamics.at(feature));
  };
  return ancestors_graph(network.reward_parents(), all_links(network.termination), links_of, also);
}

Graph unlinked_graph(const std::vector<int>& features) {
  return ancestors_graph({}, {}, [](int) { return std::vector<Link>{}; }, features);
}

}  // namespace fsee
