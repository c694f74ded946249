#include "chain/memory.h"

#include <algorithm>
#include <memory>

#include "chain/interrupt.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#endif

namespace hgibbs {

double physical_bytes() {
#ifdef _WIN32
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof status;
  GlobalMemoryStatusEx(&status);
  return static_cast<double>(status.ullTotalPhys);
#else
  return static_cast<double>(sysconf(_SC_PHYS_PAGES)) *
         static_cast<double>(sysconf(_SC_PAGESIZE));
#endif
}

double process_limit_bytes() {
  double least = HUGE_VAL;
#ifndef _WIN32
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
      least = std::min(least, static_cast<double>(limit.rlim_cur));
    }
  }
#endif
  return least;
}

Values large_zeros(Index count) {
  constexpr Index kPiece = Index{1} << 22;
  Values zeros;
  zeros.reserve(count);
  while (length(zeros) + kPiece < count) {
    zeros.resize(length(zeros) + kPiece);
    allow_interrupt();
  }
  zeros.resize(count);
  return zeros;
}

void prefer_large_pages([[maybe_unused]] double* values,
                        [[maybe_unused]] Index count) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kPage = std::size_t{1} << 21U;
  void* first = values;
  std::size_t bytes = count * sizeof(double);
  if (std::align(kPage, 4 * kPage, first, bytes) != nullptr) {
    madvise(first, bytes - bytes % kPage, MADV_HUGEPAGE);
  }
#endif
}

}  // namespace hgibbs
