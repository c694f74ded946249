#include "chain/interrupt.h"

#include <atomic>
#include <exception>
#include <future>
#include <thread>
#include <utility>

namespace hgibbs {
namespace {

using Clock = std::chrono::steady_clock;

thread_local void (*own_poll)() = nullptr;
Clock::time_point next_poll;

std::atomic<int> sharers{0};
// Set once `interrupt` holds what the poll threw.
std::atomic<bool> is_interrupted{false};
std::exception_ptr interrupt;

}  // namespace

void set_poll(void (*poll)()) { own_poll = poll; }

void allow_interrupt() {
  if (is_interrupted) std::rethrow_exception(interrupt);
  if (own_poll == nullptr) return;
  const Clock::time_point now = Clock::now();
  if (now < next_poll) return;
  next_poll = now + kPollInterval;
  try {
    own_poll();
  } catch (...) {
    if (sharers > 0) {
      interrupt = std::current_exception();
      is_interrupted = true;
    }
    throw;
  }
}

SharedInterrupt::SharedInterrupt() { ++sharers; }

SharedInterrupt::~SharedInterrupt() {
  if (--sharers > 0) return;
  is_interrupted = false;
  interrupt = nullptr;
}

void run_abandonable(bool is_long, std::function<void()> work) {
  if (!is_long) return work();
  std::packaged_task<void()> task(std::move(work));
  std::future<void> end = task.get_future();
  std::thread(std::move(task)).detach();
  while (end.wait_for(kPollInterval) != std::future_status::ready) {
    allow_interrupt();
  }
  end.get();
}

}  // namespace hgibbs
