// Calibrates and scores a model on held-out rows, and chooses among models by those scores.
#pragma once

#include "fsee/rules/scorecard.hpp"
#include "fsee/tsetlin/examples.hpp"

namespace fsee {

// One bin of a reliability diagram, for class 1 of two, or else for each row's likeliest class.
struct CalibrationBin {
  double predicted, observed, rows;
};

struct Validation {
  Calibration calibration;
  // All figures are after calibration. A row's loss is its log loss, its squared error or, on the
  // log scale, its deviance, times its share of the weight; the baseline is the best constant
  // prediction. `losses` is by row or, if rows are related, by block.
  std::vector<double> losses;
  double loss = 0, baseline_loss = 0;
  bool beats_baseline = false;
  double score = 0;  // the AUC, its mean over classes, or R squared
  // For a real target on any scale: as `losses`, but of squared errors; and their baseline.
  std::vector<double> squares;
  double squared_error = 0, baseline_squared_error = 0;
  double accuracy = 0, baseline_accuracy = 0;
  std::vector<CalibrationBin> bins;
};

// `scores` has a row for each example, with the log-odds of each class or the one prediction.
Validation validate(std::span<const double> scores, const Examples& examples);

// Redoes the validation `plain` with classes weighted by `priors`. `beats_baseline` is unchanged.
Validation with_priors(const Validation& plain, std::span<const double> scores,
                       const Examples& examples, std::span<const double> priors);

// The `score` of the validation `found` on other rows, with its calibration of classes.
double score_on(const Validation& found, std::span<const double> scores, const Examples& examples);

// The index of the first of `models` (sorted simplest first) whose loss is near the best. Nothing
// if even the best does not beat the baseline.
std::optional<size_t> simplest_good_enough(std::span<const Validation> models);

// Whether `rival` has less squared error than `usual`, by a standard error and by more than a
// little.
bool fits_clearly_better(const Validation& rival, const Validation& usual);

// Whether a model with lines clearly beats the best one of rules alone.
bool worth_its_lines(const Validation& lines, const Validation& steps);

// Whether a machine's refitted weights beat its own by enough to replace them.
bool worth_refitting(const Validation& own, const Validation& refitted);

}  // namespace fsee
