// The dependency graph of a decision problem, followed back from the reward and termination.
#pragma once

#include <functional>

#include "fsee/count/link.hpp"

namespace fsee {

// The parents of the reward, termination, features and action masks: one link each, by feature.
struct Graph {
  std::vector<Link> reward, termination;
  std::vector<std::pair<int, std::vector<Link>>> dynamics;  // nearest to the reward first
  std::vector<Link> masks;
};

// The ancestors of the reward, of termination and of `also`. `links_of` gives a feature's parents,
// and is called once for each. Any of the lists may name a parent several times.
Graph ancestors_graph(const std::vector<Link>& reward, const std::vector<Link>& termination,
                      const std::function<std::vector<Link>(int feature)>& links_of,
                      const std::vector<int>& also);

// For each feature, the link with the lowest p.
std::vector<Link> strongest_links(const std::vector<Link>& links);

// The graph without the features whose index is `first` or higher.
Graph cut_at(Graph graph, int first);

Graph unlinked_graph(const std::vector<int>& features);

}  // namespace fsee
