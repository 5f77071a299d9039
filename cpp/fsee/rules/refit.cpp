#include "fsee/rules/refit.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "fsee/base/aligned.hpp"
#include "fsee/bits/bitset.hpp"
#include "fsee/rules/constants.hpp"

namespace fsee {
namespace {

Clauses distinct(const Clauses& clauses) {
  std::set<Literals> seen;
  Clauses kept;
  for (size_t c = 0; c < clauses.ends.size(); ++c) {
    if (!seen.emplace(clauses[c].begin(), clauses[c].end()).second) continue;
    kept.literals.insert(kept.literals.end(), clauses[c].begin(), clauses[c].end());
    kept.ends.push_back(static_cast<std::uint32_t>(kept.literals.size()));
  }
  return kept;
}

// Adaptive dual averaging (Duchi, Hazan and Singer) on batches of 256 rows. A weight is its summed
// gradient in standard errors, less a threshold, so it stays zero until the rows agree on its sign.
// Each clause is centred on its share of the batch, or every weight would also act as an intercept.
class SoftmaxFit {
 public:
  SoftmaxFit(size_t clauses, size_t classes)
      : classes_(classes),
        width_(ceil_div(classes, kLanes) * kLanes),
        rate_(static_cast<float>(rules::kRefitRate / std::sqrt(static_cast<double>(clauses)))),
        weights_(clauses * width_),
        sums_(weights_.size()),
        squares_(weights_.size(), kLeastSquare),
        gradients_(weights_.size()),
        errors_(kBlockBits * width_),
        base_(width_),
        total_(width_),
        rarer_(clauses),
        signs_(clauses),
        shares_(clauses) {}

  void step(std::span<const Block> holds, std::span<const Code> labels) {
    take_rarer_sides(holds, labels.size());
    score(labels.size());
    find_errors(labels);
    update();
  }

  // The weights in whole points, less each clause's median, which no class's chance depends on.
  Scorecard scorecard(const Clauses& clauses) const {
    Scorecard card{.base = std::vector<double>(classes_), .unit = rate_ / rules::kRefitPoints};
    std::vector<std::int32_t> points(clauses.ends.size() * classes_);
    for (size_t c = 0; c < clauses.ends.size(); ++c) {
      const auto row = std::span(points).subspan(c * classes_, classes_);
      for (size_t k = 0; k < classes_; ++k)
        row[k] = static_cast<std::int32_t>(std::lround(weights_[c * width_ + k] / card.unit));
      const std::int32_t median = sorted(std::vector(row.begin(), row.end()))[(classes_ - 1) / 2];
      for (std::int32_t& each : row) each -= median;
      const auto size = [&](int k) { return std::abs(row[k]); };
      const Subset ranked = highest_by(numbers_below<int>(classes_), size);
      for (size_t i = rules::kMostClassesAClause; i < classes_; ++i) row[ranked[i]] = 0;
    }
    for (size_t k = 0; k < classes_; ++k) {
      for (size_t c = 0; c < clauses.ends.size(); ++c) {
        if (const std::int32_t weight = points[c * classes_ + k]; weight != 0)
          card.rules.add(clauses[c], static_cast<Code>(k), weight);
      }
    }
    return card;
  }

 private:
  static constexpr float kLeastSquare = 1e-2F;

  // A centred clause is minus its centred negation, so the work is on whichever holds less often.
  void take_rarer_sides(std::span<const Block> holds, size_t rows) {
    Block real;
    for (size_t row = 0; row < rows; ++row) flip_bit(&real, row);
    for (size_t c = 0; c < holds.size(); ++c) {
      Block& side = rarer_[c];
      size_t count = 0;
      for (size_t j = 0; j < kLanes; ++j)
        count += std::popcount(side.lane[j] = holds[c].lane[j] & real.lane[j]);
      const bool negated = 2 * count > rows;
      for (size_t j = 0; negated && j < kLanes; ++j) side.lane[j] ^= real.lane[j];
      signs_[c] = negated ? -1 : 1;
      shares_[c] = static_cast<float>(negated ? rows - count : count) / static_cast<float>(rows);
    }
  }

