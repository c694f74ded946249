// Shares fixed chunks of work among threads.
//
// Which thread takes a chunk depends on timing, so no result may: cut the work
// by its size alone, give each chunk its own output (a partial sum, a seed for
// its generator), and combine the outputs in order afterwards.
#ifndef HGIBBS_CHAIN_THREADS_H
#define HGIBBS_CHAIN_THREADS_H

#include <algorithm>
#include <functional>
#include <memory>

#include "core.h"

namespace hgibbs {

using Job = std::function<void(Index)>;

// While a crew lives, the thread that made it shares its chunks among `threads`
// threads, itself included. The others start when they are first needed.
class Crew {
 public:
  explicit Crew(Index threads);
  ~Crew();
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;

  class Pool;

 private:
  std::unique_ptr<Pool> pool_;
  Pool* outer_;
};

// Calls job(0), ..., job(count - 1) on this thread's crew; without a crew, or
// inside another chunk, in order on this thread. If jobs throw, the
// lowest-numbered one's exception is thrown here.
void share_jobs(Index count, const Job& job);

// The same on a crew of its own.
void run_jobs(Index count, int threads, const Job& job);

// The same for kernels: it allocates nothing. A chain's crew is its spare
// cores. A chunk should be worth ten microseconds or more.
template <class Work>
void for_each_chunk(Index count, const Work& work) {
  if (count == 0) return;
  if (count == 1) return work(Index{0});
  share_jobs(count, std::cref(work));
}

constexpr Index chunk_count(Index size, Index chunk_size) {
  return (size + chunk_size - 1) / chunk_size;
}

// Calls work(first, end) for each `chunk_size` of 0, ..., size - 1.
template <class Work>
void for_each_range(Index size, Index chunk_size, const Work& work) {
  for_each_chunk(chunk_count(size, chunk_size), [&](Index chunk) {
    work(chunk * chunk_size, std::min(size, (chunk + 1) * chunk_size));
  });
}

}  // namespace hgibbs

#endif
