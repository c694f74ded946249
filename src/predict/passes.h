// Passes over a quantity that has a value for every row and draw. They work in
// small tiles, on the caller's crew, and the threads change no result.
#ifndef HGIBBS_PREDICT_PASSES_H
#define HGIBBS_PREDICT_PASSES_H

#include <functional>

#include "predict/linear_predictor.h"

namespace hgibbs::predict {

// Random values are keyed by the first row of a tile, so every pass cuts the
// rows at multiples of this.
constexpr Index kTileRows = 128;

struct Quantity {
  Index rows;
  Index draws;
  Index layers;  // values for each row and draw: one, or one for each category

  // Writes a rows x layers matrix for one draw and at most kTileRows rows.
  std::function<void(Range rows, Index draw, double* out)> evaluate;
};

// Fills these rows of a draws x rows x layers array, in which row i has the
// place places[i].
void write_draws(const Quantity& quantity, Range rows, const int* places,
                 double* out);

// Writes some statistics of one row's draws, `stride` apart. Each job calls a
// copy of its own, which may hold scratch space.
using Statistics = std::function<void(Index row, const double* draws,
                                      double* out, Index stride)>;

// Fills these rows of a rows x layers x statistics array.
void write_statistics(const Quantity& quantity, Range rows,
                      const Statistics& statistics, double* out);

struct Strata {
  Index count;
  const int* stratum;  // of each row, from zero; runs of one are fastest
  const double* weight;
};

// Adds these rows' weighted values to a draws x strata x layers array.
void add_weighted(const Quantity& quantity, Range rows, const Strata& strata,
                  double* out);

}  // namespace hgibbs::predict

#endif
