#include "fsee/math/lbfgs.hpp"

#include <cmath>
#include <deque>

#include "fsee/math/cholesky.hpp"

namespace fsee {
namespace {

using Vector = std::vector<double>;

constexpr double kSufficientDecrease = 1e-4;  // the constant in Armijo's line-search condition
constexpr double kConvergedSlope = 1e-7;
constexpr int kMostHalvings = 20;

struct Secant {
  Vector step, change;  // one iteration's change in the parameters, and in the gradient
};

Vector plus(Vector to, double scale, const Vector& from) {
  for (size_t i = 0; i < to.size(); ++i) to[i] += scale * from[i];
  return to;
}

// The two-loop recursion: the inverse Hessian that the secants imply, times the gradient.
Vector ascent(Vector direction, const std::deque<Secant>& secants) {
  if (secants.empty()) return direction;
  Vector shares(secants.size());
  for (size_t k = secants.size(); k-- > 0;) {
    const auto& [step, change] = secants[k];
    shares[k] = dot(step, direction) / dot(step, change);
    direction = plus(std::move(direction), -shares[k], change);
  }
  const Secant& last = secants.back();
  const double scale = dot(last.step, last.change) / dot(last.change, last.change);
  for (double& value : direction) value *= scale;
  for (size_t k = 0; k < secants.size(); ++k) {
    const auto& [step, change] = secants[k];
    const double share = shares[k] - dot(change, direction) / dot(step, change);
    direction = plus(std::move(direction), share, step);
  }
  return direction;
}

}  // namespace

Vector minimise(const SmoothFunction& objective, Vector start, int iterations, size_t memory) {
  Vector at = std::move(start);
  Vector gradient(at.size());
  double value = objective(at, gradient);
  std::deque<Secant> secants;
  for (int done = 0; done < iterations; ++done) {
    const Vector direction = ascent(gradient, secants);
    const double slope = dot(direction, gradient);
    if (!(slope > kConvergedSlope)) break;
    Vector next;
    Vector next_gradient(at.size());
    for (int halvings = 0; true; ++halvings) {
      if (halvings == kMostHalvings) return at;
      const double length = std::ldexp(1, -halvings);
      next = plus(at, -length, direction);
      const double reached = objective(next, next_gradient);
      if (reached <= value - kSufficientDecrease * length * slope) {
        value = reached;
        break;
      }
    }
    Secant secant{plus(next, -1, at), plus(next_gradient, -1, gradient)};
    // A step of negative curvature makes the Hessian's estimate misleading, so it is reset.
    dot(secant.step, secant.change) > 0 ? secants.push_back(std::move(secant)) : secants.clear();
    if (secants.size() > memory) secants.pop_front();
    at = std::move(next), gradient = std::move(next_gradient);
  }
  return at;
}

}  // namespace fsee
