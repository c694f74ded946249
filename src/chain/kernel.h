// The kernel contract. A kernel is any class, immutable and shared by all
// chains, with these members:
//
//   struct Tuning;   what warm-up learns, with a member transfer(Archive&)
//   struct Scratch;  working memory; no draw may depend on what it held before
//   Tuning make_tuning(const Data&) const;
//   Scratch make_scratch(const Data&) const;
//   void step(const Data&, State&, const Tuning&, Scratch&, Rng&) const;
//   void adapt(const Data&, const State&, Tuning&, Scratch&, Warmup) const;
//
// Whatever the tuning, step() preserves the posterior. It may move several
// blocks, and it allocates nothing. adapt() follows each sweep of warm-up and
// no other. A kernel with nothing to learn inherits from Untuned.
#ifndef HGIBBS_CHAIN_KERNEL_H
#define HGIBBS_CHAIN_KERNEL_H

#include <cstdint>
#include <memory>

#include "chain/archive.h"
#include "core.h"
#include "random/rng.h"

namespace hgibbs {

// A chain's position: the values of each block.
using State = std::vector<Values>;

// How far warm-up has come, in sweeps.
struct Warmup {
  std::int64_t done;
  std::int64_t total;
};

struct Untuned {
  struct Tuning {
    void transfer(Archive& /*archive*/) {}
  };
  template <class Data>
  Tuning make_tuning(const Data& /*data*/) const {
    return {};
  }
  template <class... Unused>
  void adapt(const Unused&... /*unused*/) const {}
};

// A kernel as one chain holds it, with that chain's tuning and scratch.
class Step {
 public:
  virtual ~Step() = default;
  virtual void step(State& state, Rng& rng) = 0;
  virtual void adapt(const State& state, Warmup warmup) = 0;
  virtual void transfer(Archive& archive) = 0;
};

using Steps = std::vector<std::unique_ptr<Step>>;

template <class Kernel, class Data>
class KernelStep final : public Step {
 public:
  KernelStep(const Kernel& kernel, const Data& data)
      : kernel_(kernel),
        data_(data),
        tuning_(kernel.make_tuning(data)),
        scratch_(kernel.make_scratch(data)) {}

  void step(State& state, Rng& rng) override {
    kernel_.step(data_, state, tuning_, scratch_, rng);
  }
  void adapt(const State& state, Warmup warmup) override {
    kernel_.adapt(data_, state, tuning_, scratch_, warmup);
  }
  void transfer(Archive& archive) override { archive(tuning_); }

 private:
  const Kernel& kernel_;
  const Data& data_;
  typename Kernel::Tuning tuning_;
  typename Kernel::Scratch scratch_;
};

// The kernel and the data must outlive the step.
template <class Kernel, class Data>
std::unique_ptr<Step> make_step(const Kernel& kernel, const Data& data) {
  return std::make_unique<KernelStep<Kernel, Data>>(kernel, data);
}

}  // namespace hgibbs

#endif
