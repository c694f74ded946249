// How Ctrl-C reaches long work, on any thread.
#ifndef HGIBBS_CHAIN_INTERRUPT_H
#define HGIBBS_CHAIN_INTERRUPT_H

#include <chrono>
#include <functional>

namespace hgibbs {

constexpr std::chrono::milliseconds kPollInterval{50};

// Makes this thread the one that asks whether to stop. `poll` throws if so.
void set_poll(void (*poll)());

// Long work calls this at least a few times a second, and it throws if the user
// has interrupted. It costs about as much as reading the clock. Sharing jobs
// (see threads.h) calls it before each one.
void allow_interrupt();

// The same for a loop whose steps may be too short to read the clock in each.
class Pacer {
 public:
  void spend(double operations) {
    spent_ += operations;
    if (spent_ < 1e6) return;
    spent_ = 0;
    allow_interrupt();
  }

 private:
  double spent_ = 0;
};

// While one of these lives, an interrupt is thrown on the other threads too.
class SharedInterrupt {
 public:
  SharedInterrupt();
  ~SharedInterrupt();
  SharedInterrupt(const SharedInterrupt&) = delete;
  SharedInterrupt& operator=(const SharedInterrupt&) = delete;
};

// For a library's routine, which cannot call allow_interrupt(). If `is_long`,
// it runs on a thread that an interrupt leaves to finish alone; so it must own
// all the memory that it uses.
void run_abandonable(bool is_long, std::function<void()> work);

}  // namespace hgibbs

#endif
