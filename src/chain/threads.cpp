#include "chain/threads.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <future>

namespace hgibbs {

void run_jobs(Index count, int threads, const std::function<void(Index)>& job) {
  std::vector<std::exception_ptr> failures(count);
  std::atomic<Index> next{0};
  const auto work = [&] {
    for (Index i = next++; i < count; i = next++) {
      try {
        job(i);
      } catch (...) {
        failures[i] = std::current_exception();
        next = count;
      }
    }
  };
  std::vector<std::future<void>> helpers;
  for (Index t = 1; t < std::min<Index>(threads, count); ++t) {
    helpers.push_back(std::async(std::launch::async, work));
  }
  work();
  for (const auto& helper : helpers) helper.wait();
  for (const auto& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace hgibbs
