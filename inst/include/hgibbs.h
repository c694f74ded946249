// Write a block of gibbs() in C++ (C++14 or later); see ?compiled.
//
//   // [[Rcpp::depends(hgibbs)]]
//   #include <hgibbs.h>
//
//   void draw_rates(hgibbs::Distributions& random, hgibbs::Output rates,
//                   hgibbs::Input y, double prior_rate) {
//     for (hgibbs::Index i = 0; i < rates.size(); ++i) {
//       rates[i] = random.gamma(y[i] + 1, prior_rate + 1);
//     }
//   }
//
//   // [[Rcpp::export]]
//   SEXP rates_block() { return HGIBBS_BLOCK(draw_rates); }
//
// In R, the block is then `rates ~ compiled(rates_block, y, b)`.
//
// The draw finds the block's current value in its Output, and overwrites it.
// Its other parameters, each an Input or a double, take compiled()'s arguments
// in order. HGIBBS_BLOCK(draw, log_density) adds the normalised log density,
//
//   double log_density(const hgibbs::Distributions&, hgibbs::Input value, ...);
//
// which has the same other parameters. Both functions may run on several
// threads at once: they must call nothing in R or Rcpp, and keep nothing
// between calls. To stop with an error, throw a std::exception.
#ifndef HGIBBS_H
#define HGIBBS_H

#include <cstring>
#include <stdexcept>
#include <string>
#include <utility>

#ifndef R_NO_REMAP
#define R_NO_REMAP
#endif
#ifndef RCPP_NO_R_HEADERS_CHECK
#define RCPP_NO_R_HEADERS_CHECK  // with no names remapped, Rcpp may follow
#endif
#include <Rinternals.h>

#include "hgibbs/types.h"

// The file and the function let a saved fit find its block again.
#define HGIBBS_BLOCK(...) \
  ::hgibbs::detail::make_block(__FILE__, __func__, __VA_ARGS__)

namespace hgibbs {
namespace detail {

// Becomes whichever type the block's function asks for.
struct Argument {
  const Input& input;
  std::size_t position;

  operator Input() const { return input; }
  operator double() const {
    if (input.size() == 1) return input[0];
    throw std::invalid_argument("argument " + std::to_string(position + 1) +
                                " of its C++ function must be one number.");
  }
};

template <class... Arguments>
struct Signature {
  using Draw = void (*)(Distributions&, Output, Arguments...);
  using LogDensity = double (*)(const Distributions&, Input, Arguments...);

  template <std::size_t... i>
  static CompiledBlock erase(Draw draw, LogDensity log_density,
                             std::index_sequence<i...> /*positions*/) {
    using Function = CompiledBlock::Function;
    return {kVersion,
            sizeof...(i),
            reinterpret_cast<Function>(draw),
            reinterpret_cast<Function>(log_density),
            [](Function f, Distributions& random, Output value,
               const Input* inputs) {
              static_cast<void>(inputs);  // there may be none
              reinterpret_cast<Draw>(f)(random, value,
                                        unpack<Arguments>(inputs, i)...);
            },
            [](Function f, const Distributions& known, Input value,
               const Input* inputs) {
              static_cast<void>(inputs);
              return reinterpret_cast<LogDensity>(f)(
                  known, value, unpack<Arguments>(inputs, i)...);
            }};
  }

  template <class Type>
  static std::decay_t<Type> unpack(const Input* inputs, std::size_t i) {
    return Argument{inputs[i], i};
  }
};

template <class... Arguments>
SEXP make_block(
    const char* file, const char* symbol,
    void (*draw)(Distributions&, Output, Arguments...),
    typename Signature<Arguments...>::LogDensity log_density = nullptr) {
  const CompiledBlock block = Signature<Arguments...>::erase(
      draw, log_density, std::index_sequence_for<Arguments...>());
  const char* names[] = {"hgibbs_block", "file", "symbol", ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  SET_VECTOR_ELT(result, 0, Rf_allocVector(RAWSXP, sizeof block));
  std::memcpy(RAW(VECTOR_ELT(result, 0)), &block, sizeof block);
  SET_VECTOR_ELT(result, 1, Rf_mkString(file));
  SET_VECTOR_ELT(result, 2, Rf_mkString(symbol));
  UNPROTECT(1);
  return result;
}

}  // namespace detail
}  // namespace hgibbs

#endif
