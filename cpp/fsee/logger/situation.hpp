// What a logging policy would do, and which actions it tried, in each of some states ("points").
#pragma once

#include "fsee/fitted_q/menu.hpp"
#include "fsee/logger/logger.hpp"

namespace fsee {

// The logging policy's predicted action (`kUsualInput`) and top logit's lead (`kLeadInput`) by row.
InputValues rule_outputs(const Logger& logger, const Design& design);
// An action's class in the logging policy's tree, given the action `usual` that was predicted.
Code class_of(const Logger& logger, double usual, Code action);

// The logging policy in some states. Keeps a reference to `logger`. An empty `allowed` allows all.
class Situation {
 public:
  Situation(const Logger& logger, const InputValues& values, size_t points);
  Situation(const Logger& logger, std::vector<double> usual, std::vector<Row> leaves)
      : logger_(logger), usual_(std::move(usual)), leaves_(std::move(leaves)) {}

  // Heeds one more fence, which must outlive this. `values` are its inputs in each state.
  void add(const Fence& fence, const InputValues& values);

  double usual(size_t point) const { return usual_[point]; }
  // The class frequencies in the leaf of the logging policy's tree that holds state `point`.
  std::span<const double> shares(size_t point) const { return logger_.shares_at(leaves_[point]); }
  Code choice_of(size_t point, Code action) const;
  // As `choice_of`, but a continuous action is rounded at random to one of the two nearest bins'
  // means, so that it is unbiased. `luck` is uniform from 0 to 1.
  Code dithered_choice(size_t point, Code action, double luck) const;
  double chance_of_label(size_t point, Code action) const;
  // Whether the log tried `action` in states like `point`. `lenient` ignores insignificant bounds.
  bool was_tried(size_t point, Code action, bool lenient = false) const;
  Code likeliest(size_t point, std::span<const Code> allowed = {}) const;
  // The logging policy's likeliest allowed action in every state.
  std::vector<Code> imitate(std::span<const Code> allowed) const;
  // In each state, the allowed actions that the log tried. Failing any, the discrete ones with
  // least evidence of being untried, or the continuous one nearest the likeliest. Where one fence
  // (untried region) bars every action, only the logging policy's likeliest.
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
  std::vector<std::vector<const Fence*>> beyond_;  // by state, the barred regions that hold it
};

}  // namespace fsee
