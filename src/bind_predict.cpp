// Predictions and summaries as R calls them. A `spec` is the value of
// prediction_spec(), in R/predict-engine.R.
#include "bind_family.h"
#include "chain/interrupt.h"
#include "chain/memory.h"
#include "chain/threads.h"
#include "predict/leave_out.h"
#include "predict/quantities.h"
#include "predict/summary.h"
#include "simd/dispatch.h"

namespace {

using hgibbs::Index;
using hgibbs::Values;
using Rcpp::as;
using Rcpp::List;
namespace predict = hgibbs::predict;

std::uint64_t read_seed(SEXP halves) {
  const double* half = REAL_RO(halves);
  return static_cast<std::uint64_t>(half[0]) << 32U |
         static_cast<std::uint64_t>(half[1]);
}

predict::LinearPredictor read_predictor(const List& spec) {
  SEXP coefficients = spec["coefficients"];
  predict::LinearPredictor predictor{
      &hgibbs::simd::widest_kernels(as<Index>(spec["most_lanes"])),
      Rf_xlength(spec["offset"]),
      Rf_ncols(coefficients),
      REAL_RO(spec["offset"]),
      Rf_nrows(coefficients),
      REAL_RO(spec["columns"]),
      REAL_RO(coefficients),
      {},
      {},
      {}};
  for (const List term : as<List>(spec["fitted_terms"])) {
    predictor.fitted_terms.push_back(
        {Rf_ncols(term["columns"]), REAL_RO(term["columns"]),
         INTEGER_RO(term["level"]), as<Index>(term["levels"]),
         as<Index>(term["first_effect"])});
  }
  for (const List term : as<List>(spec["new_terms"])) {
    predictor.new_terms.push_back(
        {Rf_ncols(term["columns"]), REAL_RO(term["columns"]),
         INTEGER_RO(term["level"]), REAL_RO(term["roots"]),
         read_seed(term["seed"])});
  }
  if (!predictor.fitted_terms.empty()) {
    SEXP effects = spec["effects"];
    for (const Index draw : as<std::vector<Index>>(spec["effect_draw"])) {
      predictor.effects.push_back(REAL_RO(effects) + draw * Rf_nrows(effects));
    }
  }
  return predictor;
}

predict::Regression read_regression(const List& spec) {
  return {read_predictor(spec),
          &hgibbs::read_family(spec["family"], spec["most_lanes"]),
          hgibbs::read_response(spec["response"], Rf_xlength(spec["offset"])),
          Rf_nrows(spec["parameters"]),
          REAL_RO(spec["parameters"]),
          read_seed(spec["seed"])};
}

predict::Quantity read_quantity(const List& spec,
                                const predict::Regression& regression) {
  const auto type = as<std::string>(spec["type"]);
  if (type == "link") return predict::linear_predictor(regression);
  if (type == "inverse_link") return predict::expected_response(regression);
  if (type == "prediction") return predict::new_response(regression);
  if (type == "log_lik") return predict::log_density(regression);
  auto expected = as<bool>(spec["ordinal"])
                      ? predict::category_probabilities(regression)
                      : predict::expected_response(regression);
  if (type == "response") return expected;
  auto residual = predict::residual(regression, expected);
  if (type == "residual") return residual;
  return predict::with_squares(regression, residual, spec["centre"]);
}

// Its values are not set.
Rcpp::NumericVector new_array(Index rows, Index columns, Index layers) {
  Rcpp::NumericVector array = Rcpp::no_init(rows * columns * layers);
  hgibbs::prefer_large_pages(array.begin(), array.size());
  array.attr("dim") = std::vector<Index>{rows, columns, layers};
  return array;
}

// Calls pass(rows) on a crew, in rounds short enough to answer an interrupt.
void in_rounds(const predict::Quantity& quantity, Index cores,
               const std::function<void(predict::Range)>& pass) {
  constexpr Index kValuesPerRound = 20000000;
  const Index per_tile = predict::kTileRows * quantity.draws * quantity.layers;
  const Index round =
      predict::kTileRows * cores * (1 + kValuesPerRound / per_tile);
  const hgibbs::Crew crew(cores);
  for (Index first = 0; first < quantity.rows; first += round) {
    pass({first, std::min(first + round, quantity.rows)});
    hgibbs::allow_interrupt();
  }
}

// A rows x layers x statistics array.
Rcpp::NumericVector row_statistics(const List& spec, Index count,
                                   const predict::Statistics& statistics) {
  const predict::Regression regression = read_regression(spec);
  const predict::Quantity quantity = read_quantity(spec, regression);
  auto result = new_array(quantity.rows, quantity.layers, count);
  in_rounds(quantity, spec["cores"], [&](predict::Range rows) {
    predict::write_statistics(quantity, rows, statistics, result.begin());
  });
  return result;
}

}  // namespace

