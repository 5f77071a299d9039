#include <doctest/doctest.h>

#include <algorithm>

#include "fsee/base/parallel.hpp"

using namespace fsee;

TEST_CASE("every task runs once, on a worker that was announced") {
  for (const int threads : {1, 2, 9}) {
    for (const size_t tasks : {0, 1, 5, 1000}) {
      std::vector<int> runs(tasks);
      std::vector<std::vector<size_t>> taken(worker_count(tasks, threads));
      parallel_for(tasks, threads, [&](size_t task, int worker) {
        ++runs[task];
        taken.at(worker).push_back(task);
      });
      CHECK(runs == std::vector(tasks, 1));
      for (const auto& own : taken) CHECK(std::is_sorted(own.begin(), own.end()));
    }
  }
}

TEST_CASE("a failure stops the other workers and reaches the caller") {
  const auto work = [](size_t task, int) {
    if (task == 2) throw std::range_error("task 2");
    while (true) checkpoint();
  };
  CHECK_THROWS_WITH_AS(parallel_for(100, 3, work), "task 2", std::range_error);
}

TEST_CASE("the host can interrupt endless work") {
  const auto endless = [](size_t, int) {
    while (true) checkpoint();
  };
  set_interrupt_poll([] { throw std::range_error("interrupted"); });
  for (const int threads : {1, 3}) {
    CHECK_THROWS_AS(parallel_for(10, threads, endless), std::range_error);
  }
  set_interrupt_poll(nullptr);
}
