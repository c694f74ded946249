#include "glmm/coefficient_prior.h"

#include <cmath>
#include <utility>

namespace hgibbs {

CoefficientPrior::CoefficientPrior(const Matrix& rows, Vector location,
                                   Values df)
    : columns_(rows.transpose()),
      location_(std::move(location)),
      df_(std::move(df)),
      normal_part_{Matrix::Zero(rows.rows(), rows.rows()),
                   Vector::Zero(rows.rows()), 0} {
  for (Index row = 0; row < rows.rows(); ++row) {
    if (std::isfinite(df_[row])) {
      students_.push_back(row);
    } else {
      add_row(row, 1, normal_part_);
    }
  }
}

double CoefficientPrior::latent_deviation(Index latent, const Values& b) const {
  const Index row = students_[latent];
  return columns_.col(row).dot(as_vector(b)) - location_[row];
}

void CoefficientPrior::given_latents(const Values& precisions,
                                     CoefficientGaussian& out) const {
  out = normal_part_;
  for (Index latent = 0; latent < latent_count(); ++latent) {
    add_row(students_[latent], precisions[latent], out);
  }
}

void CoefficientPrior::add_row(Index row, double precision,
                               CoefficientGaussian& out) const {
  const Index used = row + 1;
  const auto entries = columns_.col(row).head(used);
  for (Index j = 0; j < used; ++j) {
    out.precision.col(j).head(used) += precision * entries[j] * entries;
  }
  out.shift.head(used) += precision * location_[row] * entries;
  out.log_constant += std::log(std::abs(entries[row]) * std::sqrt(precision)) -
                      0.5 * precision * square(location_[row]);
}

}  // namespace hgibbs
