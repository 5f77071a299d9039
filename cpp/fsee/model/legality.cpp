#include "fsee/model/legality.hpp"

namespace fsee {

Legality::Legality(const Log& log, std::vector<Subset> scopes)
    : log_(log), counts_(log.arities(), std::move(scopes), 1) {}

void Legality::learn(size_t step) {
  const auto mask = log_.masks().at(step);
  for (size_t choice = 0; !mask.empty() && choice < counts_.tables(); ++choice) {
    const size_t cell = counts_.cell(choice, log_.table().row(step));
    counts_.visit(cell);
    counts_.sums(cell)[0] += mask[choice];
  }
}

void Legality::predict(std::span<const Code> state, Mask& mask) const {
  const Masks& masks = log_.masks();
  mask.assign(masks.choices(), 1);
  if (!restricts()) return;
  for (size_t choice = 0; choice < mask.size(); ++choice) {
    const size_t cell = counts_.cell(choice, state);
    mask[choice] = static_cast<std::uint8_t>(2 * counts_.sums(cell)[0] >= counts_.visits(cell));
  }
  for (size_t part = 0; part < masks.parts().size(); ++part) {
    const auto of_part = std::span(mask).subspan(masks.choice(part, 0), masks.parts()[part]);
    if (std::ranges::max(of_part) == 0) std::ranges::fill(of_part, 1);
  }
}

}  // namespace fsee
