#include "fsee/data/observations.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace fsee {

Observations::Observations(Trajectories trajectories, int features,
                           std::vector<Observed> action_parts)
    : trajectories_(std::move(trajectories)),
      features_(features),
      action_parts_(std::move(action_parts)) {
  require(features > 0 && !action_parts_.empty(), "a log needs features and an action");
  for (int number = features_; const Observed& part : action_parts_) {
    require(std::ssize(part.values) == trajectories_.choices, "each action needs each part");
    Observed& taken =
        columns_[number++] = {std::vector<double>(trajectories_.points(), NAN), part.labels};
    for (size_t step = 0; step < trajectories_.steps(); ++step)
      taken.values[step] = part.values[trajectories_.actions[step]];
  }
}

void Observations::add(int feature, Observed column) {
  require_features({feature}, features_);
  require(column.values.size() == trajectories_.points(), "each point needs one value");
  columns_[feature] = std::move(column);
}

const Observed& Observations::column(int number) const {
  require(columns_.contains(number), "a feature was not added");
  return columns_.at(number);
}

Subset Observations::added() const {
  return filtered(keys_of(columns_), [&](int number) { return number < features_; });
}

Subset Observations::action() const {
  return without(first_features(width()), first_features(features_));
}

std::vector<double> Observations::lagged(std::vector<double> values, int lag) const {
  for (; lag > 0; --lag) {
    values = mapped(trajectories_.previous, [&](Row before) {
      return before == Trajectories::kNone ? NAN : values[before];
    });
  }
  return values;
}

Observed Observations::read(int input) const {
  const Observed& now = column(column_of(input));
  return {lagged(now.values, lag_of(input)), now.labels};
}

Observed Observations::read_next(int feature) const {
  const Observed& now = column(feature);
  Observed next{std::vector<double>(trajectories_.steps(), NAN), now.labels};
  for (size_t step = 0; step < next.values.size(); ++step) {
    if (trajectories_.next[step] != Trajectories::kNone)
      next.values[step] = now.values[trajectories_.next[step]];
  }
  return next;
}

bool Observations::is_static(int feature) const {
  const std::vector<double>& values = column(feature).values;
  for (size_t step = 0; step < trajectories_.steps(); ++step) {
    const Row next = trajectories_.next[step];
    if (next == Trajectories::kNone || values[step] == values[next]) continue;
    if (!std::isnan(values[step]) || !std::isnan(values[next])) return false;
  }
  return true;
}

Subset commonest_codes(std::span<const Code> codes, size_t most) {
  std::vector<Row> counts(std::ranges::max(codes) + 1);
  for (const Code code : codes) ++counts[code];
  const auto count = [&](int code) { return counts[code]; };
  return highest_by(filtered(first_features(counts.size()), count), count, most);
}

std::vector<double> few_values(std::span<const double> values, size_t most) {
  std::set<double> found;
  for (const double value : values) {
    if (!std::isnan(value) && found.insert(value).second && found.size() > most) return {};
  }
  return {found.begin(), found.end()};
}

}  // namespace fsee
