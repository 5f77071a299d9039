#include "ring.hpp"

using namespace fsee;

TEST_CASE("the exact planner keeps to the masks that it predicts") {
  // Action 1 pays and stays, but is forbidden in state 1, where action 0 pays a little and stays.
  Log log({2}, 2);
  for (int t = 0; t < 90; ++t) {
    const auto state = Code(t % 3 == 2);
    const int action = static_cast<int>(t % 3 == 0);
    append_step(log, {state}, action, action == 1 ? 1 : 0.1, {Code(1 - action)});
    log.masks().set(t, Mask{1, std::uint8_t(1 - state)});
  }
  Network network;
  REQUIRE(NetworkSearch(log, network, 0, 1).find_necessary() == Subset{0});
  CHECK(network.mask_parents() == Subset{0});
  LearnedMdp model = learn_mdp(log, network, {0});
  const ValueFunction planned = exact_planner(model, kGamma, 1, 0)->plan(nullptr, {}, {500, 0});
  CHECK(planned.values[0] == doctest::Approx(10).epsilon(0.01));
  CHECK(planned.values[1] == doctest::Approx(1).epsilon(0.01));
}
