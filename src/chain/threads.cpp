#include "chain/threads.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>

#include "chain/interrupt.h"

namespace hgibbs {
namespace {

// Waking a thread takes as long as a small chunk, so it looks for more work for
// this long before it sleeps.
constexpr std::chrono::microseconds kPatience{1000};
constexpr std::chrono::minutes kLongNap{1};

thread_local Crew::Pool* current_pool = nullptr;

}  // namespace

class Crew::Pool {
 public:
  explicit Pool(Index threads) : threads_(threads) {}

  ~Pool() {
    dismissed_ = true;
    announce();
    for (std::thread& helper : helpers_) helper.join();
  }

  void run(Index count, const Job& job) {
    while (length(helpers_) + 1 < std::min(threads_, count)) {
      helpers_.emplace_back([this] { help(); });
    }
    job_ = &job;
    count_ = first_failed_ = count;
    unfinished_ = count;
    unclaimed_ = count;
    announce();
    current_pool = nullptr;
    work();
    current_pool = this;
    await_helpers();
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    allow_interrupt();
  }

 private:
  void help() {
    while (!dismissed_) {
      work();
      wait_until([this] { return unclaimed_ > 0 || dismissed_; }, kLongNap);
    }
  }

  void await_helpers() {
    while (!wait_until([this] { return unfinished_ == 0; }, kPollInterval)) {
      try {
        allow_interrupt();
      } catch (...) {
        continue;  // it is thrown again once the helpers have seen it too
      }
    }
  }

  // A thread reads the job only once it holds a chunk, and run() cannot return
  // until that is finished. So nobody waits for a helper that is late.
  void work() {
    for (Index left = unclaimed_; left > 0; left = unclaimed_) {
      if (!unclaimed_.compare_exchange_weak(left, left - 1)) continue;
      attempt(count_ - left);
      if (--unfinished_ == 0) announce();
    }
  }

  void attempt(Index chunk) {
    if (chunk > first_failed_) return;
    try {
      allow_interrupt();
      (*job_)(chunk);
    } catch (...) {
      const std::lock_guard<std::mutex> lock(mutex_);
      if (chunk > first_failed_) return;
      first_failed_ = chunk;
      failure_ = std::current_exception();
    }
  }

  // Gives false if the time runs out first.
  template <class Condition>
  bool wait_until(Condition holds, std::chrono::milliseconds most) {
    const auto deadline = std::chrono::steady_clock::now() + kPatience;
    while (!holds()) {
      std::this_thread::yield();
      if (std::chrono::steady_clock::now() < deadline) continue;
      std::unique_lock<std::mutex> lock(mutex_);
      return changed_.wait_for(lock, most, holds);
    }
    return true;
  }

  void announce() {
    const std::lock_guard<std::mutex> lock(mutex_);
    changed_.notify_all();
  }

  SharedInterrupt shared_interrupt_;
  Index threads_;
  std::vector<std::thread> helpers_;
  const Job* job_ = nullptr;
  Index count_ = 0;
  std::atomic<Index> unclaimed_{0};
  std::atomic<Index> unfinished_{0};
  std::atomic<Index> first_failed_{0};
  std::atomic<bool> dismissed_{false};
  std::exception_ptr failure_;
  std::mutex mutex_;
  std::condition_variable changed_;
};

Crew::Crew(Index threads)
    : pool_(threads > 1 ? std::make_unique<Pool>(threads) : nullptr),
      outer_(std::exchange(current_pool, pool_.get())) {}

Crew::~Crew() { current_pool = outer_; }

void share_jobs(Index count, const Job& job) {
  if (current_pool != nullptr) return current_pool->run(count, job);
  for (Index i = 0; i < count; ++i) {
    allow_interrupt();
    job(i);
  }
}

void run_jobs(Index count, int threads, const Job& job) {
  const Crew crew(threads);
  share_jobs(count, job);
}

}  // namespace hgibbs
