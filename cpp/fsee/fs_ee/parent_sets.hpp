// Which parent sets predict each output of a log best, and which stand the superset test. The
// outputs are each feature's next value, then termination, then each reward factor.
#pragma once

#include <map>

#include "fsee/data/log.hpp"
#include "fsee/fs_ee/superset_test.hpp"
#include "fsee/search/graph.hpp"

namespace fsee {

inline int termination_output(const Log& log) { return log.features(); }
inline int outputs_of(const Log& log) { return log.features() + 1 + log.reward_factors(); }

struct Refutation {
  Subset parents;  // the refuted parent set that predicted best
  Link superset;
};

// The parent sets in question: all those of `k` features, or one that is `given` for each output.
struct Candidates {
  size_t k = 0;
  std::vector<Subset> given;
};

// Judges on the steps that the log held at construction. Each answer is worked out when first asked
// for, so an output that the reward does not lead back to costs nothing.
class ParentSets {
 public:
  // Supersets are drawn from `features`. With no `test`, every set stands. A parent is significant
  // at level `alpha`. The log must outlive this.
  ParentSets(const Log& log, Candidates candidates, Subset features,
             std::optional<SupersetSettings> test, double alpha);

  bool stands(int output, int action, const Subset& parents) const;
  // The least size at which the best set stands, even against k more features, or else k.
  size_t least_size(int output, int action) const;
  // Whether, under every action, `output` has a parent set among `features` that stands.
  bool learnable(int output, const Subset& features) const;
  // Set if none of `output`'s parent sets stands under some action.
  std::optional<Refutation> refutation(int output) const;

  // The significant features in each action's best parent set among `features`.
  const std::vector<Link>& parents(int output, const Subset& features) const;
  // The significant parents among `features`, traced back from the reward, termination and `also`.
  Graph graph(const Subset& features, const Subset& also) const;

 private:
  // What is known of one output under one action.
  struct Search {
    Partition rows;
    std::optional<size_t> least_size;
    std::map<std::pair<size_t, Subset>, std::vector<Subset>> best;  // by size and features
    std::map<Subset, std::optional<Link>> refutations;
  };

  Search& search_of(int output, int action) const;
  const std::vector<Subset>& best_sets(Search& search, size_t size, const Subset& features) const;
  const std::optional<Link>& refutation(Search& search, const Subset& parents) const;
  bool refuted_by_more(const Search& search, const Subset& parents) const;
  bool refuted_by_busiest(int output, const Search& search, const Subset& parents) const;
  Subset best_standing(int output, int action, const Subset& features) const;

  const Log& log_;
  Candidates candidates_;
  Subset features_;
  std::optional<SupersetSettings> test_;
  double alpha_;
  size_t steps_;
  mutable std::map<int, std::vector<Search>> searches_;
  mutable std::map<std::pair<int, Subset>, std::vector<Link>> parents_;
};

}  // namespace fsee
