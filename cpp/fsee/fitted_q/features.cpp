#include "fsee/fitted_q/features.hpp"

#include <cmath>
#include <set>
#include <utility>

#include "fsee/base/indexing.hpp"
#include "fsee/fitted_q/constants.hpp"

namespace fsee {
namespace {

using namespace fitted;

// Collects features up to a limit on their number. Callers add the most useful first.
class FeatureList {
 public:
  explicit FeatureList(std::map<int, Spline> splines, size_t room = kMostFeatures)
      : map_{std::move(splines)}, room_(room) {
    add({}, 1);
  }

  FeatureMap& map() { return map_; }

  void add(Product product, double scale) {
    std::ranges::sort(product);
    if (!known_.insert(product).second) return;
    map_.features.products.push_back(std::move(product));
    map_.features.weights.push_back(scale);
  }

  void add_lines() {
    for (const int input : map_.inputs()) {
      for (int f = 0; f < static_cast<int>(map_.splines.at(input).lines); ++f) add({{input, f}}, 1);
    }
  }

  // Adds the tensor product of each source's first `count` basis functions, if all of it fits.
  void add_all(const std::vector<std::pair<int, size_t>>& sources, double scale) {
    std::vector<Product> products{{}};
    for (const auto& [source, count] : sources) {
      std::vector<Product> longer;
      for (const Product& product : products) {
        for (int f = 0; f < static_cast<int>(count); ++f)
          longer.emplace_back(product).emplace_back(source, f);
      }
      products = std::move(longer);
    }
    std::erase_if(products, [&](const Product& product) { return known_.contains(product); });
    if (known_.size() + products.size() > room_) return;
    for (Product& product : products) add(std::move(product), scale);
  }

  void add_curve(int source) {
    if (const Spline& spline = map_.splines.at(source);
        spline.labels && !std::exchange(has_label_room_, true))
      room_ += spline.size();
    add_all({{source, with_bend(source)}}, kBendScale);
    add_all({{source, map_.splines.at(source).size()}}, kCurveScale);
  }

  // For each pair of sources, the products of the first `count(source)` functions of each.
  template <class Count>
  void add_pairs(const Subset& sources, Count count, double scale) {
    for (size_t i = 0; i < sources.size() && known_.size() < room_; ++i) {
      for (const int other : std::span(sources).first(i))
        add_all({{other, count(other)}, {sources[i], count(sources[i])}}, scale);
    }
  }

  // Adds pairwise products of linear and first-hinge functions, of `sources` and of all forecasts.
  void add_bent_pairs(Subset sources) {
    for (size_t i = 0; i < map_.forecasts.size(); ++i) sources.push_back(forecast_source(i));
    add_pairs(sources, [&](int source) { return with_bend(source); }, kBentPairScale);
  }

  // Adds a term's features, leaving out its action factors: each action has its own coefficients.
  void add_term(const Term& term, size_t widest) {
    std::vector<std::pair<int, size_t>> wide;
    std::vector<std::pair<int, size_t>> narrow;
    size_t width = 1;
    for (const auto [input, shape] : term) {
      if (!map_.splines.contains(input)) continue;
      narrow.emplace_back(input, few_functions(input));
      wide.emplace_back(input, shape == Shape::kLine ? std::max(few_functions(input), lines(input))
                                                     : map_.splines.at(input).size());
      width *= wide.back().second;
    }
    if (wide.size() == 1 && width > lines(wide[0].first)) add_curve(wide[0].first);
    add_all(width <= widest ? wide : narrow, kPairScale);
  }

  void add_curves_and_pairs(const Subset& curved) {
    for (const int input : curved) add_curve(input);
    add_pairs(map_.inputs(), [&](int input) { return few_functions(input); }, kPairScale);
  }

  // Adds the products of the splines of `inputs` with those of `others`, coarsest first.
  void add_crossed_curves(const Subset& inputs, const Subset& others) {
    for (const size_t most : {size_t{1}, size_t{2}, kMostFeatures}) {
      for (const int input : inputs) {
        for (const int other : others) {
          std::vector<std::pair<int, size_t>> sources{
              {input, map_.splines.at(input).size()},
              {other, std::min(most, map_.splines.at(other).size())}};
          std::ranges::sort(sources);
          add_all(sources, kBentPairScale);
        }
      }
    }
  }

 private:
  size_t lines(int input) const { return map_.splines.at(input).lines; }
  // The count of a spline's linear basis functions plus the next, which has one central knot.
  size_t with_bend(int source) const {
    return std::min(lines(source) + 1, map_.splines.at(source).size());
  }
  size_t few_functions(int input) const {
    const size_t size = map_.splines.at(input).size();
    return size <= kFewFunctions ? size : 1;
  }

