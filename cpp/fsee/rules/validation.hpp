// Calibrates and scores a model on held-out rows, and chooses among models by those scores.
#pragma once

#include "fsee/rules/scorecard.hpp"
#include "fsee/tsetlin/examples.hpp"

namespace fsee {

// Means over rows of similar predictions. Past two classes, a row predicts its likeliest class.
struct CalibrationBin {
  double predicted, observed, rows;
};

struct Validation {
  Calibration calibration;
  // All figures are after calibration. A row's loss is its log loss or squared error, times its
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

// Rescores `plain` with each class's rows weighted by `priors`. `beats_baseline` is unchanged.
Validation with_priors(const Validation& plain, std::span<const double> scores,
                       const Examples& examples, std::span<const double> priors);

// The first of `models`, simplest first, that about matches the best. Nothing if even the best does
// not beat the baseline.
std::optional<size_t> simplest_good_enough(std::span<const Validation> models);

// Whether the whole machine leads a short list of its rules by enough to be given in its place.
bool worth_its_length(const Validation& whole, const Validation& picked);

}  // namespace fsee
