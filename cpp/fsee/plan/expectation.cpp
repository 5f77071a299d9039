#include "fsee/plan/expectation.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <map>
#include <numeric>

#include "fsee/base/parallel.hpp"

namespace fsee {
namespace {

// Summing out a feature of many values can take seconds, so it checks for interrupts on the way.
constexpr size_t kWorkBetweenChecks = 1 << 22;

// Sums out one next-state feature. `Arity` and `Run` unroll the loops; 0 means known at run time.
template <size_t Arity, size_t Run>
void contract(const Projection& to_row, const Projection& to_input, const double* __restrict table,
              const double* __restrict in, double* __restrict out, size_t any_arity,
              size_t any_run) {
  const size_t arity = Arity != 0 ? Arity : any_arity;
  const size_t run = Run != 0 ? Run : any_run;
  const size_t every = std::bit_ceil(kWorkBetweenChecks / (arity * run)) - 1;
  to_row.for_each(to_input, [=](size_t cell, size_t row, size_t input) {
    if (Arity == 0 && (cell & every) == every) checkpoint();
    const double* chances = table + row * arity;
    const double* from = in + input * arity * run;
    double* to = out + cell * run;
    if (Arity != 0 || Run != 0) {
      for (size_t r = 0; r < run; ++r) {
        double sum = chances[0] * from[r];
        for (size_t v = 1; v < arity; ++v) sum += chances[v] * from[v * run + r];
        to[r] = sum;
      }
      return;
    }
    std::fill_n(to, run, 0.0);
    for (size_t v = 0; v < arity; ++v) {
      if (chances[v] == 0) continue;
      for (size_t r = 0; r < run; ++r) to[r] += chances[v] * from[v * run + r];
    }
  });
}

auto* contraction(size_t arity, size_t run) {
  if (arity != 2) return run == 1 ? contract<0, 1> : contract<0, 0>;
  if (run == 1) return contract<2, 1>;
  if (run == 2) return contract<2, 2>;
  return run == 4 ? contract<2, 4> : contract<2, 0>;
}

// As `contract`, on a table without its zeros.
void contract_sparse(const Projection& to_row, const Projection& to_input, const SparseTable& table,
                     const double* __restrict in, double* __restrict out, size_t arity,
                     size_t run) {
  const size_t width = table.width;
  const std::uint32_t* const values = table.values.data();
  const double* const chances = table.chances.data();
  const size_t every = std::bit_ceil(kWorkBetweenChecks / (width * run)) - 1;
  to_row.for_each(to_input, [=](size_t cell, size_t row, size_t input) {
    if ((cell & every) == every) checkpoint();
    const double* from = in + input * arity * run;
    const size_t first = row * width;
    if (run == 1) {
      double sum = 0;
      for (size_t i = first; i < first + width; ++i) sum += chances[i] * from[values[i]];
      out[cell] = sum;
      return;
    }
    double* to = out + cell * run;
    std::fill_n(to, run, 0.0);
    for (size_t i = first; i < first + width && chances[i] != 0; ++i) {
      for (size_t r = 0; r < run; ++r) to[r] += chances[i] * from[values[i] * run + r];
    }
  });
}

// A table with a row for each state times a vector. A run of rows reads `in` in
// order, and so by SIMD. `Width` unrolls the loop over a row; 0 means known at run time.
template <size_t Width>
void multiply_sparse(const SparseTable& table, const double* __restrict in,
                     double* __restrict out) {
  const size_t width = Width != 0 ? Width : table.width;
  for (size_t first = 0; const size_t end : table.run_ends) {
    const std::uint32_t* const values = &table.values[first * width];
    const double* const chances = &table.chances[first * width];
    const auto product = [&](size_t moved) {
      double sum = chances[0] * in[values[0] + moved];
      for (size_t i = 1; i < width; ++i) sum += chances[i] * in[values[i] + moved];
      return sum;
    };
    out[first] = product(0);
    for (size_t moved = 1; moved < end - first; ++moved) out[first + moved] = product(moved);
    first = end;
  }
}

auto* sparse_product(size_t width) {
  constexpr std::array kByWidth{multiply_sparse<0>, multiply_sparse<1>, multiply_sparse<2>,
                                multiply_sparse<3>, multiply_sparse<4>, multiply_sparse<5>};
  return kByWidth[width < kByWidth.size() ? width : 0];
}

}  // namespace

Expectation::Expectation(const FactoredMdp& model, const Subset& features)
    : model_(model), features_(features), steps_(1) {
  steps_[0].actions = first_features(model.actions());
  steps_[0].run = cell_count(features, model.arities());
  std::vector<int> level{0};
  for (Subset left = features; !left.empty();) {
    // Greedy elimination order: next comes the feature whose steps write the fewest numbers.
    std::vector<Step> best;
    double least = INFINITY;
    for (const int feature : left) {
      auto steps = branch(level, feature);
      double written = 0;
      for (const Step& step : steps) written += size(step);
      if (written >= least && !best.empty()) continue;
      least = written;
      best = std::move(steps);
    }
    order_.push_back(best[0].feature);
    std::erase(left, order_.back());
    operations_ += least * model.arities()[order_.back()];
    level.clear();
    for (Step& step : best) {
      level.push_back(static_cast<int>(steps_.size()));
      steps_[step.parent].children.push_back(level.back());
      steps_.push_back(std::move(step));
    }
  }
  operations_ += steps_[0].run * model.actions();
  buffer_sizes_.push_back(steps_[0].run);
  std::vector<int> free;
  assign_buffers(0, free);
}

std::vector<Expectation::Step> Expectation::branch(const std::vector<int>& level,
                                                   int feature) const {
  std::vector<Step> steps;
  for (const int parent : level) {
    std::map<int, std::vector<int>> by_factor;
    for (const int a : steps_[parent].actions) by_factor[model_.dynamics(feature, a)].push_back(a);
    for (auto& [factor, actions] : by_factor) {
      Step& step = steps.emplace_back();
      step.actions = std::move(actions);
      step.current = steps_[parent].current;
      for (const int f : model_.factor(factor).scope) {
        if (std::count(step.current.begin(), step.current.end(), f) == 0) step.current.push_back(f);
      }
      step.run = steps_[parent].run / model_.arities()[feature];
      step.feature = feature;
      step.factor = factor;
      step.parent = parent;
    }
  }
  return steps;
}

double Expectation::size(const Step& step) const {
  return cell_count(step.current, model_.arities()) * step.run;
}

// Assigns reusable buffers to the elimination steps. One is free once its last child has read it.
void Expectation::assign_buffers(int step, std::vector<int>& free) {
  const auto& children = steps_[step].children;
  if (children.empty()) free.push_back(steps_[step].buffer);
  for (const int child : children) {
    if (free.empty()) {
      free.push_back(static_cast<int>(buffer_sizes_.size()));
      buffer_sizes_.push_back(0);
    }
    const int buffer = steps_[child].buffer = free.back();
    free.pop_back();
    buffer_sizes_[buffer] = std::max(buffer_sizes_[buffer], size(steps_[child]));
    if (child == children.back()) free.push_back(steps_[step].buffer);
    assign_buffers(child, free);
  }
}

double Expectation::bytes() const {
  return std::accumulate(buffer_sizes_.begin(), buffer_sizes_.end(), steps_[0].run) *
         sizeof(double);
}

// Whether all the tables are so sparse that one joint table for each group of actions has fewer
// entries than the elimination reads, and takes no more room than a few of its buffers.
bool Expectation::is_better_flat() const {
  constexpr double kLittleRoom = 1 << 20;
  std::vector<double> widths(steps_.size(), 1);
  double entries = 0;
  double reads = 0;
  for (size_t i = 1; i < steps_.size(); ++i) {
    const auto& sparse = sparse_.at(steps_[i].factor);
    if (!sparse) return false;
    widths[i] = widths[steps_[i].parent] * static_cast<double>(sparse->width);
    reads += size(steps_[i]) * static_cast<double>(sparse->width);
    if (steps_[i].children.empty()) entries += steps_[0].run * widths[i];
  }
  return entries > 0 && entries <= reads &&
         entries <= std::max(kLittleRoom, sum_of(buffer_sizes_) / 2) && steps_[0].run < UINT32_MAX;
}

// The chances of the next states, for each state, under the actions of a last step.
std::shared_ptr<const SparseTable> Expectation::flattened(const Step& last) const {
  const int action = last.actions.front();
  if (features_.size() == 1 && last.current == features_) return sparse_.at(last.factor);
  const size_t states = expected_.size();
  SparseTable joint{1, std::vector<std::uint32_t>(states), std::vector<double>(states, 1)};
  for (const int feature : features_) {
    const int factor = model_.dynamics(feature, action);
    const SparseTable& own = *sparse_.at(factor);
    const auto arity = static_cast<std::uint32_t>(model_.arities()[feature]);
    SparseTable wider{joint.width * own.width};
    Projection(features_, model_.factor(factor).scope, model_.arities())
        .for_each([&](size_t state, size_t row) {
          for (size_t i = state * joint.width; i < (state + 1) * joint.width; ++i) {
            for (size_t j = row * own.width; j < (row + 1) * own.width; ++j) {
              wider.values.push_back(joint.values[i] * arity + own.values[j]);
              wider.chances.push_back(joint.chances[i] * own.chances[j]);
            }
          }
        });
    joint = std::move(wider);
  }
  joint.find_runs();
  return std::make_shared<SparseTable>(std::move(joint));
}

void Expectation::prepare() {
  const auto& arities = model_.arities();
  expected_.resize(static_cast<size_t>(steps_[0].run));
  for (const Step& step : std::span(steps_).subspan(1)) {
    if (!sparse_.contains(step.factor))
      sparse_[step.factor] = model_.sparse(step.factor, arities[step.feature]);
  }
  if (is_better_flat()) {
    buffers_.emplace_back(expected_.size());
    for (Step& step : steps_) step.flat = step.children.empty() ? flattened(step) : nullptr;
    return;
  }
  for (const double size : buffer_sizes_) buffers_.emplace_back(static_cast<size_t>(size));
  steps_[0].to_input = Projection(features_, order_, arities);
  for (Step& step : steps_) {
    if (step.children.empty()) step.from_state = Projection(features_, step.current, arities);
    if (&step == steps_.data()) continue;
    step.to_row = Projection(step.current, model_.factor(step.factor).scope, arities);
    step.to_input = Projection(step.current, steps_[step.parent].current, arities);
  }
}

void Expectation::apply(std::span<const double> values, double shift, const Use& use) {
  if (buffers_.empty()) prepare();
  double* first = buffers_[0].data();
  const bool is_flat = steps_.back().flat != nullptr;
  if (is_flat || order_ == features_) {
    std::ranges::transform(values, first, [shift](double value) { return value + shift; });
  } else {
    steps_[0].to_input.for_each(
        [&](size_t state, size_t at) { first[at] = values[state] + shift; });
  }
  if (!is_flat) return descend(steps_[0], use);
  checkpoint();
  for (const Step& step : steps_) {
    if (!step.flat) continue;
    sparse_product(step.flat->width)(*step.flat, first, expected_.data());
    use(step.actions, expected_);
  }
}

void Expectation::descend(const Step& step, const Use& use) {
  checkpoint();
  if (step.children.empty()) {
    const double* last = buffers_[step.buffer].data();
    const bool is_by_state = step.current == features_;
    if (!is_by_state)
      step.from_state.for_each([&](size_t state, size_t at) { expected_[state] = last[at]; });
    use(step.actions, {is_by_state ? last : expected_.data(), expected_.size()});
  }
  for (const int child : step.children) {
    const Step& next = steps_[child];
    const size_t arity = model_.arities()[next.feature];
    const auto run = static_cast<size_t>(next.run);
    const double* in = buffers_[step.buffer].data();
    double* out = buffers_[next.buffer].data();
    if (const auto& sparse = sparse_.at(next.factor)) {
      contract_sparse(next.to_row, next.to_input, *sparse, in, out, arity, run);
    } else {
      const double* table = model_.factor(next.factor).values.data();
      contraction(arity, run)(next.to_row, next.to_input, table, in, out, arity, run);
    }
    descend(next, use);
  }
}

}  // namespace fsee
