// A parallel loop, and Ctrl-C checks. Threads live for one call, so a forked child inherits none.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <optional>

#include "fsee/base/types.hpp"

namespace fsee {

// Sets the interrupt check: `poll` throws if the user has pressed Ctrl-C. It is only called on the
// host program's threads, never on the workers of `parallel_for`.
void set_interrupt_poll(void (*poll)());

// Long loops call this every few milliseconds. It throws if the work should stop.
void checkpoint();

// Lets another thread follow a long search, and end it with what has been found so far.
struct Watch {
  std::atomic<int> order{0};
  std::atomic<double> work{0}, share_done{0};
  std::atomic<bool> stop{false};
  // The time from `start` after which the search stops by itself.
  std::optional<std::chrono::duration<double>> time_budget;
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
};

inline bool stopped(const Watch* watch) {
  if (watch == nullptr) return false;
  return watch->stop || (watch->time_budget &&
                         std::chrono::steady_clock::now() - watch->start >= *watch->time_budget);
}

inline void start_order(Watch* watch, int order, double work) {
  if (watch != nullptr) watch->share_done = 0, watch->work = work, watch->order = order;
}

// How many workers `parallel_for` uses.
int worker_count(size_t tasks, int threads);

// Runs work(task, worker) for every task, lowest first, and rethrows the first failure.
void parallel_for(size_t tasks, int threads, const std::function<void(size_t, int)>& work);

}  // namespace fsee
