#include "fsee/logger/choice_tree.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"
#include "fsee/data/runs.hpp"
#include "fsee/logger/constants.hpp"
#include "fsee/terms/response.hpp"

namespace fsee {
namespace {

double or_lowest(double value) { return std::isnan(value) ? -INFINITY : value; }

// The log Bayes factor that the rows added so far have other class shares than their node. It is
// the larger of a Dirichlet-multinomial's, and that for the absence of the commonest unseen class.
class BayesFactor {
 public:
  BayesFactor(std::span<const Code> classes, std::span<const Row> rows, size_t class_count)
      : seen_(class_count), first_gain_(class_count) {
    std::vector<Row> counts(class_count);
    for (const Row row : rows) ++counts[classes[row]];
    commonest_ = first_features(class_count);
    std::erase_if(commonest_, [&](int c) { return counts[c] == 0; });
    std::ranges::stable_sort(commonest_, std::greater(), [&](int c) { return counts[c]; });
    const auto total = static_cast<double>(rows.size());
    const auto present = static_cast<double>(commonest_.size());
    const double concentration = std::max(2.0, present / 2);
    for (const int c : commonest_) {
      const double share = counts[c] / total;
      first_gain_[c] = gains_.size();
      for (Row k = 0; k < counts[c]; ++k) gains_.push_back(std::log(k / share + concentration));
      absence_.push_back(-std::log1p(-share));
    }
    absence_.push_back(0);
    for (size_t k = 0; k < rows.size(); ++k)
      costs_.push_back(std::log(static_cast<double>(k) + concentration));
    choice_of_class_ = std::log(present);
  }

  bool is_pure() const { return commonest_.size() == 1; }

  void clear() {
    for (const Code c : touched_) seen_[c] = 0;
    touched_.clear();
    rows_ = absent_ = 0, log_ratio_ = 0;
  }

  void add(Code c) {
    log_ratio_ += gains_[first_gain_[c] + seen_[c]] - costs_[rows_++];
    if (seen_[c]++ > 0) return;
    touched_.push_back(c);
    while (absent_ < commonest_.size() && seen_[commonest_[absent_]] > 0) ++absent_;
  }

  double value() const {
    return std::max(log_ratio_, static_cast<double>(rows_) * absence_[absent_] - choice_of_class_);
  }

 private:
  std::vector<Row> seen_;
  std::vector<size_t> first_gain_;
  std::vector<Code> touched_;
  Subset commonest_;
  std::vector<double> gains_, costs_;  // log numerators and denominators of the ratio
  std::vector<double> absence_;        // in the order of `commonest_`: -log(1 - class share)
  size_t rows_ = 0, absent_ = 0;       // `absent_` indexes the first unseen in `commonest_`
  double log_ratio_ = 0, choice_of_class_ = 0;
};

struct Candidate {
  double evidence = -INFINITY;
  std::vector<double> values;
};

class Grower {
 public:
  Grower(const std::vector<TreeColumn>& columns, std::span<const Code> classes)
      : columns_(columns), classes_(classes), class_count_(std::ranges::max(classes) + 1) {}

  auto reader(size_t column) const {
    return [&values = columns_[column].observed.values](Row row) { return or_lowest(values[row]); };
  }

  ChoiceTree run(size_t most_nodes) {
    Pending root;
    for (size_t column = 0; column < columns_.size(); ++column) {
      checkpoint();
      root.sorted.push_back(sorted_by(rows_up_to(classes_.size()), reader(column)));
    }
    pending_.push_back(std::move(root));
    for (; !pending_.empty() && tree_.nodes.size() < most_nodes; pending_.pop_front())
      split(pending_.front());
    return std::move(tree_);
  }

 private:
  struct Pending {
    size_t node = 0, depth = 0;
    std::vector<std::vector<Row>> sorted;  // the node's rows, sorted by each column
  };

  Candidate best_threshold(size_t column, std::span<const Row> rows, BayesFactor& factor) const {
    std::vector<double> above(rows.size());
    factor.clear();
    for (size_t i = rows.size(); i-- > 0;) factor.add(classes_[rows[i]]), above[i] = factor.value();
    factor.clear();
    double most = -INFINITY;
    TiedRun cut;
    for_each_run(rows, reader(column), [&](const TiedRun& run) {
      if (run.is_last()) return;
      for (const Row row : run.rows) factor.add(classes_[row]);
      const double below = factor.value();
      const double evidence = std::max({below, above[run.end], below + above[run.end]});
      if (evidence > most) most = evidence, cut = run;
    });
    return cut.rows.empty() ? Candidate() : Candidate{most, {cut.threshold()}};
  }

