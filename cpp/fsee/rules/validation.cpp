#include "fsee/rules/validation.hpp"

#include <cmath>
#include <map>

#include "fsee/base/parallel.hpp"
#include "fsee/data/ranks.hpp"
#include "fsee/math/lbfgs.hpp"
#include "fsee/rules/constants.hpp"
#include "fsee/rules/tweedie.hpp"

namespace fsee {
namespace {

using namespace rules;

constexpr int kCalibrationSteps = 100;
constexpr size_t kCalibrationMemory = 10;
constexpr double kUnseenClassRows = 0.5;

struct HeldRows {
  std::span<const double> scores;
  const Examples& examples;
  std::vector<double> weights;  // scaled so that a sum of weights acts as a row count
  double total;
};

double error_of_sum(std::span<const double> terms) {
  const double mean = mean_of(terms);
  return std::sqrt(sum_of(terms, [&](double term) { return std::pow(term - mean, 2); }));
}

// Sums `values`, which are by row, in each block of related rows.
std::vector<double> by_block(std::vector<double> values, std::span<const Row> blocks) {
  if (blocks.empty()) return values;
  std::map<Row, double> sums;
  for (size_t r = 0; r < values.size(); ++r) sums[blocks[r]] += values[r];
  return mapped(sums, [](const auto& entry) { return entry.second; });
}

// The number of independent rows that would tell the sum of `gains`, which are by row, as well.
double independent_rows(const HeldRows& held, std::vector<double> gains) {
  if (held.examples.blocks.empty()) return held.total;
  const double mean = sum_of(gains) / held.total;
  for (size_t r = 0; r < gains.size(); ++r) gains[r] -= mean * held.weights[r];
  const double ratio = error_of_sum(by_block(gains, held.examples.blocks)) / error_of_sum(gains);
  return ratio > 1 ? held.total / ratio / ratio : held.total;
}

std::vector<CalibrationBin> calibration_bins(std::span<const double> predicted,
                                             std::span<const double> observed,
                                             const HeldRows& held) {
  const Ranking ranking(predicted);
  std::vector<CalibrationBin> bins(kCalibrationBins);
  double before = 0;
  for (size_t run = 0; run < ranking.runs(); ++run) {
    const auto place = static_cast<size_t>(before / held.total * kCalibrationBins);
    CalibrationBin& bin = bins[std::min(place, kCalibrationBins - 1)];
    for (const Row r : ranking.run(run)) {
      const double weight = held.weights[r];
      bin.predicted += weight * predicted[r], bin.observed += weight * observed[r];
      bin.rows += weight, before += weight;
    }
  }
  std::erase_if(bins, [](const CalibrationBin& bin) { return bin.rows == 0; });
  for (CalibrationBin& bin : bins) bin.predicted /= bin.rows, bin.observed /= bin.rows;
  return bins;
}

// Calibrates a real target by a least-squares line, with a prior that shrinks the slope to 1.
Calibration calibrate_values(const HeldRows& held) {
  const auto values = held.examples.values;
  const double mean_score = weighted_mean(held.scores, held.weights);
  const double mean = weighted_mean(values, held.weights);
  double xx = 0;
  double xy = 0;
  double yy = 0;
  for (size_t r = 0; r < values.size(); ++r) {
    const double x = held.scores[r] - mean_score;
    const double y = values[r] - mean;
    xx += held.weights[r] * x * x, xy += held.weights[r] * x * y, yy += held.weights[r] * y * y;
  }
  constexpr double kLeastSlope = 0.01;
  const double prior = std::max(yy - 2 * xy + xx, 0.0) / held.total / std::pow(kShiftDeviation, 2);
  const double slope = xx + prior > 0 ? std::max((xy + prior) / (xx + prior), kLeastSlope) : 1;
  return {slope, {mean - slope * mean_score}};
}

// Calibrates the log of a real target by the shift that gives the predictions the right total.
Calibration calibrate_logs(const HeldRows& held) {
  const double highest = std::ranges::max(held.scores);
  const auto predicted =
      mapped(held.scores, [&](double score) { return std::exp(score - highest); });
  const double mean = weighted_mean(held.examples.values, held.weights);
  return {1, {mean > 0 ? std::log(mean / weighted_mean(predicted, held.weights)) - highest : 0}};
}

Validation validate_values(const HeldRows& held) {
  const auto values = held.examples.values;
  const double power = held.examples.power;
  const double mean = weighted_mean(values, held.weights);
  const bool is_log = power > 0;
  Validation result{.calibration = is_log ? calibrate_logs(held) : calibrate_values(held)};
  const auto loss = [&](double value, double guess) {
    return is_log ? tweedie_deviance(value, std::max(guess, 1e-100), power)
                  : std::pow(value - guess, 2);
  };
  std::vector<double> predicted(values.size());
  std::vector<double> gains;
  for (size_t r = 0; r < values.size(); ++r) {
    const double share = held.weights[r] / held.total;
    const double score = result.calibration.slope * held.scores[r] + result.calibration.shifts[0];
    predicted[r] = is_log ? std::exp(score) : score;
    result.loss += result.losses.emplace_back(share * loss(values[r], predicted[r]));
    result.squared_error +=
        result.squares.emplace_back(share * std::pow(values[r] - predicted[r], 2));
    result.baseline_squared_error += share * std::pow(values[r] - mean, 2);
    const double of_baseline = share * loss(values[r], mean);
    result.baseline_loss += of_baseline, gains.push_back(of_baseline - result.losses.back());
  }
  const double dispersion = result.baseline_squared_error / (is_log ? std::pow(mean, power) : 1);
  result.losses = by_block(std::move(result.losses), held.examples.blocks);
  result.squares = by_block(std::move(result.squares), held.examples.blocks);
  if (result.baseline_squared_error > 0) {
    result.score = 1 - result.squared_error / result.baseline_squared_error;
    result.beats_baseline = (result.baseline_loss - result.loss) / dispersion >
                            -std::expm1(-kBeatsBaseline / independent_rows(held, std::move(gains)));
  }
  result.bins = calibration_bins(predicted, values, held);
  return result;
}

// Writes one row's calibrated class probabilities to `chances`, and returns its log loss.
double chances_in(std::span<const double> scores, const Calibration& calibration, Code label,
                  std::span<double> chances) {
  for (size_t k = 0; k < chances.size(); ++k)
    chances[k] = calibration.slope * scores[k] + calibration.shifts[k];
  const double highest = std::ranges::max(chances);
  const double of_label = chances[label] - highest;
  double sum = 0;
  for (double& chance : chances) sum += chance = std::exp(chance - highest);
  for (double& chance : chances) chance /= sum;
  return std::log(sum) - of_label;
}

std::vector<double> class_counts(const HeldRows& held) {
  std::vector<double> counts(held.examples.outcome.classes);
  for (size_t r = 0; r < held.weights.size(); ++r)
    counts[held.examples.outcome.codes[r]] += held.weights[r];
  return counts;
}

// Fits softmax(slope * score + shift + b * log class share), with a shift for each class. The one
// coefficient b lets uninformative scores fall back on the base rates, however many classes exist.
Calibration calibrate_classes(const HeldRows& held) {
  const std::vector<double> counts = class_counts(held);
  const size_t classes = counts.size();
  std::vector<double> log_shares(classes);
  for (size_t k = 0; k < classes; ++k)
    log_shares[k] =
        std::log((counts[k] + kUnseenClassRows) * static_cast<double>(classes) / held.total);
  const auto calibration_at = [&](std::span<const double> at) {
    Calibration calibration{std::exp(at[classes]), {}};
    for (size_t k = 0; k < classes; ++k)
      calibration.shifts.push_back(at[k] + at[classes + 1] * log_shares[k]);
    return calibration;
  };
  std::vector<double> chances(classes);
  const SmoothFunction objective = [&](std::span<const double> at, std::span<double> gradient) {
    checkpoint();
    Calibration calibration = calibration_at(at);
    // A class with no held-out row is left out of the softmax; its only row may be a training row.
    for (size_t k = 0; k < classes; ++k) calibration.shifts[k] -= counts[k] > 0 ? 0 : INFINITY;
    std::ranges::fill(gradient, 0);
    double loss = 0;
    for (size_t r = 0; r < held.weights.size(); ++r) {
      const auto scores = held.scores.subspan(r * classes, classes);
      const Code label = held.examples.outcome.codes[r];
      loss += held.weights[r] * chances_in(scores, calibration, label, chances);
      chances[label] -= 1;
      for (size_t k = 0; k < classes; ++k) gradient[k] += held.weights[r] * chances[k];
      gradient[classes] += held.weights[r] * calibration.slope * dot(chances, scores);
    }
    gradient[classes + 1] = dot(gradient.first(classes), log_shares);
    for (size_t i = 0; i < at.size(); ++i) {
      const double variance = std::pow(i < classes ? kShiftDeviation : kSlopeDeviation, 2);
      loss += at[i] * at[i] / variance / 2;
      gradient[i] = (gradient[i] + at[i] / variance) / held.total;
    }
    return loss / held.total;
  };
  return calibration_at(
      minimise(objective, std::vector<double>(classes + 2), kCalibrationSteps, kCalibrationMemory));
}

Validation validate_classes(const HeldRows& held, Calibration calibration) {
  const auto labels = held.examples.outcome.codes;
  const size_t classes = held.examples.outcome.classes;
  const std::vector<double> counts = class_counts(held);
  Validation result{.calibration = std::move(calibration),
                    .baseline_accuracy = std::ranges::max(counts) / held.total};
  Matrix by_class(classes, labels.size());
  std::vector<double> chances(classes);
  std::vector<double> predicted;
  std::vector<double> observed;
  std::vector<double> gains;
  for (size_t r = 0; r < labels.size(); ++r) {
    const double share = held.weights[r] / held.total;
    const auto scores = held.scores.subspan(r * classes, classes);
    result.losses.push_back(share * chances_in(scores, result.calibration, labels[r], chances));
    result.loss += result.losses.back();
    const double of_baseline = -share * std::log(counts[labels[r]] / held.total);
    result.baseline_loss += of_baseline, gains.push_back(of_baseline - result.losses.back());
    const size_t likeliest = std::ranges::max_element(chances) - chances.begin();
    result.accuracy += likeliest == labels[r] ? share : 0;
    const size_t shown = classes == 2 ? 1 : likeliest;
    predicted.push_back(chances[shown]);
    observed.push_back(labels[r] == shown ? 1 : 0);
    for (size_t k = 0; k < classes; ++k) by_class[k][r] = chances[k];
  }
  result.losses = by_block(std::move(result.losses), held.examples.blocks);
  result.beats_baseline =
      2 * independent_rows(held, std::move(gains)) * (result.baseline_loss - result.loss) >
      kBeatsBaseline;
  result.bins = calibration_bins(predicted, observed, held);
  result.score = mean_area_under_curve(classes, [&](size_t k) {
    checkpoint();
    return area_under_curve(by_class[k], labels, static_cast<Code>(k), held.weights);
  });
  return result;
}

HeldRows held_rows(std::span<const double> scores, const Examples& examples) {
  examples.require_rows(examples.rows());
  const size_t width = examples.values.empty() ? examples.outcome.classes : 1;
  require(scores.size() == examples.rows() * width, "each row needs a score for each class");
  HeldRows held{scores, examples, sample_rows(examples, kMaxRows, 0).weights, 0};
  require(held.weights.size() == examples.rows(), "held-out rows need some weight");
  held.total = sum_of(held.weights);
  return held;
}

// The loss against which a difference is judged. Log loss falls for ever as classes that are told
// apart already get more points, so it counts as at least a share of the base rate's.
double loss_left(const Validation& model) {
  const bool is_real = !model.squares.empty();
  return std::max(model.loss, (is_real ? kNearlyExact : kNearlyCertain) * model.baseline_loss);
}

// The standard error of the difference between two models' losses on the same rows.
double error_of_gap(std::span<const double> a, std::span<const double> b) {
  require(a.size() == b.size(), "the models were scored on other rows");
  std::vector<double> differences(a.size());
  std::ranges::transform(a, b, differences.begin(), std::minus());
  return error_of_sum(differences);
}

// How far `worse` may be behind by chance. A few rows with large errors can make a gap's standard
// error as large as the gap, so a model that is far behind is never put down to chance.
double by_chance(std::span<const double> worse, std::span<const double> better, double errors = 1) {
  return std::min(errors * error_of_gap(worse, better), kFarBehind * sum_of(better));
}

}  // namespace

Validation validate(std::span<const double> scores, const Examples& examples) {
  const HeldRows held = held_rows(scores, examples);
  return examples.values.empty() ? validate_classes(held, calibrate_classes(held))
                                 : validate_values(held);
}

Validation with_priors(const Validation& plain, std::span<const double> scores,
                       const Examples& examples, std::span<const double> priors) {
  if (!examples.values.empty()) return plain;
  HeldRows held = held_rows(scores, examples);
  Calibration calibration = plain.calibration;
  require(
      std::ssize(priors) == examples.outcome.classes && priors.size() == calibration.shifts.size(),
      "each class needs one prior");
  for (size_t k = 0; k < priors.size(); ++k) calibration.shifts[k] += std::log(priors[k]);
  for (size_t r = 0; r < examples.rows(); ++r) held.weights[r] *= priors[examples.outcome.codes[r]];
  const double scale = held.total / sum_of(held.weights);
  for (double& weight : held.weights) weight *= scale;
  Validation weighted = validate_classes(held, std::move(calibration));
  weighted.beats_baseline = plain.beats_baseline;
  return weighted;
}

double score_on(const Validation& found, std::span<const double> scores, const Examples& examples) {
  const HeldRows held = held_rows(scores, examples);
  if (!examples.values.empty()) return validate_values(held).score;
  require(std::ssize(found.calibration.shifts) == examples.outcome.classes, "the classes differ");
  return validate_classes(held, found.calibration).score;
}

std::optional<size_t> simplest_good_enough(std::span<const Validation> models) {
  require(!models.empty(), "there is no model to choose");
  const Validation& best = *std::ranges::min_element(models, {}, &Validation::loss);
  if (!best.beats_baseline) return std::nullopt;
  const auto is_good_enough = [&](const Validation& model) {
    const double behind = model.loss - best.loss;
    const double left = loss_left(best);
    const double allowed = kAboutAsWell * std::min(best.baseline_loss - best.loss, left);
    return model.beats_baseline &&
           behind <= std::max(allowed, by_chance(model.losses, best.losses));
  };
  return std::ranges::find_if(models, is_good_enough) - models.begin();
}

bool worth_its_lines(const Validation& lines, const Validation& steps) {
  return steps.loss - lines.loss > std::max(kLeastLineGain * loss_left(steps),
                                            by_chance(steps.losses, lines.losses, kLineErrors));
}

bool worth_refitting(const Validation& own, const Validation& refitted) {
  return own.loss - refitted.loss >
         std::max(kWorthRefitting, error_of_gap(own.losses, refitted.losses));
}

bool fits_clearly_better(const Validation& rival, const Validation& usual) {
  return usual.squared_error - rival.squared_error >
         std::max(kAboutAsWell * usual.squared_error, by_chance(usual.squares, rival.squares));
}

}  // namespace fsee
