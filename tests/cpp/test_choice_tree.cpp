#include "fsee/logger/choice_tree.hpp"

#include "designs.hpp"

using namespace fsee;

TEST_CASE("a choice tree finds a hole at its threshold, and missing values go below") {
  Random random(1);
  constexpr size_t kCases = 600;
  const Column noise = normal_columns(1, kCases, random)[0];
  Column x = random_labels(20, kCases, random);
  std::vector<Code> classes;
  for (size_t r = 0; r < kCases; ++r) {
    if (r % 30 == 0) x[r] = NAN;
    classes.push_back(random.below(x[r] > 13 ? 2 : 3));
  }
  const std::vector<TreeColumn> columns{{3, {noise}, 0.01}, {7, {x}, 0.01}};
  const ChoiceTree tree = ChoiceTree::grow(columns, classes, 100);
  CHECK_NOTHROW(tree.validate());
  REQUIRE(tree.nodes.size() == 3);
  CHECK(tree.inputs() == Subset{7});
  CHECK(tree.nodes[0].values == Column{13.5});
  CHECK(tree.leaves({{7, {13.5, 13.6, NAN, INFINITY}}}, 4) == std::vector<Row>{1, 2, 1, 2});
  CHECK_THROWS_AS(tree.leaves({{3, noise}}, 4), std::invalid_argument);
  CHECK(ChoiceTree::grow(columns, classes, 1).nodes.size() == 1);

  for (const size_t first_child : {0, 2}) {
    ChoiceTree broken = tree;
    broken.nodes[0].first_child = first_child;
    CHECK_THROWS_AS(broken.validate(), std::invalid_argument);
  }
}

TEST_CASE("labels that are unlike the rest get a branch each, and the others share one") {
  Random random(2);
  const Column labels = random_labels(20, 1000, random);
  std::vector<Code> classes = drawn_actions(3, 1000, random);
  for (size_t r = 0; r < classes.size(); ++r) {
    if (labels[r] == 4 || labels[r] == 11) classes[r] = labels[r] == 4 ? 0 : 2;
  }
  const ChoiceTree tree = ChoiceTree::grow({{0, {labels, true}, 0.01}}, classes, 100);
  CHECK(tree.nodes[0].values == Column{4, 11});
  CHECK(tree.leaves({{0, {4, 11, 5, 99, NAN}}}, 5) == std::vector<Row>{1, 2, 3, 3, 3});
}

TEST_CASE("a choice tree splits on noise no more often than its alpha") {
  Random random(3);
  int splits = 0;
  for (int trial = 0; trial < 100; ++trial) {
    const std::vector<TreeColumn> columns{{0, {random_labels(1000, 150, random)}, 0.05},
                                          {1, {random_labels(6, 150, random), true}, 0.05}};
    splits +=
        ChoiceTree::grow(columns, drawn_actions(2 + trial % 4, 150, random), 9).nodes.size() > 1;
  }
  CHECK(splits <= 5);
}
