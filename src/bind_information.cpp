// The densities behind information and evidence, as R calls them. A matrix of
// points has a column for each, and positions count from one.
#include <algorithm>

#include "bind_blocks.h"
#include "bind_chains.h"
#include "information/block_integrand.h"
#include "information/neighbours.h"

namespace hgibbs {
namespace {

std::vector<Index> from_zero(SEXP x) {
  auto positions = Rcpp::as<std::vector<Index>>(x);
  for (Index& position : positions) --position;
  return positions;
}

Input matrix_view(SEXP x) {
  return {REAL_RO(x), Shape{Rf_nrows(x), Rf_ncols(x), true}};
}

SEXP as_matrix(const Values& values, Index rows) {
  return Rcpp::NumericMatrix(static_cast<int>(rows),
                             static_cast<int>(length(values) / rows),
                             values.begin());
}

BlockIntegrand read_integrand(SEXP handle, const Rcpp::List& roles) {
  BoundModel& model = bound_model(handle);
  return {model.blocks,
          model.target,
          model.steps,
          {from_zero(roles["derived"]), from_zero(roles["collapsed"]),
           from_zero(roles["guarded"]), Rcpp::as<Values>(roles["reference"])},
          Rng({1, 2, 3, 4})};
}

}  // namespace
}  // namespace hgibbs

using hgibbs::Index;

// The log density at each column of `values`, which replace the elements at
// `places`. Each of the `chosen` points has an equal run of those columns.
// [[Rcpp::export(rng = false)]]
SEXP blocks_log_density(SEXP handle, const Rcpp::List& roles, SEXP points,
                        SEXP chosen, SEXP places, SEXP values) {
  auto integrand = hgibbs::read_integrand(handle, roles);
  const auto all = hgibbs::matrix_view(points);
  const auto moves = hgibbs::matrix_view(values);
  const auto starts = hgibbs::from_zero(chosen);
  const auto moved = hgibbs::from_zero(places);
  const Index each = moves.columns() / hgibbs::length(starts);
  hgibbs::Values result(moves.columns());
  for (Index j = 0; j < moves.columns(); ++j) {
    integrand.load(&all(0, starts[j / each]));
    integrand.move(moved, moves.begin() + j * moves.rows());
    result[j] = integrand.log_density();
  }
  return Rcpp::wrap(result);
}

// A block's log conditional at its own value in each of the `chosen` points.
// [[Rcpp::export(rng = false)]]
SEXP blocks_own_conditional(SEXP handle, const Rcpp::List& roles, int block,
                            SEXP points, SEXP chosen) {
  auto integrand = hgibbs::read_integrand(handle, roles);
  const auto all = hgibbs::matrix_view(points);
  hgibbs::Values result;
  for (const Index point : hgibbs::from_zero(chosen)) {
    integrand.load(&all(0, point));
    result.push_back(integrand.own_log_conditional(block - 1));
  }
  return Rcpp::wrap(result);
}

// The same at each column of `values`: a values x chosen matrix.
// [[Rcpp::export(rng = false)]]
SEXP blocks_conditionals(SEXP handle, const Rcpp::List& roles, int block,
                         SEXP points, SEXP chosen, SEXP values) {
  auto integrand = hgibbs::read_integrand(handle, roles);
  const auto all = hgibbs::matrix_view(points);
  hgibbs::Values result;
  for (const Index point : hgibbs::from_zero(chosen)) {
    integrand.load(&all(0, point));
    const auto found =
        integrand.log_conditional(block - 1, hgibbs::matrix_view(values));
    result.insert(result.end(), found.begin(), found.end());
  }
  return hgibbs::as_matrix(result, Rf_ncols(values));
}

// See information/neighbours.h.
// [[Rcpp::export(rng = false)]]
SEXP neighbour_squares(SEXP points, SEXP folds, int count) {
  const hgibbs::Shape shape{count, Rf_ncols(points), true};
  hgibbs::Values squares(shape.size());
  hgibbs::nearest_neighbours(hgibbs::matrix_view(points), INTEGER(folds),
                             {squares.data(), shape});
  return hgibbs::as_matrix(squares, count);
}
