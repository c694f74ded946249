#include "glm/row_moments.h"

#include <array>

#include "chain/threads.h"

namespace hgibbs {
namespace {

constexpr Index kChunk = 1024;
// The variance of eta at which regression and curvature count alike.
constexpr double kBalance = 0.1;

}  // namespace

RowMoments::RowMoments(const Likelihood& likelihood, double longest_step)
    : likelihood_(likelihood),
      longest_step_(longest_step),
      rows_(likelihood.model.design.rows) {}

void RowMoments::add(const Values& eta, FamilyValues own,
                     const Values& weights) {
  ++count_;
  least_weight_ = 1 + as_vector(weights).mean();
  for_each_range(length(eta), kChunk, [&](Index first, Index end) {
    add_chunk(first, end - first, &eta[first], own, &weights[first]);
  });
}

// Derivatives come from differences, so that a family needs only its density.
void RowMoments::add_chunk(Index first, Index count, const double* eta,
                           FamilyValues own, const double* weights) {
  std::array<double, kChunk> per_step;
  std::array<double, kChunk> above;
  std::array<double, kChunk> below;
  std::array<double, kChunk> here;
  for (Index i = 0; i < count; ++i) {
    per_step[i] = 20 * std::sqrt(least_weight_ + weights[i]);
    const double step = 1 / per_step[i];
    above[i] = eta[i] + step;
    below[i] = eta[i] - step;
    here[i] = eta[i];
  }
  for (double* x : {above.data(), below.data(), here.data()}) {
    likelihood_.log_kernel(first, count, x, own, x);
  }
  // In a heavy tail, curvature points away from the peak, and a level could be
  // stranded there. So on the way, a row whose peak is known to be at y gets
  // the parabola that peaks there too, as in iteratively reweighted least
  // squares.
  const Model& model = likelihood_.model;
  const bool aims =
      std::isfinite(longest_step_) && likelihood_.peaks_at_response();
  const double share = 1 / count_;
  for (Index i = 0; i < count; ++i) {
    const double slope = 0.5 * (above[i] - below[i]) * per_step[i];
    const double to_peak = model.response[first + i] - eta[i];
    const double curvature =
        aims && std::abs(to_peak) > 1e-3 / per_step[i]
            ? slope / to_peak
            : (2 * here[i] - above[i] - below[i]) * square(per_step[i]);
    Row& row = rows_[first + i];
    const double deviation = eta[i] - row.eta;
    row.eta += share * deviation;
    row.slope += share * (slope - row.slope);
    row.curvature += share * (curvature - row.curvature);
    row.squares += deviation * (eta[i] - row.eta);
    row.products += deviation * (slope - row.slope);
  }
}

void RowMoments::fit(Values& linear, Values& weights) const {
  for (Index i = 0; i < length(rows_); ++i) {
    const Row& row = rows_[i];
    const double balance = kBalance * count_;
    const double weight = std::max(
        (balance * row.curvature - row.products) / (balance + row.squares),
        std::abs(row.slope) / longest_step_);
    const double slope_at_zero = row.slope + weight * row.eta;
    if (!(std::abs(slope_at_zero) + weight < 1e100)) continue;
    weights[i] = weight;
    linear[i] = slope_at_zero;
  }
}

}  // namespace hgibbs
