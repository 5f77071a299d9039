// Threads and interruption. Threads live for one call, so a forked child inherits none.
#pragma once

#include <functional>

#include "fsee/base/types.hpp"

namespace fsee {

// The host's way to stop a kernel: `poll` throws if the user has interrupted. It is only ever
// called on a thread that the host itself started.
void set_interrupt_poll(void (*poll)());

// Long loops call this every few milliseconds. It throws if the work should stop.
void checkpoint();

// How many workers `parallel_for` uses.
int worker_count(size_t tasks, int threads);

// Runs work(task, worker) for every task, lowest first, and rethrows the first failure.
void parallel_for(size_t tasks, int threads, const std::function<void(size_t, int)>& work);

}  // namespace fsee
