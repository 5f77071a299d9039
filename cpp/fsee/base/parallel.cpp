#include "fsee/base/parallel.hpp"

#include <algorithm>
#include <future>

namespace fsee {
namespace {

using Clock = std::chrono::steady_clock;
constexpr std::chrono::milliseconds kPollPeriod{50};

struct Cancelled : std::exception {};

std::atomic<void (*)()> interrupt_poll{nullptr};
thread_local const std::atomic<bool>* cancelled = nullptr;  // null except on workers
thread_local Clock::time_point next_poll;

}  // namespace

void set_interrupt_poll(void (*poll)()) { interrupt_poll = poll; }

void checkpoint() {
  if (cancelled != nullptr) {
    if (cancelled->load(std::memory_order_relaxed)) throw Cancelled();
    return;
  }
  const auto now = Clock::now();
  if (now < next_poll) return;
  next_poll = now + kPollPeriod;
  if (const auto poll = interrupt_poll.load()) poll();
}

int worker_count(size_t tasks, int threads) {
  return static_cast<int>(std::clamp<size_t>(tasks, 1, std::max(threads, 1)));
}

void parallel_for(size_t tasks, int threads, const std::function<void(size_t, int)>& work) {
  std::atomic<size_t> next{0};
  const auto drain = [&](int worker) {
    for (size_t task = next++; task < tasks; task = next++) {
      checkpoint();
      work(task, worker);
    }
  };
  const int workers = worker_count(tasks, threads);
  if (workers == 1) {
    drain(0);
    return;
  }

  std::atomic<bool> stop{false};
  const auto run = [&](int worker) {
    cancelled = &stop;
    try {
      drain(worker);
    } catch (const Cancelled&) {
      return;  // the thread that set `stop` throws the real error
    } catch (...) {
      stop = true;
      throw;
    }
  };
  std::vector<std::future<void>> running;  // destroying a future joins its thread
  running.reserve(workers);
  try {
    for (int w = 0; w < workers; ++w) running.push_back(std::async(std::launch::async, run, w));
    for (auto& worker : running) {
      while (worker.wait_for(kPollPeriod) != std::future_status::ready) checkpoint();
      worker.get();
    }
  } catch (...) {
    stop = true;
    throw;
  }
}

}  // namespace fsee