  FeatureMap map_;
  std::set<Product> known_;
  size_t room_;
  bool has_label_room_ = false;  // whether one column's indicators have widened `room_`
};

std::map<int, Spline> splines_of(const InputValues& values, const Subset& labelled) {
  std::map<int, Spline> splines;
  for (const auto& [input, column] : values)
    splines[input] = Spline::fit(column, contains(labelled, input));
  return splines;
}

std::map<int, Spline> splines_of(const Observations& seen, const InputValues& values) {
  return splines_of(values,
                    filtered(keys_of(values), [&](int input) { return seen.has_labels(input); }));
}

// Adds `sum`, a weighted sum of products of `splines`, to `map` as a forecast with its own spline.
void add_sum(Linear sum, const std::map<int, Spline>& splines, const InputValues& values,
             FeatureMap& map) {
  const size_t points = values.begin()->second.size();
  const Design design = FeatureMap{.splines = splines, .features = sum}.design(values, points);
  const std::vector<double> totals = design.exact_products(std::vector<double>(design.width(), 1));
  map.splines[forecast_source(map.forecasts.size())] = Spline::fit(totals, false);
  map.forecasts.push_back(std::move(sum));
}

// Adds a spline of a feature's expected next value, averaged over the logged actions. The best
// action often depends on that one number, which no additive model in the inputs can represent.
void add_forecast(const Trajectories& steps, const ActionPrior& prior, const InputValues& values,
                  int feature, const Sum& terms, FeatureMap& map) {
  std::map<int, Spline> read;
  for (const int input : common(features_of(terms), map.inputs())) read[input] = map.splines[input];
  if (read.size() < 2) return;
  FeatureList list(read);
  list.add_lines();
  for (const Term& term : terms) list.add_term(term, kWidestTerm);
  const Design design = list.map().design(values, steps.points());

  const std::vector<double>& column = values.at(feature);
  const std::vector<double>& knots = map.splines[feature].knots;
  std::vector<double> weights(steps.steps());
  std::vector<double> targets(steps.steps());
  for (size_t i = 0; i < weights.size(); ++i) {
    if (steps.next[i] == Trajectories::kNone || std::isnan(column[steps.next[i]])) continue;
    if (knots[0] == knots.back()) return;
    const double next = std::clamp(column[steps.next[i]], knots[0], knots.back());
    weights[i] = 1, targets[i] = (next / 2 - knots[0] / 2) / (knots.back() / 2 - knots[0] / 2);
  }
  const Smoothed fit(ActionRidge(design, prior, steps.actions, weights), steps.actions, weights,
                     targets);
  std::vector<double> shares(steps.choices);
  for (const Code action : steps.actions) shares[action] += 1 / static_cast<double>(steps.steps());
  std::vector<double> mean(design.width());
  for (size_t i = 0; i < fit.coefficients.size(); ++i)
    mean[i % mean.size()] += shares[i / mean.size()] * fit.coefficients[i];

  Linear sum = list.map().features;
  for (size_t f = 0; f < mean.size(); ++f) sum.weights[f] *= mean[f];
  add_sum(std::move(sum), read, values, map);
}

}  // namespace

InputValues values_of(const Observations& seen, const Subset& inputs) {
  InputValues values;
  for (const int input : inputs) values[input] = seen.read(input).values;
  return values;
}

FeatureMap plain_features(const Observations& seen, const InputValues& values) {
  FeatureList list(splines_of(seen, values));
  list.add_lines();
  list.add_curves_and_pairs(list.map().inputs());
  return list.map();
}

FeatureMap smooth_features(const InputValues& values) {
  FeatureList list(splines_of(values, {}), 2 * kMostFeatures);
  const Subset inputs = list.map().inputs();
  list.add_lines();
  // Squares are shrunk like products, or a ridge would shift the peak of a squared distance.
  for (const int input : inputs) {
    if (list.map().splines.at(input).size() > 1) list.add({{input, 0}, {input, 0}}, kPairScale);
  }
  list.add_curves_and_pairs(inputs);
  list.add_bent_pairs(inputs);
  return std::move(list.map());
}

FeatureMap fine_features(const Observations& seen, const InputValues& values) {
  FeatureList list(splines_of(seen, values));
  const Subset inputs = list.map().inputs();
  list.add_lines();
  list.add_curves_and_pairs(inputs);
  list.add_bent_pairs(inputs);
  list.add_pairs(inputs, [&](int i) { return list.map().splines.at(i).size(); }, kPairScale);
  return list.map();
}

FeatureMap value_features(const Observations& seen, const Trajectories& steps,
                          const ActionPrior& prior, const InputValues& values,
                          const Structure& structure, const RuleFeatures& rule,
                          const Subset& curved, const Subset& crossed) {
  const auto is_read = [&](const auto& spline) { return values.contains(spline.first); };
  const bool reads_rule = !rule.splines.empty() && std::ranges::all_of(rule.splines, is_read);
  std::map<int, Spline> splines = reads_rule ? rule.splines : std::map<int, Spline>();
  splines.merge(splines_of(seen, values));
  FeatureList list(std::move(splines));
  FeatureMap& map = list.map();
  list.add_lines();
  if (reads_rule && rule.sums.outputs() > 1) {
    map.rule = rule.sums, map.chances = commonest_codes(steps.actions, kMostChances);
    list.add_all({{kChanceSource, map.chances.size()}}, kChanceScale);
  } else if (reads_rule) {
    add_sum(rule.sums, rule.splines, values, map);
    list.add_curve(forecast_source(0));
  }
  // Interactions get few basis functions: spline products are huge in corners, so backups diverge.
  for (const Term& term : structure.outcomes) list.add_term(term, 0);
  // Predicted next values stop at half the cap on features, to leave room for the inputs' splines.
  for (const auto& [feature, terms] : structure.forecasts) {
    if (2 * map.features.products.size() > kMostFeatures) break;
    add_forecast(steps, prior, values, feature, terms, map);
    if (!map.forecasts.empty()) list.add_curve(forecast_source(map.forecasts.size() - 1));
  }
  list.add_curves_and_pairs(structure.state);
  list.add_bent_pairs(structure.state);
  for (const int input : curved) list.add_curve(input);
  list.add_crossed_curves(without(crossed, structure.state), structure.state);
  return map;
}

}  // namespace fsee
