#include "glmm/marginal_density.h"

#include <cmath>

namespace hgibbs {
namespace {

// The density is a difference of large sums. Past the first of these ratios of
// those sums to sigma^2, rounding moves its logarithm by over 0.01, and a chain
// that goes there needs precise_step.h. Past the second it is noise, which a
// far try could mistake for a peak.
constexpr double kMostCancellation = 1e14;
constexpr double kLostInRounding = 2e15;

}  // namespace

LostInRounding::LostInRounding()
    : Refusal(
          "The residual sd, or a row's `se`, is so far below the other sds "
          "that "
          "it is lost in rounding. If the model fits each group's rows "
          "exactly, "
          "fit one row for each group; if an `se` stands for zero, give a "
          "larger one; and check any starting values.") {}

void require_density(double log_density) {
  if (log_density == kLogZero) {
    throw Refusal(
        "The posterior density cannot be computed where a chain stands. Look "
        "for a response that the model fits exactly, or for starting values or "
        "priors far from the scale of the data.");
  }
}

MarginalDensity::MarginalDensity(const GaussianData& data,
                                 const GaussianSystem& system)
    : data_(data),
      prior_(data.model, system.group),
      factorisation_(system),
      latest_(data.model.coordinate_count) {
  set_response(data.sums);
}

void MarginalDensity::set_response(const ResponseSums& sums) {
  factorisation_.set_linear_term(sums.linear);
  squares_ = sums.squares;
  current_ = false;
}

void MarginalDensity::set_latents(const Values& precisions) {
  if (precisions.empty()) return;
  prior_.set_latents(precisions);
  current_ = false;
}

double MarginalDensity::operator()(const Values& coordinates) {
  if (!current_ || coordinates != latest_) {
    latest_ = coordinates;
    latest_density_ = evaluate(coordinates);
    current_ = true;
  }
  return latest_density_;
}

double MarginalDensity::evaluate(const Values& coordinates) {
  double total = prior_.set_coordinates(coordinates) +
                 data_.sigma_terms(coordinates, sigma_);
  cancellation_ = data_.cancellation(prior_.largest_sd(), sigma_);
  if (cancellation_ > kLostInRounding) return kLogZero;
  total += factorisation_.factorise(prior_.effects(), sigma_) -
           0.5 * squares_ / square(sigma_);
  return finite_or_log_zero(total);
}

void MarginalDensity::draw_effects(State& state) {
  factorised_at(state[data_.model.coordinates_block()]).from_standard(state);
}

Factorisation& MarginalDensity::factorised_at(const Values& coordinates) {
  const double log_density = (*this)(coordinates);
  if (cancellation_ > kMostCancellation) throw LostInRounding();
  require_density(log_density);
  return factorisation_;
}

}  // namespace hgibbs
