// The densities behind information and evidence, as R calls them. A matrix of
// points has a column for each, and positions count from one.
#include <algorithm>

#include "bind_blocks.h"
#include "bind_chains.h"
#include "bind_model.h"
#include "chain/threads.h"
#include "information/block_integrand.h"
#include "information/covariance_coordinates.h"
#include "information/glmm_integrand.h"
#include "information/neighbours.h"
#include "predict/keyed_rng.h"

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
  BoundIntegrand(const Rcpp::List& source, const Rcpp::List& plan, int lanes)
      : source(source),
        model(read_model(source["model"], source["design"])),
        free{Rcpp::as<std::vector<Index>>(plan["tiers"]),
             Rcpp::as<std::vector<Index>>(plan["border"]),
             Rcpp::as<bool>(plan["coefficients"]),
             Rcpp::as<bool>(plan["crossed"])},
        latents(Rcpp::as<Values>(source["latents"])),
        kernels(simd::widest_kernels(lanes)),
        integrands(Rcpp::as<Index>(source["cores"])) {
    for (SEXP inverse : Rcpp::as<Rcpp::List>(source["inverses"])) {
      inverses.push_back(read_matrix(inverse));
    }
    integrand(0);
  }

  GlmmIntegrand& integrand(Index job) {
    auto& own = integrands[job];
    return own ? *own : own.emplace(model, free, latents, kernels);
  }

  Rcpp::List source;
  Model model;
  FreeFactors free;
  Values latents;
  const simd::Kernels& kernels;
  std::vector<std::optional<GlmmIntegrand>> integrands;  // one for each thread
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

// A block's log conditional at its own value in each of the `chosen` points. It
// is of just the block's `elements`, if there are any.
// [[Rcpp::export(rng = false)]]
SEXP blocks_own_conditional(SEXP handle, const Rcpp::List& roles, int block,
                            SEXP elements, SEXP points, SEXP chosen) {
  const auto part = hgibbs::from_zero(elements);
  auto integrand = hgibbs::read_integrand(handle, roles);
  const auto all = hgibbs::matrix_view(points);
  hgibbs::Values result;
  for (const Index point : hgibbs::from_zero(chosen)) {
    integrand.load(&all(0, point));
    result.push_back(integrand.own_log_conditional(block - 1, part));
  }
  return Rcpp::wrap(result);
}

// The same at each column of `values`: a values x chosen matrix.
// [[Rcpp::export(rng = false)]]
SEXP blocks_conditionals(SEXP handle, const Rcpp::List& roles, int block,
                         SEXP elements, SEXP points, SEXP chosen, SEXP values) {
  const auto part = hgibbs::from_zero(elements);
  auto integrand = hgibbs::read_integrand(handle, roles);
  const auto all = hgibbs::matrix_view(points);
  hgibbs::Values result;
  for (const Index point : hgibbs::from_zero(chosen)) {
    integrand.load(&all(0, point));
    const auto found =
        integrand.log_conditional(block - 1, hgibbs::matrix_view(values), part);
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
  const auto seed = hgibbs::read_rng(Rcpp::as<hgibbs::Values>(rng)).bits();
  const auto points = hgibbs::matrix_view(values);
  const auto stored = hgibbs::matrix_view(effects);
  const auto starts = hgibbs::from_zero(chosen);
  const Index count = points.columns();
  const Index each = count / std::max<Index>(hgibbs::length(starts), 1);
  constexpr Index kRowsPerThread = 100000;
  const Index jobs =
      std::min({hgibbs::length(bound.integrands), count,
                1 + count * bound.model.design.rows / kRowsPerThread});
  hgibbs::Values result(count);
  hgibbs::run_jobs(jobs, static_cast<int>(jobs), [&](Index job) {
    hgibbs::GlmmIntegrand& integrand = bound.integrand(job);
    const Index first = job * count / jobs;
    for (Index j = first; j < (job + 1) * count / jobs; ++j) {
      if (!starts.empty() && (j == first || j % each == 0)) {
        integrand.load_effects(&stored(0, starts[j / each]), bound.inverses);
      }
      hgibbs::Rng keyed = hgibbs::predict::keyed_rng(seed, j, 0);
      result[j] = integrand.log_density(&points(0, j), own, tries, keyed);
    }
  });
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
