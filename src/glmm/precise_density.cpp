#include "glmm/precise_density.h"

#include <algorithm>

#include "random/normal.h"

namespace hgibbs {
namespace {

// Entries rotated: about a second for the data, and a tenth for each density.
constexpr Index kMostDataWork = 300'000'000;
constexpr Index kMostPriorWork = 30'000'000;
// Rounding is then a thousandth of the residual.
constexpr double kMostCancellation = 1e26;

}  // namespace

PreciseDensity::PreciseDensity(const GaussianData& data)
    : data_(data),
      prior_(data.model, every_factor(data.model.design)),
      order_(every_factor(data.model.design).border),
      first_(order_.size()) {
  const std::vector<Factor>& factors = data.model.design.factors;
  // With the finest factors first, nested ones cause no fill.
  std::stable_sort(order_.begin(), order_.end(), [&](Index a, Index b) {
    return factors[a].levels > factors[b].levels;
  });
  for (const Index f : order_) {
    if (factors[f].related) throw LostInRounding();
    first_[f] = unknowns_;
    unknowns_ += factors[f].size();
  }
  add_data();
}

void PreciseDensity::add_data() {
  const Model& model = data_.model;
  of_data_ = RotatedRows(unknowns_);
  work_left_ = kMostDataWork;
  for (Index i = 0; i < model.design.rows; ++i) {
    const double scale = std::sqrt(or_one(model.weights, i));
    for (const Index f : order_) {
      const Factor& factor = model.design.factors[f];
      for (Index j = 0; j < factor.width; ++j) {
        row_.push_back({first_[f] + factor.level_of(i) * factor.width + j,
                        scale * or_one(model.design.column(factor, j), i)});
      }
    }
    row_.push_back({unknowns_, scale * model.response[i]});
    add_row(of_data_);
  }
}

void PreciseDensity::add_row(RotatedRows& rows) {
  work_left_ -= rows.add(row_);
  if (work_left_ < 0) throw LostInRounding();
}

double PreciseDensity::operator()(const Values& coordinates) {
  double total = prior_.set_coordinates(coordinates) +
                 data_.sigma_terms(coordinates, sigma_);
  if (!std::isfinite(total)) return kLogZero;
  with_prior_ = of_data_;
  work_left_ = kMostPriorWork;
  for (const Index f : order_) {
    total += f == kCoefficients ? add_coefficient_prior() : add_group_prior(f);
  }
  return finite_or_log_zero(
      total + static_cast<double>(unknowns_) * std::log(sigma_) -
      with_prior_.log_determinant() -
      0.5 * with_prior_.residual_squares() / square(sigma_));
}

double PreciseDensity::add_group_prior(Index f) {
  const Factor& factor = data_.model.design.factors[f];
  const Matrix& root = prior_.effects().roots[f];
  const Matrix rows = sigma_ * invert_lower(root);
  if (!rows.allFinite()) return kLogZero;
  for (Index at = 0; at < factor.size(); at += factor.width) {
    for (Index r = 0; r < factor.width; ++r) {
      for (Index c = 0; c <= r; ++c) {
        row_.push_back({first_[f] + at + c, rows(r, c)});
      }
      add_row(with_prior_);
    }
  }
  return -0.5 * static_cast<double>(factor.levels) * log_determinant(root);
}

double PreciseDensity::add_coefficient_prior() {
  const CoefficientGaussian& prior = prior_.effects().coefficients;
  Matrix root = prior.precision;
  if (!cholesky(root)) return kLogZero;
  Vector response = prior.shift;
  solve_lower(root, response.data());
  for (Index c = 0; c < root.cols(); ++c) {
    for (Index r = c; r < root.rows(); ++r) {
      row_.push_back({first_[kCoefficients] + r, sigma_ * root(r, c)});
    }
    row_.push_back({unknowns_, sigma_ * response[c]});
    add_row(with_prior_);
  }
  return prior.log_constant + 0.5 * response.squaredNorm();
}

void PreciseDensity::draw_effects(State& state, Rng& rng) {
  require_density((*this)(state[data_.model.coordinates_block()]));
  if (data_.cancellation(prior_.largest_sd(), sigma_) > kMostCancellation) {
    throw LostInRounding();
  }
  Values x(unknowns_);
  fill_standard_normal(x.data(), unknowns_, rng);
  as_vector(x) *= sigma_;
  with_prior_.solve(x);
  for (const Index f : order_) {
    std::copy_n(x.begin() + first_[f], state[f].size(), state[f].begin());
  }
}

}  // namespace hgibbs
