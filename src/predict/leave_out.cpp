#include "predict/leave_out.h"

#include <algorithm>
#include <cmath>

#include "diagnostics/autocorrelation.h"
#include "predict/summary.h"

namespace hgibbs::predict {
namespace {

struct Pareto {
  double shape;
  double scale;
};

// Zhang and Stephens's (2009) estimate, a posterior mean of -shape / scale over
// a grid. Ten imagined draws then pull the shape towards a half. `x` falls.
Pareto fit_pareto(const Values& x, const simd::Kernels& kernels) {
  const auto size = static_cast<double>(x.size());
  const double quartile = x[length(x) - (length(x) + 2) / 4];
  const auto shape_at = [&](double theta) {
    return kernels.sum_log1p(length(x), x.data(), -theta) / size;
  };
  const int points = 30 + static_cast<int>(std::sqrt(size));
  double top = kLogZero;
  double mass = 0;  // both relative to exp(top)
  double moment = 0;
  for (int j = 0; j < points; ++j) {
    const double theta =
        1 / x[0] + (1 - std::sqrt(points / (j + 0.5))) / (3 * quartile);
    const double shape = shape_at(theta);
    const double profile = size * (std::log(-theta / shape) - shape - 1);
    const double ratio = std::exp(-std::abs(profile - top));
    mass = profile > top ? mass * ratio + 1 : mass + ratio;
    moment = profile > top ? moment * ratio + theta : moment + ratio * theta;
    top = std::max(top, profile);
  }
  const double shape = shape_at(moment / mass);
  return {(size * shape + 5) / (size + 10), -shape * mass / moment};
}

double highest(const double* x, Index count) {
  Pair even = twice(x[count - 1]);
  Pair odd = even;
  Index i = 0;
  for (; i + 4 <= count; i += 4) {
    even = even > pair_at(x + i) ? even : pair_at(x + i);
    odd = odd > pair_at(x + i + 2) ? odd : pair_at(x + i + 2);
  }
  return std::max({even[0], even[1], odd[0], odd[1],
                   *std::max_element(x + std::min(i, count - 1), x + count)});
}

}  // namespace

LeaveOut::LeaveOut(const simd::Kernels& kernels, Index draws, Index chains,
                   const double* efficiency)
    : kernels_(&kernels),
      chains_(chains),
      efficiency_(efficiency),
      scaled_(draws) {}

void LeaveOut::operator()(Index row, const double* x, double* out,
                          Index stride) {
  const Index draws = length(scaled_);
  const auto [mean, variance] = moments(x, draws);
  if (!std::isfinite(mean)) {
    for (Index k = 0; k < count(efficiency_ != nullptr); ++k) {
      out[k * stride] = std::nan("");
    }
    return;
  }
  const double top = highest(x, draws);
  kernels_->exp_about(draws, x, top, 1, scaled_.data());
  const double total = sum_of(scaled_.data(), draws, [](Pair v) { return v; });
  out[0] = top + std::log(total / static_cast<double>(draws));
  out[stride] = variance;
  if (efficiency_ == nullptr) return;
  const double given = efficiency_[row];
  out[2 * stride] = std::isnan(given) ? relative_efficiency() : given;
  leave_out(x, out[2 * stride], out + 3 * stride, stride);
}

// From the halves of the chains; one if they cannot tell.
double LeaveOut::relative_efficiency() {
  const Index each = length(scaled_) / chains_;
  if (each < 6) return 1;
  scratch_.clear();
  for (auto first = scaled_.begin(); first < scaled_.end(); first += each) {
    scratch_.insert(scratch_.end(), first, first + each / 2);
    scratch_.insert(scratch_.end(), first + each - each / 2, first + each);
  }
  const double size = effective_size(scratch_, 2 * chains_);
  return size > 0 ? size / static_cast<double>(scaled_.size()) : 1;
}

// A draw's weight is the reciprocal of its density, so outside the tail their
// product is one.
void LeaveOut::leave_out(const double* x, double efficiency, double* out,
                         Index stride) {
  const Index draws = length(scaled_);
  const auto size = static_cast<double>(draws);
  const double wanted = std::min(0.2 * size, 3 * std::sqrt(size / efficiency));
  const Index count = wanted > 4 ? static_cast<Index>(std::ceil(wanted)) : 0;
  scratch_.resize(draws);
  select_lowest(x, 1, count + 1, scratch_);
  std::sort(scratch_.begin(), scratch_.begin() + count);
  const double least = scratch_[0];
  kernels_->exp_about(draws, x, least, -1, scaled_.data());
  tail_.resize(count + 1);
  kernels_->exp_about(count + 1, scratch_.data(), least, -1, tail_.data());
  const double cutoff = tail_.back();
  tail_.pop_back();
  out[2 * stride] = smooth_tail(cutoff);

  // The sum of f(weight, weight times density). The tail is first clipped, so
  // that taking it out again cancels nothing large.
  const auto total = [&, limit = twice(cutoff)](auto f) {
    double sum = sum_of(scaled_.data(), draws,
                        [&](Pair w) { return f(w < limit ? w : limit, 1.0); });
    for (Index i = 0; i < count; ++i) {
      sum += f(smoothed_[i], smoothed_[i] / tail_[i]) - f(cutoff, 1.0);
    }
    return sum;
  };
  double products = size;
  for (Index i = 0; i < count; ++i) products += smoothed_[i] / tail_[i] - 1;
  const double unit = 1 / total([](auto w, double /*product*/) { return w; });
  const double spread =
      total([=, share = 1 / products](auto w, double product) {
        const auto gap = product * share - w * unit;
        return gap * gap;
      });
  out[0] = least + std::log(products * unit);
  out[stride] = std::sqrt(std::log1p(std::max(spread, 0.0) / efficiency));
  out[3 * stride] = efficiency / total([=](auto w, double /*product*/) {
                      return (w * unit) * (w * unit);
                    });
}

// Gives the shape, which is infinite if the tail is left as it was.
double LeaveOut::smooth_tail(double cutoff) {
  smoothed_ = tail_;
  if (tail_.empty()) return HUGE_VAL;
  for (double& excess : smoothed_) excess -= cutoff;
  const auto [shape, scale] = fit_pareto(smoothed_, *kernels_);
  if (!std::isfinite(shape)) {
    smoothed_ = tail_;
    return HUGE_VAL;
  }
  const Index count = length(tail_);
  for (Index i = 0; i < count; ++i) {
    smoothed_[i] = (static_cast<double>(i) + 0.5) / static_cast<double>(count);
  }
  kernels_->minus_log(count, smoothed_.data());
  for (double& x : smoothed_) {
    x = std::min(cutoff + scale * std::expm1(shape * x) / shape, 1.0);
  }
  return shape;
}

}  // namespace hgibbs::predict