  // A split by a column's labels. Its evidence is the larger of two log Bayes factors: that one
  // label's classes differ from the node's, and that each label's do with a chance of a half.
  Candidate best_labels(size_t column, std::span<const Row> rows, BayesFactor& factor) const {
    Candidate found;
    double mixed = 0;
    double labels = 0;
    for_each_run(rows, reader(column), [&](const TiedRun& run) {
      ++labels;
      factor.clear();
      for (const Row row : run.rows) factor.add(classes_[row]);
      const double evidence = factor.value();
      if (evidence > logger::kOwnBranch) found.values.push_back(run.value);
      found.evidence = std::max(found.evidence, evidence);
      mixed += std::max(evidence, 0.0) + std::log((1 + std::exp(-std::abs(evidence))) / 2);
    });
    found.evidence = std::max(found.evidence - std::log(labels), mixed);
    return labels > 1 && !found.values.empty() ? found : Candidate();
  }

  void split(const Pending& parent) {
    if (parent.depth == logger::kDeepest || parent.sorted[0].empty()) return;
    BayesFactor factor(classes_, parent.sorted[0], class_count_);
    if (factor.is_pure()) return;
    Candidate best{0};
    size_t chosen = 0;
    for (size_t column = 0; column < columns_.size(); ++column) {
      checkpoint();
      const std::vector<Row>& rows = parent.sorted[column];
      Candidate found = columns_[column].observed.labels ? best_labels(column, rows, factor)
                                                         : best_threshold(column, rows, factor);
      found.evidence -= std::log(2 * static_cast<double>(columns_.size()) / columns_[column].alpha);
      if (found.evidence > best.evidence) best = std::move(found), chosen = column;
    }
    if (best.values.empty()) return;

    const Branch branch{columns_[chosen].input, columns_[chosen].observed.labels,
                        std::move(best.values), tree_.nodes.size()};
    tree_.nodes[parent.node] = branch;
    tree_.nodes.resize(tree_.nodes.size() + branch.children());
    const size_t first = pending_.size();
    for (size_t child = 0; child < branch.children(); ++child) {
      pending_.push_back({branch.first_child + child, parent.depth + 1,
                          std::vector<std::vector<Row>>(columns_.size())});
    }
    sides_.resize(classes_.size());
    for (const Row row : parent.sorted[0])
      sides_[row] = &pending_[first + branch.child_of(reader(chosen)(row))];
    for (size_t column = 0; column < columns_.size(); ++column) {
      for (const Row row : parent.sorted[column]) sides_[row]->sorted[column].push_back(row);
    }
  }

  const std::vector<TreeColumn>& columns_;
  std::span<const Code> classes_;
  size_t class_count_;
  ChoiceTree tree_;
  std::deque<Pending> pending_;  // a deque, so that references outlast `push_back`
  std::vector<Pending*> sides_;  // the child that each row goes to, during a split
};

}  // namespace

size_t Branch::child_of(double value) const {
  value = or_lowest(value);
  if (!labels) return value > values[0] ? 1 : 0;
  const auto place = std::ranges::lower_bound(values, value);
  return place != values.end() && *place == value ? place - values.begin() : values.size();
}

ChoiceTree ChoiceTree::grow(const std::vector<TreeColumn>& columns, std::span<const Code> classes,
                            size_t most_nodes) {
  for (const TreeColumn& column : columns)
    require(column.observed.values.size() >= classes.size(), "each row needs a value");
  if (columns.empty() || classes.empty()) return {};
  return Grower(columns, classes).run(most_nodes);
}

void ChoiceTree::validate() const {
  require(!nodes.empty(), "a tree has no root");
  for (size_t node = 0; node < nodes.size(); ++node) {
    const Branch& branch = nodes[node];
    require(
        branch.values.empty() || (branch.first_child > node && branch.first_child < nodes.size() &&
                                  branch.first_child + branch.children() <= nodes.size()),
        "a branch of a tree is malformed");
  }
}

Subset ChoiceTree::inputs() const {
  Subset all;
  for (const Branch& branch : nodes) {
    if (branch.children() > 0) all = joined(all, {branch.input});
  }
  return all;
}

std::vector<Row> ChoiceTree::leaves(const InputValues& values, size_t points) const {
  std::vector<const double*> columns(nodes.size());
  for (size_t node = 0; node < nodes.size(); ++node) {
    if (nodes[node].children() == 0) continue;
    const auto column = values.find(nodes[node].input);
    require(column != values.end() && column->second.size() >= points, "an input lacks values");
    columns[node] = column->second.data();
  }
  std::vector<Row> found(points);
  for (size_t point = 0; point < points; ++point) {
    size_t node = 0;
    while (columns[node] != nullptr)
      node = nodes[node].first_child + nodes[node].child_of(columns[node][point]);
    found[point] = static_cast<Row>(node);
  }
  return found;
}

}  // namespace fsee
