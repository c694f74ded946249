#include "chain/driver.h"

#include <algorithm>
#include <chrono>

#include "chain/threads.h"

namespace hgibbs {
namespace {

// Short enough that an interrupt loses little, long enough to hide starting
// threads.
constexpr double kRoundSeconds = 0.1;
constexpr double kMostGrowth = 8;

std::int64_t next_round(std::int64_t sweeps, double seconds) {
  const double growth = std::min(kMostGrowth, kRoundSeconds / seconds);
  return std::max<std::int64_t>(
      1, static_cast<std::int64_t>(static_cast<double>(sweeps) * growth));
}

using Clock = std::chrono::steady_clock;

class KeepingRate {
 public:
  void call_if_due(const std::function<void()>& keep) {
    const Clock::time_point start = Clock::now();
    if (start < due_) return;
    keep();
    // The least, so that one stall does not put the next copy far off.
    least_cost_ = std::min(least_cost_, Clock::now() - start);
    due_ = start + 100 * least_cost_;
  }

 private:
  Clock::time_point due_;
  Clock::duration least_cost_ = Clock::duration::max();
};

}  // namespace

void advance_in_rounds(Index chains, std::int64_t sweeps, int threads,
                       const AdvanceChain& advance,
                       const AfterRound& after_round) {
  const Crew crew(threads);
  KeepingRate keeping;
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
    if (done < sweeps) keeping.call_if_due(after_round.keep);
    after_round.report(done);
    round = next_round(round, elapsed.count());
  }
}

}  // namespace hgibbs
