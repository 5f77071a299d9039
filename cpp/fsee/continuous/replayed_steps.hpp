// What each action would have led to at logged steps.
//
// A step's next state, reward and ending are the logged ones, shifted by the modelled difference
// between an action and the one taken. So the noise, and the dynamics that no action sways, come
// from the log and need no model.
#pragma once

#include "fsee/continuous/novelty.hpp"
#include "fsee/continuous/structure.hpp"
#include "fsee/fitted_q/feature_map.hpp"

namespace fsee {

// A sample of a log's steps, with the values of some features. Each vector is by sampled step.
struct StepSample {
  // About `most` steps spread evenly over the log, and the one that paid most, as a goal is rare.
  StepSample(const AgentLog& log, const Subset& features, size_t most);

  std::vector<Row> steps;
  std::vector<Code> actions;
  std::vector<double> rewards;
  std::vector<double> going_on;  // 0 at a step that ended its episode, and else 1
  InputValues now, next;
};

// The sampled steps under one action. Each vector is by sampled step.
struct ReplayedSteps {
  Design next;  // the basis at the next states
  std::vector<double> rewards;
  std::vector<double> going_on;  // the chance that the episode goes on
  std::vector<double> bonuses;   // the steps' novelty
  std::vector<bool> allowed;
};

// Replays `sample` under each action. `design` is `basis` at the sample's states. Without
// `novelty`, the bonuses are 0.
std::vector<ReplayedSteps> replay_steps(const AgentLog& log, const RealStructure& structure,
                                        const StepSample& sample, const FeatureMap& basis,
                                        const Design& design,
                                        const std::optional<StateNovelty>& novelty);

}  // namespace fsee
