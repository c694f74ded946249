#include "chain/driver.h"

#include <algorithm>
#include <chrono>

#include "chain/threads.h"

namespace hgibbs {
namespace {

// Short enough to answer an interrupt, long enough to hide starting threads.
constexpr double kRoundSeconds = 0.1;
constexpr double kMostGrowth = 8;

std::int64_t next_round(std::int64_t sweeps, double seconds) {
  const double growth = std::min(kMostGrowth, kRoundSeconds / seconds);
  return std::max<std::int64_t>(
      1, static_cast<std::int64_t>(static_cast<double>(sweeps) * growth));
}

}  // namespace

void advance_in_rounds(Index chains, std::int64_t sweeps, int threads,
                       const AdvanceChain& advance,
                       const AfterRound& after_round) {
  using Clock = std::chrono::steady_clock;
  const Crew crew(threads);
  std::int64_t round = 1;
  for (std::int64_t done = 0; done < sweeps;) {
    round = std::min(round, sweeps - done);
    const Clock::time_point start = Clock::now();
    share_jobs(chains, [&](Index c) {
      const Crew spare_cores(threads / chains);
      advance(c, round);
    });
    const std::chrono::duration<double> elapsed = Clock::now() - start;
    done += round;
    if (!after_round(done)) return;
    round = next_round(round, elapsed.count());
  }
}

}  // namespace hgibbs
