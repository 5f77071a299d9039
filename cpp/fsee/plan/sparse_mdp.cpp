#include "fsee/plan/sparse_mdp.hpp"

#include <utility>

#include "fsee/base/parallel.hpp"
#include "fsee/plan/bonus.hpp"

namespace fsee {

void SparseMdp::add_edge(Row to, double weight) {
  if (to + 1 == ends_.size()) {
    stay_ += weight;
  } else if (weight > 0) {
    edges_.push_back({to, weight});
  }
}

void SparseMdp::end_choice(double reward, double uncertainty) {
  choices_.push_back({reward, uncertainty, std::exchange(stay_, 0), edges_.size()});
}

void SparseMdp::add_to_rewards(const std::vector<double>& bonuses) {
  for (size_t choice = 0; choice < bonuses.size(); ++choice)
    choices_[choice].reward += bonuses[choice];
}

double SparseMdp::value_of_leaving(size_t choice, const std::vector<double>& values) const {
  double q = choices_[choice].reward;
  for (size_t e = choice == 0 ? 0 : choices_[choice - 1].end; e < choices_[choice].end; ++e)
    q += edges_[e].weight * values[edges_[e].to];
  return q;
}

void SparseMdp::iterate(std::vector<double>& values, std::optional<double> unknown_value,
                        size_t sweeps, double tolerance, double risk) const {
  const size_t states = values.size();
  for (size_t sweep = 0; sweep < sweeps; ++sweep) {
    checkpoint();
    double change = 0;
    for (size_t i = 0; i < states; ++i) {
      const size_t state = sweep % 2 == 0 ? states - 1 - i : i;
      double best = ends_[state] == ends_[state + 1] ? values[state] : -INFINITY;
      for (size_t c = ends_[state]; c < ends_[state + 1]; ++c) {
        if (!choices_[c].allowed) continue;
        const double u = unknown_value ? choices_[c].uncertainty : 0;
        double q = value_of_leaving(c, values);
        q += bonus_for(u, q, unknown_value.value_or(0), risk);
        // A self-loop is solved in closed form, as if the choice were repeated until it leaves.
        best = std::max(best, choices_[c].stay > 0 ? q / (1 - (1 - u) * choices_[c].stay) : q);
      }
      change = std::max(change, std::abs(best - values[state]));
      values[state] = best;
    }
    if (change <= tolerance) return;
  }
}

std::vector<double> SparseMdp::choice_values(const std::vector<double>& values) const {
  std::vector<double> q(choices_.size());
  for (size_t state = 0; state < values.size(); ++state) {
    for (size_t c = ends_[state]; c < ends_[state + 1]; ++c)
      q[c] = value_of_leaving(c, values) + choices_[c].stay * values[state];
  }
  return q;
}

}  // namespace fsee
