// What a logging policy would do, and what it tried, at each of some points.
#pragma once

#include "fsee/fitted_q/menu.hpp"
#include "fsee/logger/logger.hpp"

namespace fsee {

// The usual action or amount (`kUsualInput`) and its logit's lead (`kLeadInput`) at each point.
InputValues rule_outputs(const Logger& logger, const Design& design);
// The class that an action has in the logger's tree, given the usual action or amount.
Code class_of(const Logger& logger, double usual, Code action);

// Keeps a reference to the logger. A list of `allowed` actions that is empty allows all.
class Situation {
 public:
  Situation(const Logger& logger, const InputValues& values, size_t points);
  Situation(const Logger& logger, std::vector<double> usual, std::vector<Row> leaves)
      : logger_(logger), usual_(std::move(usual)), leaves_(std::move(leaves)) {}

  double usual(size_t point) const { return usual_[point]; }
  // The share of logged steps in each class, in the leaf of the tree that holds `point`.
  std::span<const double> shares(size_t point) const { return logger_.shares_at(leaves_[point]); }
  Code choice_of(size_t point, Code action) const;
  // As `choice_of`, but an offset is rounded at random to one of the two nearest ranges' means, so
  // that it is unbiased. `luck` is uniform from 0 to 1.
  Code dithered_choice(size_t point, Code action, double luck) const;
  double chance_of_label(size_t point, Code action) const;
  // Whether the log tried `action` in such states. `lenient` ignores fences that may be chance.
  bool was_tried(size_t point, Code action, bool lenient = false) const;
  Code likeliest(size_t point, std::span<const Code> allowed = {}) const;
  // The likeliest allowed action at every point.
  std::vector<Code> imitate(std::span<const Code> allowed) const;
  // The allowed actions that were tried. At a point with none, the labels with the weakest evidence
  // of being untried, or the allowed amount nearest to the likeliest. Where one fence bars every
  // action, the likeliest.
  Menu menu(std::span<const Code> allowed = {}) const;

 private:
  std::array<Code, 2> amounts_near(size_t point, size_t range) const;
  bool is_fenced(size_t point, Code action, bool lenient) const;
  void require_actions(std::span<const Code> allowed) const;
  Code likeliest_amount(size_t point) const;
  void offer_labels(size_t point, std::span<const Code> labels, std::span<Code> offers) const;
  void offer_amounts(size_t point, std::span<const Code> allowed, std::span<Code> offers) const;

  const Logger& logger_;
  std::vector<double> usual_;
  std::vector<Row> leaves_;
  std::vector<std::vector<const Fence*>> beyond_;  // the fences each point is beyond, or empty
};

}  // namespace fsee
