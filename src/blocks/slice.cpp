// Slice sampling by stepping out and shrinking (Neal, 2003). Independent
// elements search side by side, so that one evaluation serves them all.
#include <algorithm>

#include "blocks/kernels.h"

namespace hgibbs {
namespace {

constexpr int kMostSteps = 64;

// One element's update. It asks for the density at one point after another,
// always strictly inside its bounds, until it is done.
class Search {
 public:
  Search() = default;
  Search(double start, double log_density, double width, double lower,
         double upper, Rng& rng)
      : start_(start),
        level_(log_density + std::log(rng.uniform())),
        width_(width),
        lower_(lower),
        upper_(upper),
        left_(start - width * rng.uniform()),
        right_(std::max(left_ + width, start)),
        left_steps_(static_cast<int>(kMostSteps * rng.uniform())),
        right_steps_(kMostSteps - 1 - left_steps_) {
    choose_point(rng);
  }

  bool done() const { return done_; }
  // Once it is done, the new value.
  double point() const { return point_; }

  // NaN counts as outside the slice.
  void learn(double log_density, Rng& rng) {
    const bool inside = log_density >= level_;
    if (left_steps_ > 0) {
      left_steps_ = inside ? left_steps_ - 1 : 0;
      if (inside) left_ -= width_;
    } else if (right_steps_ > 0) {
      right_steps_ = inside ? right_steps_ - 1 : 0;
      if (inside) right_ += width_;
    } else if (inside || point_ == start_) {
      done_ = true;
      log_density_ = log_density;
      return;
    } else {
      (point_ < start_ ? left_ : right_) = point_;
    }
    choose_point(rng);
  }

  // At the new value.
  double log_density() const { return log_density_; }

 private:
  void choose_point(Rng& rng) {
    if (left_ <= lower_) {
      left_ = lower_;
      left_steps_ = 0;
    }
    if (right_ >= upper_) {
      right_ = upper_;
      right_steps_ = 0;
    }
    if (!std::isfinite(right_ - left_)) {
      throw Refusal("its density does not fall off, so it seems improper.");
    }
    if (left_steps_ > 0 || right_steps_ > 0) {
      point_ = left_steps_ > 0 ? left_ : right_;
      return;
    }
    point_ = left_ + (right_ - left_) * rng.uniform();
    if (point_ <= lower_ || point_ >= upper_) point_ = start_;  // by rounding
  }

  double start_ = 0;
  double level_ = 0;
  double width_ = 0;
  double lower_ = 0;
  double upper_ = 0;
  double left_ = 0;
  double right_ = 0;
  int left_steps_ = 0;
  int right_steps_ = 0;
  double point_ = 0;
  double log_density_ = 0;
  bool done_ = false;
};

struct SliceKernel {
  struct Tuning {
    Values widths;
    Values previous;  // the block after the last sweep of warm-up

    void transfer(Archive& archive) { archive(widths, previous); }
  };

  struct Scratch {
    Evaluator bounds;
    Evaluator density;
    std::vector<Search> searches;
  };

  Tuning make_tuning(const Block& block) const {
    return {Values(block.shape.size(), 1), {}};
  }

  Scratch make_scratch(const Block& block) const {
    return {Evaluator(block.arguments),
            Evaluator(block.density, block.position),
            std::vector<Search>(block.shape.size())};
  }

  void step(const Block& block, State& state, const Tuning& tuning,
            Scratch& scratch, Rng& rng) const {
    within(block,
           [&] { update(state[block.position], state, tuning, scratch, rng); });
  }

  // A width follows four times the recent moves, which is about a slice's own.
  void adapt(const Block& block, const State& state, Tuning& tuning,
             Scratch& /*scratch*/, Warmup /*warmup*/) const {
    const Values& value = state[block.position];
    for (Index i = 0; i < length(tuning.previous); ++i) {
      const double move = std::abs(value[i] - tuning.previous[i]);
      if (move > 0) tuning.widths[i] += 0.05 * (4 * move - tuning.widths[i]);
    }
    tuning.previous = value;
  }

 private:
  static void update(Values& value, const State& state, const Tuning& tuning,
                     Scratch& scratch, Rng& rng) {
    const Index size = length(value);
    const Bounds bounds(scratch.bounds.run(state), size);
    for (Index i = 0; i < size; ++i) {
      if (bounds.hold(i, value[i])) continue;
      throw Refusal("its value must lie strictly between `lower` and `upper`.");
    }
    const Input current = *scratch.density.run(state);
    require_density_size(current, size);
    require("log_density", kAtCurrentValue, current);
    const auto begin = [&](Index i, double log_density) {
      scratch.searches[i] = {value[i],        log_density,     tuning.widths[i],
                             bounds.lower[i], bounds.upper[i], rng};
    };
    if (current.size() == size) {
      for (Index i = 0; i < size; ++i) begin(i, current[i]);
      finish(0, size, value, scratch, rng);
      return;
    }
    for (Index i = 0; i < size; ++i) {
      begin(i, i == 0 ? current[0] : scratch.searches[i - 1].log_density());
      finish(i, 1, value, scratch, rng);
    }
  }

  // Runs `count` searches to their end; the density has a term for each.
  static void finish(Index first, Index count, Values& value, Scratch& scratch,
                     Rng& rng) {
    Search* searches = &scratch.searches[first];
    for (Index open = count; open > 0;) {
      for (Index i = 0; i < count; ++i) value[first + i] = searches[i].point();
      const Input terms = *scratch.density.rerun();
      require_size("log_density", terms, count);
      for (Index i = 0; i < count; ++i) {
        if (searches[i].done()) continue;
        if (terms[i] == domain::kInfinity)
          throw Refusal("`log_density` is Inf.");
        searches[i].learn(terms[i], rng);
        if (searches[i].done()) --open;
      }
    }
  }

  static constexpr Domain kAtCurrentValue{
      -domain::kLargest, domain::kLargest, false,
      "finite at the block's current value"};
};

constexpr SliceKernel kKernel;

}  // namespace

std::unique_ptr<Step> make_slice_step(const Block& block) {
  return make_step(kKernel, block);
}

}  // namespace hgibbs