  // Leaves each row's scores in `errors_`, and uses `gradients_` for the signed weights.
  void score(size_t rows) {
    std::ranges::copy(base_, total_.begin());
    for (size_t c = 0; c < signs_.size(); ++c) {
      for (size_t k = 0, at = c * width_; k < width_; ++k, ++at) {
        gradients_[at] = signs_[c] * weights_[at];
        total_[k] -= shares_[c] * gradients_[at];
      }
    }
    for (size_t row = 0; row < rows; ++row) std::ranges::copy(total_, &errors_[row * width_]);
    kernels().spread_rows(rarer_, gradients_.data(), width_, errors_.data());
  }

  void find_errors(std::span<const Code> labels) {
    std::ranges::fill(total_, 0);
    for (size_t row = 0; row < labels.size(); ++row) {
      const std::span scores(&errors_[row * width_], classes_);
      const float highest = std::ranges::max(scores);
      float sum = 0;
      for (float& score : scores) sum += score = std::exp(std::max(score - highest, -30.F));
      for (float& score : scores) score /= sum;
      scores[labels[row]] -= 1;
      for (size_t k = 0; k < classes_; ++k) total_[k] += scores[k];
    }
    for (size_t k = 0; k < classes_; ++k) base_[k] -= total_[k] / kBlockBits;
  }

  void update() {
    kernels().gather_rows(rarer_, errors_.data(), width_, gradients_.data());
    for (size_t c = 0; c < signs_.size(); ++c) {
      for (size_t k = 0, at = c * width_; k < width_; ++k, ++at)
        gradients_[at] = signs_[c] * (gradients_[at] - shares_[c] * total_[k]);
    }
    const float threshold = rules::kRefitErrors;
    for (size_t at = 0; at < weights_.size(); ++at) {
      sums_[at] += gradients_[at];
      squares_[at] += gradients_[at] * gradients_[at];
      const float z = sums_[at] / std::sqrt(squares_[at]);
      weights_[at] = rate_ * (std::min(std::max(z, -threshold), threshold) - z);
    }
  }

  size_t classes_, width_;
  float rate_;
  Aligned<float> weights_, sums_, squares_, gradients_;  // by clause and class
  Aligned<float> errors_;                                // by row and class
  std::vector<float> base_, total_;                      // by class
  std::vector<Block> rarer_;
  std::vector<float> signs_, shares_;  // of each clause's rarer side
};

}  // namespace

std::optional<Scorecard> refit(const Clauses& clauses, const Samples& samples, Outcome outcome,
                               std::span<const double> weights, std::uint64_t seed) {
  require_outcome(outcome, samples.size());
  require_weights(weights, samples.size());
  const Clauses kept = distinct(clauses);
  const auto classes = static_cast<size_t>(outcome.classes);
  if (kept.ends.empty() || kept.ends.size() * classes > rules::kMostRefitWeights)
    return std::nullopt;
  SoftmaxFit fit(kept.ends.size(), classes);
  Random random(seed);
  std::vector<Row> rows;
  for (size_t epoch = 0, steps = 0; epoch < rules::kRefitEpochs || steps < rules::kRefitBatches;
       ++epoch) {
    const std::vector<Row> shown = rows_to_show(samples.size(), weights, random);
    rows.insert(rows.end(), shown.begin(), shown.end());
    // The rows that do not fill a batch wait for the next epoch.
    const auto batches = std::span(rows).first(rows.size() / kBlockBits * kBlockBits);
    const std::vector<Code> labels = mapped(batches, [&](Row row) { return outcome.codes[row]; });
    for_each_slice(kept, samples.take(batches), 1, [&](size_t first, size_t count, auto holds) {
      fit.step(holds, std::span(labels).subspan(first, count));
      ++steps;
    });
    rows.erase(rows.begin(), rows.begin() + std::ssize(batches));
  }
  return fit.scorecard(kept);
}

}  // namespace fsee
