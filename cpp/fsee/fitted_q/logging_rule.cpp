#include "fsee/fitted_q/logging_rule.hpp"

#include <algorithm>
#include <cmath>

#include "fsee/base/parallel.hpp"
#include "fsee/fitted_q/constants.hpp"
#include "fsee/fitted_q/features.hpp"
#include "fsee/terms/minimise.hpp"
#include "fsee/terms/panel.hpp"
#include "fsee/terms/response.hpp"

namespace fsee {
namespace {

using namespace fitted;

// The likeliest action, and the lead of its logit over the next.
struct Likeliest {
  Code action = 0;
  float lead = INFINITY;
};

std::vector<Likeliest> likeliest(const Design& design, std::span<const double> weights) {
  std::vector<Likeliest> found(design.points());
  std::vector<Strip> logits(weights.size() / design.width());
  for (size_t block = 0; block < design.blocks(); ++block) {
    checkpoint();
    combine_each(design.strips(block), weights.data(), design.rows_in(block), logits);
    Strip best = logits[0];
    for (size_t action = 1; action < logits.size(); ++action) {
      for (size_t i = 0; i < design.rows_in(block); ++i) {
        Likeliest& own = found[block * kStripRows + i];
        const float gap = logits[action].value[i] - best.value[i];
        own.lead = gap > 0 ? gap : std::min(own.lead, -gap);
        if (gap > 0)
          own.action = static_cast<Code>(action), best.value[i] = logits[action].value[i];
      }
    }
  }
  return found;
}

// Some of the steps, with the action taken in each.
class Choices {
 public:
  Choices(const FeatureMap& map, const InputValues& values, const Trajectories& steps,
          std::span<const Row> rows)
      : design_(map.design(gathered(values, rows), rows.size())), choices_(steps.choices) {
    for (const Row row : rows) taken_.push_back(steps.actions[row]);
  }

  std::vector<double> fit(std::vector<double> start, double random_share) const {
    start.resize(choices_ * design_.width());
    if (taken_.empty()) return start;
    const auto objective = [&](std::span<const double> at, std::span<double> gradient) {
      return loss(at, random_share, gradient);
    };
    return minimise(objective, std::move(start), kRuleIterations, kRuleMemory);
  }

  // Adds the rule's lead at each step, and whether the action departed from it.
  void judge(std::span<const double> weights, std::vector<std::pair<float, bool>>& out) const {
    for (size_t i = 0; const auto [action, lead] : likeliest(design_, weights))
      out.emplace_back(lead, action != taken_[i++]);
  }

 private:
  static InputValues gathered(const InputValues& values, std::span<const Row> rows) {
    InputValues some;
    for (const auto& [input, column] : values) {
      std::vector<double>& own = some[input];
      for (const Row row : rows) own.push_back(column[row]);
    }
    return some;
  }

  // Minus the mean log-likelihood, with the ridge.
  double loss(std::span<const double> weights, double random_share,
              std::span<double> gradient) const {
    Matrix sums(choices_, design_.width());
    std::vector<Strip> chances(choices_);
    Basis errors;
    for (const Strip& strip : chances) errors.push_back(&strip);
    double total = kRuleRidge / 2 * dot(weights, weights);
    for (size_t block = 0; block < design_.blocks(); ++block) {
      checkpoint();
      const size_t rows = design_.rows_in(block);
      const Basis features = design_.strips(block);
      combine_each(features, weights.data(), rows, chances);
      softmax(chances, rows);
      Strip by_rule;  // the chance that the rule, and not luck, chose the action
      for (size_t i = 0; i < rows; ++i) {
        float& own = chances[taken_[block * kStripRows + i]].value[i];
        const double ruled = (1 - random_share) * own;
        const double chance = ruled + random_share / static_cast<double>(choices_);
        total -= std::log(chance);
        by_rule.value[i] = static_cast<float>(ruled / chance);
        own -= 1;
      }
      for (Strip& own : chances) kernels().multiply(own, by_rule, rows, own);
      add_products(errors, features, rows, sums);
    }
    const auto rows = static_cast<double>(taken_.size());
    for (size_t i = 0; i < gradient.size(); ++i)
      gradient[i] = (sums[i / sums.columns()][i % sums.columns()] + kRuleRidge * weights[i]) / rows;
    return total / rows;
  }

  Design design_;
  size_t choices_;
  std::vector<Code> taken_;
};

}  // namespace

LoggingRule::LoggingRule(const Observations& seen, const Subset& parents) {
  const Trajectories& steps = seen.trajectories();
  const InputValues values = values_of(seen, parents);
  const FeatureMap map = plain_features(seen, values);
  const std::vector<Row> rows = rows_up_to(steps.steps(), kRuleSteps);
  const std::array halves{Choices(map, values, steps, std::span(rows).first(rows.size() / 2)),
                          Choices(map, values, steps, std::span(rows).subspan(rows.size() / 2))};

  // The mixture has local optima, so the plain softmax is its start.
  std::vector<double> weights;
  std::vector<std::pair<float, bool>> held_out;
  for (const size_t half : {0, 1}) {
    weights = halves[half].fit(halves[half].fit({}, 0), kRandomShare);
    halves[1 - half].judge(weights, held_out);
  }
  std::ranges::stable_sort(held_out, std::greater(), &std::pair<float, bool>::first);
  held_out.resize(ceil_div(held_out.size(), 2));
  departures =
      static_cast<double>(std::ranges::count(held_out, true, &std::pair<float, bool>::second)) /
      static_cast<double>(held_out.size());

  weights = Choices(map, values, steps, rows).fit(std::move(weights), kRandomShare);
  for (const Likeliest own : likeliest(map.design(values, steps.points()), weights))
    usual.push_back(own.action);
  logits = {map.features.products, std::move(weights)};
  for (size_t i = 0; i < logits.weights.size(); ++i)
    logits.weights[i] *= map.features.weights[i % logits.products.size()];
}

}  // namespace fsee
