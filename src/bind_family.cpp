#include "bind_family.h"

#include "bind_chains.h"
#include "simd/dispatch.h"

namespace hgibbs {

const Family& read_family(const Rcpp::List& family, int most_lanes) {
  return find_family(Rcpp::as<std::string>(family["family"]),
                     Rcpp::as<std::string>(family["link"]),
                     simd::widest_kernels(most_lanes));
}

ResponseRows read_response(const Rcpp::List& response, Index count) {
  const auto column = [&](const char* name) -> const double* {
    if (!response.containsElementNamed(name)) return nullptr;
    SEXP x = response[name];
    if (Rf_isNull(x)) return nullptr;
    if (TYPEOF(x) != REALSXP || Rf_xlength(x) != count) {
      throw Refusal("The response does not match the rows of its model.");
    }
    return REAL(x);
  };
  return {count, column("y"), column("weights"), column("multiplier")};
}

}  // namespace hgibbs

// Each row's log likelihood, expected response and a random response.
// [[Rcpp::export(rng = false)]]
Rcpp::List family_rows(const Rcpp::List& family, const Rcpp::List& response,
                       const std::vector<double>& eta,
                       const std::vector<double>& parameters,
                       const std::vector<double>& stream, int most_lanes) {
  const hgibbs::Family& own = hgibbs::read_family(family, most_lanes);
  const auto rows = hgibbs::read_response(response, hgibbs::length(eta));
  const hgibbs::FamilyValues values{parameters.data(),
                                    hgibbs::length(parameters)};
  hgibbs::Rng rng = hgibbs::read_rng(stream);
  hgibbs::Values log_likelihood(eta.size());
  hgibbs::Values mean(eta.size());
  hgibbs::Values draw(eta.size());
  hgibbs::log_likelihood(own, rows, eta.data(), values, log_likelihood.data());
  own.mean(rows.count, eta.data(), values, mean.data());
  own.draw(rows, eta.data(), values, rng, draw.data());
  return Rcpp::List::create(Rcpp::Named("log_likelihood") = log_likelihood,
                            Rcpp::Named("mean") = mean,
                            Rcpp::Named("draw") = draw);
}
