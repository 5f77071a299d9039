#include "fsee/fs_ee/learn_and_select.hpp"

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"

namespace fsee {

Coverage::Coverage(const Log& log, const Subset& features, size_t size, Row m, double memory_budget)
    : log_(log) {
  require_features(features, log.features());
  if (features.empty()) return;
  size = std::min(size, features.size());
  constexpr double kPerSubset = 64;
  require_memory(choose(features.size(), size) * kPerSubset +
                     total_cells(features, size, log.arities()) * log.actions() * sizeof(Row),
                 memory_budget, "the exploration targets");
  subsets_ = subsets_of(features, size);
  for (const Subset& subset : subsets_) {
    const auto cells = static_cast<size_t>(cell_count(subset, log.arities()));
    first_target_.push_back(first_target_.back() + cells * log.actions());
  }
  wanted_.assign(first_target_.back(), m);
  catch_up();
}

bool Coverage::catch_up() {
  bool progress = false;
  for (; counted_ < log_.steps(); ++counted_) {
    checkpoint();
    for (size_t s = 0; s < subsets_.size(); ++s) {
      const size_t cell = cell_of(subsets_[s], log_.arities(), log_.table().row(counted_));
      Row& wanted = wanted_[first_target_[s] + cell * log_.actions() + log_.action(counted_)];
      if (wanted == 0) continue;
      --wanted;
      progress = true;
    }
  }
  return progress;
}

std::optional<Target> Coverage::first_open() {
  while (closed_ < wanted_.size() && wanted_[closed_] == 0) ++closed_;
  if (closed_ == wanted_.size()) return std::nullopt;
  const auto after = std::upper_bound(first_target_.begin(), first_target_.end(), closed_);
  const size_t place = closed_ - *(after - 1);
  Target target{subsets_[after - 1 - first_target_.begin()],
                {},
                static_cast<int>(place % log_.actions()),
                closed_};
  std::vector<Code> state(log_.features());
  write_cell(place / log_.actions(), target.features, log_.arities(), state);
  for (const int feature : target.features) target.values.push_back(state[feature]);
  return target;
}

void Coverage::give_up(const Target& target) { wanted_.at(target.number) = 0; }

void Coverage::shrink_to(const Subset& features) {
  for (size_t s = 0; s < subsets_.size(); ++s) {
    if (within(subsets_[s], features)) continue;
    std::fill(wanted_.data() + first_target_[s], wanted_.data() + first_target_[s + 1], 0);
  }
}

}  // namespace fsee
