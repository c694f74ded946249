#include "chain/chain.h"

#include <algorithm>
#include <utility>

namespace hgibbs {
namespace {

bool has_sizes(const State& state, const std::vector<Index>& sizes) {
  if (state.size() != sizes.size()) return false;
  for (Index i = 0; i < length(sizes); ++i) {
    if (length(state[i]) != sizes[i]) return false;
  }
  return true;
}

}  // namespace

Chain::Chain(const Sampler& sampler, Snapshot snapshot,
             const Schedule& schedule, const Storage& storage)
    : scans_randomly_(sampler.scans_randomly()),
      closing_(sampler.closing_steps()),
      schedule_(schedule),
      sweeps_(snapshot.sweeps),
      state_(std::move(snapshot.state)),
      rng_(snapshot.rng),
      steps_(sampler.make_steps()),
      recorder_(sampler, storage) {
  const bool tuned = !snapshot.tuning.empty();
  if (!has_sizes(state_, sampler.block_sizes()) ||
      (tuned && snapshot.tuning.size() != steps_.size())) {
    throw Refusal("The saved state of a chain does not match its model.");
  }
  for (Index k = 0; k < length(snapshot.tuning); ++k) {
    Archive saved(std::move(snapshot.tuning[k]));
    steps_[k]->transfer(saved);
  }
  for (Index k = 0; k < length(steps_); ++k) {
    if (std::count(closing_.begin(), closing_.end(), k) == 0) {
      scanned_.push_back(k);
    }
  }
}

void Chain::advance(std::int64_t sweeps) {
  for (std::int64_t i = 0; i < sweeps; ++i) {
    sweep();
    const std::int64_t past_warmup = ++sweeps_ - schedule_.warmup;
    if (past_warmup <= 0) {
      for (auto& step : steps_) {
        step->adapt(state_, {sweeps_, schedule_.warmup});
      }
    } else if (past_warmup % schedule_.thin == 0) {
      recorder_.record(state_, past_warmup / schedule_.thin - 1);
    }
  }
  recorder_.flush();
}

void Chain::sweep() {
  const auto count = static_cast<double>(scanned_.size());
  for (Index k = 0; k < length(scanned_); ++k) {
    const Index pick =
        scans_randomly_ ? static_cast<Index>(rng_.uniform() * count) : k;
    steps_[scanned_[pick]]->step(state_, rng_);
  }
  for (const Index k : closing_) steps_[k]->step(state_, rng_);
}

Snapshot Chain::snapshot() const {
  Snapshot result{sweeps_, state_, {}, rng_};
  for (const auto& step : steps_) {
    Archive archive;
    step->transfer(archive);
    result.tuning.push_back(archive.values());
  }
  return result;
}

}  // namespace hgibbs