// A draws x rows matrix, or a draws x rows x categories array. `places` says
// where each row goes, from zero.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector predict_draws(const Rcpp::List& spec,
                                  const std::vector<int>& places) {
  const predict::Regression regression = read_regression(spec);
  const predict::Quantity quantity = read_quantity(spec, regression);
  auto result = new_array(quantity.draws, quantity.rows, quantity.layers);
  if (quantity.layers == 1) {
    result.attr("dim") = std::vector<Index>{quantity.draws, quantity.rows};
  }
  in_rounds(quantity, spec["cores"], [&](predict::Range rows) {
    predict::write_draws(quantity, rows, places.data(), result.begin());
  });
  return result;
}

// For each row and layer: the mean, the sd and each quantile.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector predict_summaries(const Rcpp::List& spec,
                                      const std::vector<double>& quantiles) {
  return row_statistics(
      spec, 2 + hgibbs::length(quantiles),
      predict::Summariser(Rf_ncols(spec["coefficients"]), quantiles));
}

// For each row, the statistics of predict/leave_out.h. `efficiency` may be
// empty.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector predict_left_out(const Rcpp::List& spec, int chains,
                                     const std::vector<double>& efficiency) {
  const bool smooths = !efficiency.empty();
  return row_statistics(
      spec, predict::LeaveOut::count(smooths),
      predict::LeaveOut(hgibbs::simd::widest_kernels(spec["most_lanes"]),
                        Rf_ncols(spec["coefficients"]), chains,
                        smooths ? efficiency.data() : nullptr));
}

// Weighted sums over rows: a draws x strata x layers array. `stratum` rises
// from zero.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector predict_sums(const Rcpp::List& spec,
                                 const std::vector<int>& stratum,
                                 const std::vector<double>& weight) {
  const predict::Regression regression = read_regression(spec);
  const predict::Quantity quantity = read_quantity(spec, regression);
  const predict::Strata strata{stratum.back() + 1, stratum.data(),
                               weight.data()};
  auto result = new_array(quantity.draws, strata.count, quantity.layers);
  std::fill(result.begin(), result.end(), 0.0);
  in_rounds(quantity, spec["cores"], [&](predict::Range rows) {
    predict::add_weighted(quantity, rows, strata, result.begin());
  });
  return result;
}

// `draws` is an array whose first dimension is the draws. Gives a row for each
// of its columns: the mean, the sd and each quantile.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix summarise_columns(const Rcpp::NumericVector& draws,
                                      const std::vector<double>& quantiles) {
  const Index count = Rf_nrows(draws);
  const Index columns = count == 0 ? 0 : draws.size() / count;
  Rcpp::NumericMatrix result(static_cast<int>(columns),
                             static_cast<int>(2 + quantiles.size()));
  predict::Summariser summariser(count, quantiles);
  for (Index j = 0; j < columns; ++j) {
    summariser(j, draws.begin() + j * count, result.begin() + j, columns);
  }
  return result;
}
