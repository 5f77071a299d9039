// Lists the likely next states of one step in a factored MDP.
#pragma once

#include "fsee/model/factored_mdp.hpp"

namespace fsee {

struct Successors {
  double reward = 0, termination = 0;
  std::vector<double> chances;  // each next state's chance, given that the episode goes on
  std::vector<Code> values;     // the next states, one after another, over the listed features

  std::span<const Code> state(size_t i) const {
    const size_t width = values.size() / chances.size();
    return std::span(values).subspan(i * width, width);
  }
};

// Writes to `into` the joint next values of `features` that have a chance of at least `least`, and
// reuses its storage. `state` has a value for every feature of the MDP.
void list_successors(const FactoredMdp& mdp, const Subset& features, std::span<const Code> state,
                     int action, double least, Successors& into);

}  // namespace fsee
