#include "fsee/network/noisy_or_fit.hpp"

#include <cmath>

#include "fsee/base/parallel.hpp"
#include "fsee/network/constants.hpp"

namespace fsee {
namespace {

struct Suspect {
  NoisyOr::Cause cause;
  double exposure;          // the steps at which the cause held
  std::vector<Row> events;  // the numbers of the events among those steps
  double blame = 0;         // the expected number of times that it fired
};

// Each flag at the value with which the event is likelier. `events` are the steps with the event.
std::vector<Suspect> suspects_of(const Log& log, std::span<const Row> steps,
                                 std::span<const Row> events, const Subset& flags) {
  std::vector<Suspect> suspects;
  for (const int flag : flags) {
    const auto column = log.table().column(flag);
    const auto ones = sum_of<size_t>(steps, [&](Row step) { return column[step]; });
    const auto at_events = sum_of<size_t>(events, [&](Row step) { return column[step]; });
    if (at_events * steps.size() == ones * events.size()) continue;
    const Code value = at_events * steps.size() > ones * events.size() ? 1 : 0;
    suspects.push_back({{flag, value, 0},
                        static_cast<double>(value == 1 ? ones : steps.size() - ones),
                        filtered(numbers_below<Row>(events.size()),
                                 [&](Row event) { return column[events[event]] == value; })});
  }
  return suspects;
}

std::vector<double> rates_at(size_t events, double leak, const std::vector<Suspect>& suspects) {
  std::vector<double> rates(events, leak);
  for (const Suspect& suspect : suspects) {
    for (const Row event : suspect.events) rates[event] += suspect.cause.rate;
  }
  return rates;
}

}  // namespace

// Each cause fires a Poisson number of times, and the event shows that at least one did. So a rate
// is updated to its cause's expected firings over its exposure.
NoisyOrFit fit_noisy_or(const Log& log, int feature, std::span<const Row> steps,
                        const Subset& flags, size_t most) {
  checkpoint();
  const auto next = log.next(feature).codes;
  const auto ones = sum_of<size_t>(steps, [&](Row step) { return next[step]; });
  NoisyOr model{.event = static_cast<Code>(2 * ones <= steps.size())};
  const auto events = filtered(std::vector(steps.begin(), steps.end()),
                               [&](Row step) { return next[step] == model.event; });
  const auto all = static_cast<double>(steps.size());
  const double mean = static_cast<double>(events.size()) / all;
  std::vector<Suspect> suspects = suspects_of(log, steps, events, flags);
  model.leak = mean / 2;
  for (Suspect& suspect : suspects)
    suspect.cause.rate = mean / static_cast<double>(suspects.size());
  constexpr double kLeastLeak = 1e-9;  // so that the leak can take on an event whose causes go
  for (int round = 0, settled = 0; settled <= network::kSettlingRounds; ++round, ++settled) {
    std::vector<double> firings = rates_at(events.size(), model.leak, suspects);
    for (double& rate : firings) rate = -1 / std::expm1(-rate);  // per unit of rate
    model.leak = std::max(model.leak * sum_of(firings) / all, kLeastLeak);
    for (Suspect& suspect : suspects) {
      suspect.blame =
          suspect.cause.rate * sum_of(suspect.events, [&](Row event) { return firings[event]; });
      suspect.cause.rate = suspect.blame / (suspect.exposure + 1);
    }
    if (round < network::kSettlingRounds) continue;
    // Drops the causes that account for under half an event, and half of any excess over `most`.
    std::ranges::stable_sort(suspects, std::greater(), &Suspect::blame);
    const size_t before = suspects.size();
    std::erase_if(suspects, [](const Suspect& suspect) { return suspect.blame < 0.5; });
    if (suspects.size() > most) suspects.resize((suspects.size() + most) / 2);
    if (suspects.size() < before) settled = 0;
  }
  double loss = model.leak * all;
  for (const Suspect& suspect : suspects) loss += suspect.cause.rate * suspect.exposure;
  for (const double rate : rates_at(events.size(), model.leak, suspects))
    loss -= rate + std::log(-std::expm1(-rate));
  model.causes = mapped(suspects, &Suspect::cause);
  return {std::move(model), loss};
}

}  // namespace fsee
