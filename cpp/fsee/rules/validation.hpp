// What rows that a model never saw say of its scores: their calibration, and their worth.
#pragma once

#include "fsee/rules/scorecard.hpp"
#include "fsee/tsetlin/examples.hpp"

namespace fsee {

// Of held-out rows with like predictions. Past two classes, these are of each row's likeliest
// class.
struct CalibrationBin {
  double predicted, observed, rows;
};

struct Validation {
  Calibration calibration;
  // These are of the calibrated scores. A row's loss is its log loss or squared error, times its
  // share of the weight; the baseline is the best constant prediction.
  std::vector<double> losses;
  double loss = 0, baseline_loss = 0;
  bool beats_baseline = false;
  double score = 0;  // the AUC, its mean over classes, or R squared
  double accuracy = 0, baseline_accuracy = 0;
  std::vector<CalibrationBin> bins;
};

// `scores` has a row for each example, with the log-odds of each class or the one prediction.
Validation validate(std::span<const double> scores, const Examples& examples);

// The same model and verdict, for classes that weigh `priors` times as much as their rows say.
Validation with_priors(const Validation& plain, std::span<const double> scores,
                       const Examples& examples, std::span<const double> priors);

// Of models from the simplest on, the first that does about as well as the best. Nothing if even
// the best does not beat the baseline.
std::optional<size_t> simplest_good_enough(std::span<const Validation> models);

// Whether the whole machine leads a short list of its rules by enough to be given in its place.
bool worth_its_length(const Validation& whole, const Validation& picked);

}  // namespace fsee
