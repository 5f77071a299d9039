// Predicts an environment's action mask, so that plans use only what will be allowed.
#pragma once

#include "fsee/count/cell_counts.hpp"
#include "fsee/data/log.hpp"

namespace fsee {

// One count table for each mask entry. An entry is allowed in a cell unless most masks forbade it.
class Legality {
 public:
  // One scope per mask entry, or none if nothing was ever forbidden. The log must outlive this.
  Legality(const Log& log, std::vector<Subset> scopes);

  void learn(size_t step);

  bool restricts() const { return counts_.tables() > 0; }
  // Writes `state`'s predicted mask. An action component with no allowed value gets all allowed.
  void predict(std::span<const Code> state, Mask& mask) const;

 private:
  const Log& log_;
  CellCounts counts_;
};

}  // namespace fsee
