#include "fsee/plan/parts.hpp"

#include "fsee/base/indexing.hpp"
#include "fsee/plan/constants.hpp"

namespace fsee {
namespace {

class PartSearch {
 public:
  PartSearch(const Masks& masks, const Mask& allowed, const PartScorer& scorer)
      : masks_(masks), allowed_(allowed), scorer_(scorer), parts_(masks.parts().size()) {}

  void list_from(size_t part) {
    if (part == parts_.size()) return keep_if_best(scorer_.score());
    for_values(part, [&](Code value) {
      set(part, value);
      list_from(part + 1);
    });
  }

  void climb(bool from_highest) {
    for (size_t part = 0; part < parts_.size(); ++part) {
      std::optional<Code> start;
      for_values(part, [&](Code value) { start = from_highest ? value : start.value_or(value); });
      set(part, start.value_or(0));
    }
    double score = scorer_.score();
    for (int pass = 0; pass < kMostAscentPasses; ++pass) {
      const double before = score;
      for (size_t part = 0; part < parts_.size(); ++part) score = improve(part, score);
      if (score == before) break;
    }
    keep_if_best(score);
  }

  std::vector<Code> result() {
    for (size_t part = 0; part < best_.size(); ++part) set(part, best_[part]);
    return best_;
  }

 private:
  template <class Visit>
  void for_values(size_t part, Visit visit) const {
    for (int value = 0; value < masks_.parts()[part]; ++value) {
      if (allowed_[masks_.choice(part, Code(value))] != 0) visit(Code(value));
    }
  }

  void set(size_t part, Code value) { scorer_.set(part, parts_[part] = value); }

  // Scores are updated incrementally, so a rise within rounding error is no gain.
  static bool beats(double score, double other) { return score > other + 1e-12 * std::abs(score); }

  double improve(size_t part, double score) {
    const Code start = parts_[part];
    Code best = start;
    for_values(part, [&](Code value) {
      if (value == start) return;
      set(part, value);
      if (const double tried = scorer_.score(); beats(tried, score)) score = tried, best = value;
    });
    set(part, best);
    return score;
  }

  void keep_if_best(double score) {
    if (best_.empty() || beats(score, best_score_)) best_ = parts_, best_score_ = score;
  }

  const Masks& masks_;
  const Mask& allowed_;
  const PartScorer& scorer_;
  std::vector<Code> parts_, best_;
  double best_score_ = 0;
};

}  // namespace

std::vector<Code> best_parts(const Masks& masks, const Mask& allowed, const PartScorer& scorer,
                             double most_listed) {
  PartSearch search(masks, allowed, scorer);
  if (cell_count(first_features(masks.parts().size()), masks.parts()) <= most_listed) {
    search.list_from(0);
  } else {
    search.climb(false);
    search.climb(true);
  }
  return search.result();
}

std::vector<Code> random_parts(const Masks& masks, const Mask& allowed, Random& random) {
  const double share = std::pow(random.uniform(), 2);
  std::vector<Code> parts;
  std::vector<Code> values;
  for (size_t part = 0; part < masks.parts().size(); ++part) {
    values.clear();
    for (int value = 0; value < masks.parts()[part]; ++value) {
      if (allowed[masks.choice(part, Code(value))] != 0) values.push_back(Code(value));
    }
    // In a many-valued part the lowest value does not mean "off", so it is seldom kept.
    const size_t others = values.size() - 1;
    const bool on = others > 0 && random.uniform() >= (1 - share) / static_cast<double>(others);
    parts.push_back(values[on ? 1 + random.below(others) : 0]);
  }
  return parts;
}

}  // namespace fsee
