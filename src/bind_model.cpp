#include "bind_model.h"

#include "glmm/rebased_prior.h"

#include <string>

namespace hgibbs {
namespace {

using Rcpp::as;
using Rcpp::List;

// REAL() and INTEGER() never convert, so these cannot point into a temporary.
const double* doubles_or_null(SEXP x) {
  return Rf_isNull(x) ? nullptr : REAL(x);
}
const int* integers_or_null(SEXP x) {
  return Rf_isNull(x) ? nullptr : INTEGER(x);
}

Matrix read_matrix(const Rcpp::NumericMatrix& x) {
  return Eigen::Map<const Matrix>(x.begin(), x.nrow(), x.ncol());
}

Vector read_vector(const Rcpp::NumericVector& x) {
  return Eigen::Map<const Vector>(x.begin(), x.size());
}

ScalarPrior read_scalar_prior(const List& prior) {
  return {as<std::string>(prior["shape"]), as<Values>(prior["parameters"]),
          as<double>(prior["log_constant"]), as<double>(prior["unit"])};
}

CovariancePrior read_covariance_prior(const List& prior) {
  const auto kind = as<std::string>(prior["kind"]);
  if (kind == "rebased") {
    return rebased_prior(read_covariance_prior(prior["stated"]),
                         read_matrix(prior["change"]));
  }
  const auto log_constant = as<double>(prior["log_constant"]);
  if (kind == "matrix_f") {
    return matrix_f_prior(prior["df"], prior["scale"], log_constant);
  }
  if (kind == "inv_wishart") {
    return inv_wishart_prior(prior["df"], read_matrix(prior["scale_root"]),
                             log_constant);
  }
  std::vector<ScalarPrior> sds;
  for (const List sd : as<List>(prior["sds"])) {
    sds.push_back(read_scalar_prior(sd));
  }
  return separate_prior(sds, prior["lkj"], log_constant);
}

SEXP optional_element(const List& list, const char* name) {
  return list.containsElementNamed(name) ? SEXP(list[name]) : R_NilValue;
}

Range read_range(const std::string& name) {
  if (name == "probability") return Range::kProbability;
  return name == "above_one" ? Range::kAboveOne : Range::kPositive;
}

std::optional<ThresholdSpan> read_span(SEXP given) {
  if (Rf_isNull(given)) return {};
  const List span(given);
  return ThresholdSpan{read_scalar_prior(span),
                       as<double>(span["concentration"])};
}

std::optional<Anchor> read_anchor(SEXP given) {
  if (Rf_isNull(given)) return {};
  const List anchor(given);
  return Anchor{as<Index>(anchor["threshold"]) - 1, as<bool>(anchor["literal"]),
                as<double>(anchor["log_constant"]),
                read_span(optional_element(anchor, "span"))};
}

std::optional<StandIn> read_stand_in(SEXP given) {
  if (Rf_isNull(given)) return {};
  const List pilot(given);
  return StandIn{
      doubles_or_null(pilot["linear"]), doubles_or_null(pilot["weights"]),
      as<std::vector<Index>>(pilot["loose"]), as<Values>(pilot["tuning"])};
}

void read_terms(const List& terms, Model& model) {
  std::vector<Index> columns_used(model.design.factors.size());
  for (const List term : terms) {
    const auto factor = as<Index>(term["factor"]);
    model.terms.push_back({factor, columns_used.at(factor),
                           model.coordinate_count, read_matrix(term["basis"]),
                           read_covariance_prior(term["prior"])});
    columns_used[factor] += model.terms.back().width();
    model.coordinate_count += coordinate_count(model.terms.back().width());
  }
}

}  // namespace

KnownPrecision read_known(const List& known) {
  return {Rf_xlength(known["values"]),        integers_or_null(known["rows"]),
          integers_or_null(known["columns"]), doubles_or_null(known["values"]),
          as<double>(known["log_det"]),       as<Index>(known["unreported"])};
}

Design read_design(const List& design) {
  Design result{as<Index>(design["rows"]), {}};
  for (const List factor : as<List>(design["factors"])) {
    result.factors.push_back({as<Index>(factor["levels"]),
                              as<Index>(factor["width"]),
                              integers_or_null(factor["level"]),
                              doubles_or_null(factor["columns"])});
    SEXP known = optional_element(factor, "related");
    if (!Rf_isNull(known)) result.factors.back().related = read_known(known);
  }
  return result;
}

Model read_model(const List& model, const List& design) {
  const List coefficients = model["coefficients"];
  const List prior = coefficients["prior"];
  const List family = model["family"];
  Model result{
      read_design(design),
      doubles_or_null(design["response"]),
      doubles_or_null(design["weights"]),
      read_vector(coefficients["centre"]),
      read_matrix(coefficients["basis"]),
      CoefficientPrior(read_matrix(prior["rows"]),
                       read_vector(prior["location"]), as<Values>(prior["df"])),
      {},
      {},
      0,
      as<std::string>(family["family"]),
      as<std::string>(family["link"]),
      doubles_or_null(optional_element(design, "multiplier")),
      doubles_or_null(optional_element(design, "offset")),
      read_anchor(optional_element(model, "anchor")),
      read_stand_in(optional_element(model, "pilot")),
      {}};
  if (model.containsElementNamed("scale_origin"))
    result.scale_origin = as<Values>(model["scale_origin"]);
  read_terms(model["terms"], result);
  for (const List parameter : as<List>(model["family_parameters"])) {
    result.family_parameters.push_back(
        {result.coordinate_count++, as<double>(parameter["unit"]),
         read_scalar_prior(parameter), read_range(parameter["range"])});
  }
  return result;
}

Plan read_plan(const List& plan) {
  Plan result;
  for (const List group : plan) {
    result.push_back({as<std::vector<Index>>(group["tiers"]),
                      as<std::vector<Index>>(group["border"]),
                      as<bool>(group["staged"])});
  }
  return result;
}

}  // namespace hgibbs
