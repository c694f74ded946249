#include "diagnostics/effects.h"

#include "chain/effect_summary.h"
#include "diagnostics/autocorrelation.h"

namespace hgibbs {
namespace {

// x'x, for a few long columns.
Matrix gram(const Matrix& x) {
  Matrix result(x.cols(), x.cols());
  for (Index j = 0; j < x.cols(); ++j) {
    for (Index k = 0; k <= j; ++k) {
      result(j, k) = result(k, j) = x.col(j).dot(x.col(k));
    }
  }
  return result;
}

// The x for which x' spread x / x' jumps x is largest, by power iteration; NaN
// if nothing moves.
Vector slowest_direction(const Matrix& spread, Matrix jumps) {
  constexpr int kIterations = 12;
  constexpr double kRidge = 1e-12;  // some effects are copies of others
  jumps.diagonal() += kRidge * spread.diagonal();
  if (!cholesky(jumps)) return Vector::Constant(spread.rows(), std::nan(""));
  Vector x = Vector::LinSpaced(spread.rows(), 1, 2);
  solve_upper(jumps, x.data());
  for (int i = 0; i < kIterations; ++i) {
    x = spread.lazyProduct(x).eval();
    solve_lower(jumps, x.data());
    solve_upper(jumps, x.data());
    x.normalize();
  }
  return x;
}

}  // namespace

// An analysis of variance, since the two parts of a chain differ in length.
void effect_rhats(const std::vector<EffectMoments>& chains, Index count,
                  std::int64_t draws, double* out) {
  const Split split = middle_split(draws);
  const auto each = static_cast<double>(draws);
  const auto early = static_cast<double>(split.draws);
  const auto chain_count = static_cast<double>(chains.size());
  for (Index j = 0; j < count; ++j) {
    double centre = 0;
    for (const auto& chain : chains) centre += chain.moments[j] / chain_count;
    double between = 0;
    double within = 0;
    for (const auto& [moments, early_means] : chains) {
      const double drift =
          square(early_means[split.column * count + j] - moments[j]) * early *
          each / (each - early);
      between += drift + each * square(moments[j] - centre);
      within += moments[count + j] - drift;
    }
    const double ratio = (between / (2 * chain_count - 1)) /
                         (std::max(within, 0.0) / (chain_count * (each - 2)));
    out[j] = std::sqrt(1 + (ratio - 1) * 2 / each);
  }
}

// The direction is that of slow feature analysis (Wiskott and Sejnowski, 2002).
double slowest_effective_size(Matrix draws, Index chains) {
  const Index each = draws.rows() / chains;
  draws.rowwise() -= draws.colwise().mean().eval();
  Matrix jumps(chains * (each - 1), draws.cols());
  for (Index c = 0; c < chains; ++c) {
    jumps.middleRows(c * (each - 1), each - 1) =
        draws.middleRows(c * each + 1, each - 1) -
        draws.middleRows(c * each, each - 1);
  }
  const Vector direction = slowest_direction(gram(draws), gram(jumps));
  if (!direction.allFinite()) return std::nan("");
  Values series(draws.rows());
  for (Index j = 0; j < draws.cols(); ++j) {
    as_vector(series) += direction[j] * draws.col(j);
  }
  return effective_size(series, 2 * chains);
}

}  // namespace hgibbs
