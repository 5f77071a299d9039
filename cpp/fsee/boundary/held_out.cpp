#include "fsee/boundary/held_out.hpp"

#include "fsee/base/indexing.hpp"
#include "fsee/boundary/constants.hpp"
#include "fsee/data/folds.hpp"
#include "fsee/data/ranks.hpp"
#include "fsee/terms/regression.hpp"
#include "fsee/terms/sample.hpp"

namespace fsee {
namespace {

using namespace boundary;

// Scores a model on held-out rows: by mean AUC, or by explained variance, which the function
// `pooled` turns into R squared.
class Scorer {
 public:
  // `chain` is the order of the classes in the sequential logits, and must be that of selection.
  Scorer(const Sample& sample, Scale scale, Subset chain, std::vector<Row> train)
      : labels_(sample.target.outcome.codes), chain_(std::move(chain)) {
    if (scale == Scale::kClasses) {
      response_ = Response::of_classes(sample.target.outcome, chain_, std::move(train));
    } else {
      numbers_ = numbers_on(sample.target, scale);
      deviation_ = Response::of_numbers(numbers_, rows_up_to(numbers_.size())).deviation;
      response_ = Response::of_numbers(numbers_, std::move(train));
    }
  }

  const Response& response() const { return response_; }

  double operator()(const Regression& model, std::span<const Row> rows) const {
    const Matrix fitted = model.predict(rows);
    return response_.logistic ? mean_area(chances_of(fitted), rows) : explained(fitted[0], rows);
  }

  // The score of perfect predictions.
  double ceiling(std::span<const Row> rows) const {
    if (response_.logistic) return 1;
    const auto square = [&](Row r) {
      return std::pow((numbers_[r] - response_.mean) / deviation_, 2);
    };
    return sum_of(rows, square) / static_cast<double>(rows.size());
  }

 private:
  // Predictions are clamped to the training range, since a line can go anywhere on an outlier.
  double explained(std::span<const double> fitted, std::span<const Row> rows) const {
    const auto [low, high] =
        std::ranges::minmax(response_.equations[0].rows, {}, [&](Row r) { return numbers_[r]; });
    double error = 0;
    for (size_t i = 0; i < rows.size(); ++i) {
      const double prediction = std::clamp(response_.mean + response_.deviation * fitted[i],
                                           numbers_[low], numbers_[high]);
      error += std::pow((numbers_[rows[i]] - prediction) / deviation_, 2);
    }
    return ceiling(rows) - error / static_cast<double>(rows.size());
  }

  double mean_area(const Matrix& chances, std::span<const Row> rows) const {
    const auto labels = gathered(labels_, rows);
    return mean_area_under_curve(chain_.size(), [&](size_t place) {
      return area_under_curve(chances[place], labels, static_cast<Code>(chain_[place]));
    });
  }

  std::span<const Code> labels_;
  Subset chain_;
  std::vector<double> numbers_;
  double deviation_ = 0;  // the target's standard deviation; scales errors against overflow
  Response response_;
};

struct Fold {
  double score = NAN, ceiling = 0;
  std::map<int, double> losses;  // the score lost without each requested column that the fold kept
};

// The Markov boundary found on `rows`, and the order of the classes in its sequential logits.
std::pair<Boundary, Subset> select_on(const Sample& sample, std::span<const Row> rows,
                                      const Subset& candidates, const BoundarySettings& settings) {
  const Sample part(sample.table, sample.target, rows);
  Variables variables =
      variables_of(part.table, candidates, part.target.equations(), settings.threads);
  return {find_boundary(part.table, variables, part.target, candidates, settings),
          chain_order(part.table, part.target.outcome)};
}

HeldOut pooled(std::span<const Fold> folds, const Subset& asked) {
  HeldOut result{.losses = std::vector<double>(asked.size()),
                 .times_kept = std::vector<int>(asked.size())};
  double ceilings = 0;
  for (const Fold& fold : folds) {
    if (!std::isfinite(fold.score)) continue;
    result.scores.push_back(fold.score);
    ceilings += fold.ceiling;
    for (const auto& [feature, loss] : fold.losses) {
      const auto place = std::ranges::find(asked, feature) - asked.begin();
      result.losses[place] += loss, ++result.times_kept[place];
    }
  }
  // R squared divides by the folds' mean variance, since one fold's variance is too noisy.
  for (double& score : result.scores) score *= static_cast<double>(result.scores.size()) / ceilings;
  for (double& loss : result.losses) loss /= ceilings > 0 ? ceilings : 1;
  return result;
}

}  // namespace

HeldOut cross_validate(const Table& table, const Target& target, const Subset& candidates,
                       const BoundarySettings& settings, Scale scale, const Subset& asked) {
  require_target(target, table.rows());
  require(scale == Scale::kClasses || !target.values.empty(), "the target is not a number");
  // An AUC does not depend on the classes' shares, so a subsample takes the classes equally.
  const Subsample subsample{kMostHeldOutRows, kFewestSampledGroups, scale == Scale::kClasses};
  FoldDesign design{.folds = kFolds, .strata = target.outcome, .subsample = subsample};
  if (target.relation != nullptr)
    design.groups = target.relation->blocks, design.in_order = target.relation->in_order;
  const auto dealt = deal_folds(rows_up_to(table.rows()), design, Random(settings.seed));
  const std::vector<Row> rows = sorted(concatenated(dealt));
  const Sample sample(table, target, rows);

  const bool share = rows.size() * table.features() <= kMostSharedEntries;
  BoundarySettings each = settings;
  each.threads = share ? 1 : settings.threads;
  std::array<Fold, kFolds> folds;
  parallel_for(kFolds, share ? settings.threads : 1, [&](size_t number, int) {
    std::vector<Row> train;
    std::vector<Row> test;
    for (Row r = 0; r < rows.size(); ++r)
      (std::ranges::binary_search(dealt[number], rows[r]) ? test : train).push_back(r);
    if (train.empty() || test.empty()) return;
    const auto [found, chain] = select_on(sample, train, candidates, each);
    // Columns are encoded on the whole sample, to cover the test rows. No target value is read.
    const Variables variables = variables_of(sample.table, found.features(), target.equations(), 1);
    Sum sum;
    for (Term term : found.sum) {
      for (ShapedFeature& factor : term)
        factor.shape = variables[factor.feature].resolve(factor.shape);
      sum = with(sum, term);
    }
    const Scorer score(sample, scale, chain, train);
    const Regression model = Regression(variables, score.response()).refitted(sum);
    Fold& fold = folds[number];
    fold.score = score(model, test), fold.ceiling = score.ceiling(test);
    for (const int feature : asked) {
      if (found.links.contains(feature))
        fold.losses[feature] = fold.score - score(model.refitted(without(sum, feature)), test);
    }
  });

  HeldOut result = pooled(folds, asked);
  result.rows = rows.size();
  return result;
}

}  // namespace fsee
