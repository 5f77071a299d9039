// An unlogged cause of both actions and rewards that lasts for an episode, such as a patient's
// frailty: a test for one, and its removal from the rewards as a fixed effect.
#pragma once

#include <optional>

#include "fsee/data/observations.hpp"

namespace fsee {

struct LastingCause {
  // The share of the actions' residual variance that lies within episodes. Removing the fixed
  // effects leaves only this share of the evidence, so margins are divided by it.
  double within_share = 1;
  // Whether the cause may also affect next states or terminations, where it cannot be removed.
  bool sways_dynamics = false;
};

// Finds an episode-level confounder if both action and reward residuals in episodes' first halves
// predict action residuals in the second. A logging policy that reacts to rewards does that too, so
// if it is seen to, early rewards must also predict late ones. `state` includes the selected lags,
// and `read` holds the logging policy's inputs.
std::optional<LastingCause> find_lasting_cause(const Observations& seen, const Subset& state,
                                               const Subset& read, const Subset& clocks);

// Takes each episode's fixed effect off its rewards. The effects are those of a regression within
// episodes on the action and `inputs`.
void remove_episode_effects(Observations& seen, const Subset& inputs);

}  // namespace fsee
