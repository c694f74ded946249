// The densities behind information and evidence, as R calls them. A matrix of
// points has a column for each, and positions count from one.
#include <algorithm>

#include "bind_blocks.h"
#include "bind_chains.h"
#include "bind_model.h"
#include "information/block_integrand.h"
#include "information/covariance_coordinates.h"
#include "information/glmm_integrand.h"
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

Matrix read_matrix(SEXP x) {
  return Eigen::Map<const Matrix>(REAL_RO(x), Rf_nrows(x), Rf_ncols(x));
}

SEXP as_matrix(const Matrix& x) {
  return as_matrix({x.data(), x.data() + x.size()}, x.rows());
}

// It keeps alive the lists that its model points into.
struct BoundIntegrand {
  BoundIntegrand(const Rcpp::List& source, const Rcpp::List& free, int lanes)
      : source(source),
        model(read_model(source["model"], source["design"])),
        integrand(model,
                  {Rcpp::as<std::vector<Index>>(free["tiers"]),
                   Rcpp::as<std::vector<Index>>(free["border"]),
                   Rcpp::as<bool>(free["coefficients"]),
                   Rcpp::as<bool>(free["crossed"])},
                  Rcpp::as<Values>(source["latents"]),
                  simd::widest_kernels(lanes)) {
    for (SEXP inverse : Rcpp::as<Rcpp::List>(source["inverses"])) {
      inverses.push_back(read_matrix(inverse));
    }
  }

  Rcpp::List source;
  Model model;
  GlmmIntegrand integrand;
  std::vector<Matrix> inverses;
};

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

// [[Rcpp::export(rng = false)]]
SEXP new_glmm_integrand(const Rcpp::List& source, const Rcpp::List& free,
                        int most_lanes) {
  return Rcpp::XPtr<hgibbs::BoundIntegrand>(
      new hgibbs::BoundIntegrand(source, free, most_lanes));
}

// The log density at each column of `values`. Each of the `chosen` columns of
// `effects`, if any, has an equal run of them.
// [[Rcpp::export(rng = false)]]
SEXP glmm_log_density(SEXP handle, SEXP effects, SEXP chosen, SEXP values,
                      bool own, int tries, SEXP rng) {
  hgibbs::BoundIntegrand& bound = *Rcpp::XPtr<hgibbs::BoundIntegrand>(handle);
  hgibbs::Rng generator = hgibbs::read_rng(Rcpp::as<hgibbs::Values>(rng));
  const auto points = hgibbs::matrix_view(values);
  const auto starts = hgibbs::from_zero(chosen);
  const Index each =
      points.columns() / std::max<Index>(hgibbs::length(starts), 1);
  hgibbs::Values result(points.columns());
  for (Index j = 0; j < points.columns(); ++j) {
    if (!starts.empty() && j % each == 0) {
      bound.integrand.load_effects(
          &hgibbs::matrix_view(effects)(0, starts[j / each]), bound.inverses);
    }
    result[j] =
        bound.integrand.log_density(&points(0, j), own, tries, generator);
  }
  return Rcpp::wrap(result);
}

// The rough seconds that a sweep spends on tiers with a known precision.
// [[Rcpp::export(rng = false)]]
double related_seconds(const Rcpp::List& design, SEXP tiers) {
  const hgibbs::Design parsed = hgibbs::read_design(design);
  const hgibbs::Group group{Rcpp::as<std::vector<Index>>(tiers),
                            {hgibbs::kCoefficients}};
  const hgibbs::CrossProducts products(parsed, nullptr);
  return 1e-9 * hgibbs::RelatedSystem::cost(parsed, products, group);
}

// See information/covariance_coordinates.h.
// [[Rcpp::export(rng = false)]]
SEXP term_coordinates_of(SEXP reported, SEXP inverse) {
  return hgibbs::as_matrix(hgibbs::covariance_coordinates(
      hgibbs::read_matrix(reported), hgibbs::read_matrix(inverse)));
}

// [[Rcpp::export(rng = false)]]
SEXP rebase_coordinates(SEXP coordinates, SEXP bases, int width,
                        bool to_relative) {
  return hgibbs::as_matrix(hgibbs::rebased_coordinates(
      hgibbs::read_matrix(coordinates), hgibbs::read_matrix(bases), width,
      to_relative));
}

// See information/neighbours.h.
// [[Rcpp::export(rng = false)]]
SEXP neighbour_squares(SEXP points, SEXP batches, int count) {
  const hgibbs::Shape shape{count, Rf_ncols(points), true};
  hgibbs::Values squares(shape.size());
  hgibbs::nearest_neighbours(hgibbs::matrix_view(points), INTEGER(batches),
                             {squares.data(), shape});
  return hgibbs::as_matrix(squares, count);
}
