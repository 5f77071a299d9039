#include "fsee/search/graph.hpp"

#include <array>
#include <map>

#include "fsee/model/ancestors.hpp"

namespace fsee {

std::vector<Link> strongest_links(const std::vector<Link>& links) {
  std::map<int, const Link*> by_feature;
  for (const Link& link : links) {
    const Link*& best = by_feature[link.feature];
    if (best == nullptr || link.log_p <= best->log_p) best = &link;
  }
  return mapped(by_feature, [](const auto& entry) { return *entry.second; });
}

Graph ancestors_graph(const std::vector<Link>& reward, const std::vector<Link>& termination,
                      const std::function<std::vector<Link>(int feature)>& links_of,
                      const std::vector<int>& also) {
  Graph graph{strongest_links(reward), strongest_links(termination)};
  const auto roots =
      concatenated(std::array{features_of(graph.reward), features_of(graph.termination), also});
  ancestors_nearest_first(roots, [&](int feature) {
    return features_of(
        graph.dynamics.emplace_back(feature, strongest_links(links_of(feature))).second);
  });
  return graph;
}

Graph cut_at(Graph graph, int first) {
  const auto is_cut = [&](const Link& link) { return link.feature >= first; };
  std::erase_if(graph.reward, is_cut);
  std::erase_if(graph.termination, is_cut);
  std::erase_if(graph.dynamics, [&](const auto& entry) { return entry.first >= first; });
  for (auto& [feature, links] : graph.dynamics) std::erase_if(links, is_cut);
  return graph;
}

Graph unlinked_graph(const std::vector<int>& features) {
  return ancestors_graph({}, {}, [](int) { return std::vector<Link>{}; }, features);
}

}  // namespace fsee
