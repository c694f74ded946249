#include "predict/linear_predictor.h"

#include <algorithm>

#include "predict/keyed_rng.h"
#include "random/normal.h"

namespace hgibbs::predict {
namespace {

void draw_effects(const NewTerm& term, Index draw, Index level, Values& u) {
  Rng rng = keyed_rng(term.seed, draw, level);
  const double* root = term.roots + draw * term.width * term.width;
  std::fill(u.begin(), u.end(), 0.0);
  for (Index k = 0; k < term.width; ++k, root += term.width) {
    const double normal = standard_normal(rng);
    for (Index c = k; c < term.width; ++c) u[c] += root[c] * normal;
  }
}

void add_new_effects(const NewTerm& term, Index rows, Range range, Index draw,
                     double* eta) {
  Values u(term.width);
  Index drawn = -1;
  for (Index i = range.first; i < range.end; ++i) {
    if (term.level[i] < 0) continue;
    if (term.level[i] != drawn) draw_effects(term, draw, term.level[i], u);
    drawn = term.level[i];
    for (Index c = 0; c < term.width; ++c) {
      eta[i - range.first] += term.columns[c * rows + i] * u[c];
    }
  }
}

// Each draw's effects lie far from the last's, so they are asked for early.
[[gnu::always_inline]] inline void prefetch(const FittedTerm& term, Range range,
                                            const double* effects) {
  for (Index c = 0; c < term.width; ++c) {
    const double* column = effects + term.first_effect + c * term.levels;
    for (Index i = range.first; i < range.end; i += 4) {
      __builtin_prefetch(column + term.level[i]);
    }
  }
}

}  // namespace

void LinearPredictor::evaluate(Range range, Index draw, double* eta) const {
  const Index count = range.size();
  kernels->add_effects({count, width, nullptr, columns + range.first, rows},
                       coefficients + draw * width, offset + range.first, eta);
  for (const FittedTerm& term : fitted_terms) {
    prefetch(term, range, effects[std::min(draw + 4, draws - 1)]);
    for (Index c = 0; c < term.width; ++c) {
      const double* column = term.columns + c * rows + range.first;
      kernels->add_effects({count, 1, term.level + range.first, column, rows},
                           effects[draw] + term.first_effect + c * term.levels,
                           eta, eta);
    }
  }
  for (const NewTerm& term : new_terms) {
    add_new_effects(term, rows, range, draw, eta);
  }
}

}  // namespace hgibbs::predict
