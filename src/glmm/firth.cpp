#include "glmm/firth.h"

#include <algorithm>
#include <cmath>

#include "chain/interrupt.h"
#include "gaussian/design.h"

namespace hgibbs {
namespace {

constexpr int kMostSteps = 40;
constexpr int kMostHalvings = 60;

using Slice = Eigen::Array<double, Eigen::Dynamic, 1, 0, kSliceRows, 1>;

// The log partition function of one trial, and its first two derivatives.
struct Cumulants {
  double partition;
  double mean;
  double variance;
};

Cumulants cumulants(bool logistic, double eta) {
  if (!logistic) {
    const double mean = std::exp(eta);
    return {mean, mean, mean};
  }
  const double odds = std::exp(-std::abs(eta));
  const double likelier = 1 / (1 + odds);
  return {std::max(eta, 0.0) - std::log(likelier),
          eta > 0 ? likelier : odds * likelier, odds * square(likelier)};
}

// Firth's estimate is the maximum likelihood one, once each row has gained half
// its hat value in successes, and as many failures.
class Firth {
 public:
  Firth(const FirthData& data, double* leverage)
      : data_(data),
        leverage_(leverage),
        zeros_(data.x.columns),
        coefficients_(Vector::Zero(data.x.columns)) {
    std::fill_n(leverage, data.x.rows, 0.0);
  }

  // The penalised likelihood can have a second mode, where a far row holds the
  // slope down, so the climb to it begins at the unpenalised end.
  FirthFit run() {
    for (int i = 0; i < kMostSteps && climb(0.1); ++i) continue;
    const Vector near_the_top = coefficients_;
    for (int i = 0; i < kMostSteps && climb(1e-5); ++i) continue;
    const Matrix unpenalised_root = root_;
    coefficients_ = near_the_top;
    for (int i = 0; i < kMostSteps; ++i) {
      find_leverage();
      if (!climb(0.01)) break;
    }
    return {coefficients_, root_, unpenalised_root};
  }

 private:
  struct Row {
    double log_likelihood;
    double slope;
    double information;  // of the data alone
    double curvature;
  };

  Row row_at(Index i, double eta) const {
    const ResponseRows& response = data_.response;
    const double multiplier = or_one(response.multiplier, i);
    const double own_trials = multiplier * or_one(response.weights, i);
    const double trials = own_trials + (data_.logistic ? leverage_[i] : 0);
    const double successes = multiplier * response.y[i] + 0.5 * leverage_[i];
    const Cumulants at = cumulants(data_.logistic, eta);
    return {successes * eta - trials * at.partition,
            successes - trials * at.mean, own_trials * at.variance,
            trials * at.variance};
  }

  Slice combine(const double* weights, Index columns, Index first) const {
    Slice total(std::min(kSliceRows, data_.x.rows - first));
    combine_columns({data_.x.values, data_.x.rows, columns}, weights, first,
                    total.size(), total.data());
    return total;
  }

  // Calls work(first row, one part of each row) for each slice, and gives the
  // log likelihood and its gradient.
  template <class Work>
  double scan(const Vector& b, double Row::*part, Work work) {
    double total = 0;
    gradient_.setZero(b.size());
    for (Index first = 0; first < data_.x.rows; first += kSliceRows) {
      Slice parts = combine(b.data(), b.size(), first);
      Slice slopes(parts.size());
      for (Index i = 0; i < parts.size(); ++i) {
        const Row row = row_at(first + i, parts[i] + data_.offset[first + i]);
        total += row.log_likelihood;
        slopes[i] = row.slope;
        parts[i] = row.*part;
      }
      for (Index j = 0; j < b.size(); ++j) {
        const double* column = data_.x.values + j * data_.x.rows + first;
        gradient_[j] += (Slice::Map(column, slopes.size()) * slopes).sum();
      }
      work(first, parts);
      allow_interrupt();
    }
    return total;
  }

  // The inverse of the triangular root of X' diag(part) X, by column.
  Matrix inverse_root(double Row::*part) {
    TallRoot tall(data_.x, zeros_.data());
    height_ = scan(coefficients_, part, [&](Index first, const Slice& weights) {
      tall.add_slice(first, weights.data());
    });
    Matrix root(data_.x.columns, data_.x.columns);
    tall.write(root.data());
    for (Index j = 0; j < root.cols(); ++j) {
      root(j, j) = std::copysign(std::hypot(root(j, j), 1e-10), root(j, j));
    }
    return invert_lower(root.transpose()).transpose();
  }

  void find_leverage() {
    const Matrix inverse = inverse_root(&Row::information);
    scan(coefficients_, &Row::information, [&](Index first, const Slice& own) {
      Slice variance = Slice::Zero(own.size());
      for (Index j = 0; j < inverse.cols(); ++j) {
        variance += combine(&inverse(0, j), j + 1, first).square();
      }
      Slice::Map(leverage_ + first, own.size()) = (own * variance).min(1);
    });
  }

  // One step of Newton's method, halved until it gains. None is taken if its
  // squared length in standard errors is under `least`.
  bool climb(double least) {
    root_ = inverse_root(&Row::curvature);
    const Vector standard = root_.transpose().lazyProduct(gradient_);
    if (!(standard.squaredNorm() > least)) return false;
    Vector step = root_.lazyProduct(standard);
    const auto nothing = [](Index /*first*/, const Slice& /*parts*/) {};
    for (int i = 0; i < kMostHalvings; ++i, step /= 2) {
      if (scan(coefficients_ + step, &Row::slope, nothing) > height_) {
        coefficients_ += step;
        return true;
      }
    }
    return false;
  }

  const FirthData& data_;
  double* leverage_;
  Values zeros_;
  Vector coefficients_;
  Vector gradient_;
  Matrix root_;
  double height_ = 0;
};

}  // namespace

FirthFit fit_firth(const FirthData& data, double* leverage) {
  return Firth(data, leverage).run();
}

}  // namespace hgibbs
