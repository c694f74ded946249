// What the chain driver needs from a model: its kernels, and what to record.
#ifndef HGIBBS_CHAIN_SAMPLER_H
#define HGIBBS_CHAIN_SAMPLER_H

#include "chain/kernel.h"

namespace hgibbs {

// One draw as users see it. Columns go to the mcmc.list; effects are many, and
// are kept beside it.
struct Draw {
  Values columns;
  Values effects;
};

// Immutable once built: all chains and threads share one.
class Sampler {
 public:
  virtual ~Sampler() = default;

  // The kernels of one sweep, in order, for a new chain.
  virtual Steps make_steps() const = 0;

  virtual std::vector<Index> block_sizes() const = 0;
  virtual Index column_count() const = 0;
  virtual Index effect_count() const = 0;
  // Sets every element of `draw`.
  virtual void report(const State& state, Draw& draw) const = 0;

  // Is a sweep of K kernels K uniform picks among them, not one pass in order?
  virtual bool scans_randomly() const { return false; }
  // Steps that the scan passes over, and that end each sweep in this order.
  virtual std::vector<Index> closing_steps() const { return {}; }
  // If so, chains take turns on the main thread, each with its own state of R's
  // generator.
  virtual bool calls_r() const { return false; }
  // What error messages call a sweep.
  virtual const char* sweep_name() const { return "sweep"; }
};

}  // namespace hgibbs

#endif
