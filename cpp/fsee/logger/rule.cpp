#include "fsee/logger/rule.hpp"

#include <algorithm>
#include <cmath>

#include "fsee/base/parallel.hpp"
#include "fsee/logger/constants.hpp"
#include "fsee/math/lbfgs.hpp"
#include "fsee/terms/panel.hpp"
#include "fsee/terms/response.hpp"

namespace fsee {
namespace {

// Fits softmax weights to the actions of a sample of steps.
class Choices {
 public:
  Choices(const FeatureMap& map, const InputValues& values, const Trajectories& steps,
          std::span<const Row> rows)
      : design_(map.design(gathered(values, rows), rows.size())), choices_(steps.choices) {
    for (const Row row : rows) taken_.push_back(steps.actions[row]);
  }

  std::vector<double> fit(std::vector<double> start, double random_share) const {
    start.resize(choices_ * design_.width());
    const auto objective = [&](std::span<const double> at, std::span<double> gradient) {
      return loss(at, random_share, gradient);
    };
    return minimise(objective, std::move(start), logger::kRuleIterations, logger::kRuleMemory);
  }

 private:
  static InputValues gathered(const InputValues& values, std::span<const Row> rows) {
    InputValues some;
    for (const auto& [input, column] : values) {
      std::vector<double>& sample = some[input];
      for (const Row row : rows) sample.push_back(column[row]);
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
    double total = logger::kRuleRidge / 2 * dot(weights, weights);
    for (size_t block = 0; block < design_.blocks(); ++block) {
      checkpoint();
      const size_t rows = design_.rows_in(block);
      const Basis features = design_.strips(block);
      combine_each(features, weights.data(), rows, chances);
      softmax(chances, rows);
      Strip by_rule;  // the posterior chance that the action was not a random one
      for (size_t i = 0; i < rows; ++i) {
        float& of_taken = chances[taken_[block * kStripRows + i]].value[i];
        const double ruled = (1 - random_share) * of_taken;
        const double chance = ruled + random_share / static_cast<double>(choices_);
        total -= std::log(chance);
        by_rule.value[i] = static_cast<float>(ruled / chance);
        of_taken -= 1;
      }
      for (Strip& error : chances) kernels().multiply(error, by_rule, rows, error);
      add_products(errors, features, rows, sums);
    }
    const auto rows = static_cast<double>(taken_.size());
    for (size_t i = 0; i < gradient.size(); ++i)
      gradient[i] =
          (sums[i / sums.columns()][i % sums.columns()] + logger::kRuleRidge * weights[i]) / rows;
    return total / rows;
  }

  Design design_;
  size_t choices_;
  std::vector<Code> taken_;
};

}  // namespace

Likeliest likeliest_under(const Design& design, std::span<const double> weights) {
  Likeliest found{std::vector<double>(design.points()),
                  std::vector<double>(design.points(), INFINITY)};
  std::vector<Strip> logits(weights.size() / design.width());
  for (size_t block = 0, first = 0; block < design.blocks(); ++block, first += kStripRows) {
    checkpoint();
    combine_each(design.strips(block), weights.data(), design.rows_in(block), logits);
    Strip best = logits[0];
    for (size_t action = 1; action < logits.size(); ++action) {
      for (size_t i = 0; i < design.rows_in(block); ++i) {
        const double gap = logits[action].value[i] - best.value[i];
        found.leads[first + i] = gap > 0 ? gap : std::min(found.leads[first + i], -gap);
        if (gap <= 0) continue;
        found.actions[first + i] = static_cast<double>(action);
        best.value[i] = logits[action].value[i];
      }
    }
  }
  return found;
}

std::vector<double> fit_softmax(const FeatureMap& map, const InputValues& values,
                                const Trajectories& steps) {
  // With no inputs, the action frequencies serve as logits, so that the commonest ranks first.
  if (values.empty()) {
    std::vector<double> shares(steps.choices);
    for (const Code action : steps.actions)
      shares[action] += 1 / static_cast<double>(steps.steps());
    return shares;
  }
  const Choices some(map, values, steps, rows_up_to(steps.steps(), logger::kRuleSteps));
  // The mixture with random actions has local optima, so its fit starts from the plain softmax's.
  return some.fit(some.fit({}, 0), logger::kRandomShare);
}

}  // namespace fsee
