// Limited-memory BFGS: minimises a smooth function with too many parameters for Newton's method.
#pragma once

#include <functional>
#include <span>

#include "fsee/base/types.hpp"

namespace fsee {

// An objective: returns its value at `at`, and writes its gradient there.
using SmoothFunction =
    std::function<double(std::span<const double> at, std::span<double> gradient)>;

std::vector<double> minimise(const SmoothFunction& objective, std::vector<double> start,
                             int iterations, size_t memory);

}  // namespace fsee
