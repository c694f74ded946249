#include "predict/linear_predictor.h"

#include <algorithm>

#include "pair.h"
#include "predict/keyed_rng.h"
#include "random/normal.h"

namespace hgibbs::predict {
namespace {

// Eight rows at a time stay in registers across the columns.
void fixed_part(const LinearPredictor& p, Range range, const double* b,
                double* eta) {
  constexpr Index kPairs = 4;
  Index i = range.first;
  for (; i + 2 * kPairs <= range.end; i += 2 * kPairs, eta += 2 * kPairs) {
    std::array<Pair, kPairs> sums{};
#pragma GCC unroll 4
    for (Index k = 0; k < kPairs; ++k) sums[k] = pair_at(p.offset + i + 2 * k);
    for (Index j = 0; j < p.width; ++j) {
      const double* x = p.columns + j * p.rows + i;
#pragma GCC unroll 4
      for (Index k = 0; k < kPairs; ++k) sums[k] += pair_at(x + 2 * k) * b[j];
    }
#pragma GCC unroll 4
    for (Index k = 0; k < kPairs; ++k) {
      eta[2 * k] = sums[k][0];
      eta[2 * k + 1] = sums[k][1];
    }
  }
  for (; i < range.end; ++i) {
    double sum = p.offset[i];
    for (Index j = 0; j < p.width; ++j) sum += p.columns[j * p.rows + i] * b[j];
    *eta++ = sum;
  }
}

void add_fitted_levels(const GroupTerm& term, Index rows, Range range,
                       const double* effects, double* eta) {
  const int* level = term.level + range.first;
  const Index levels = term.levels;
  for (Index c = 0; c < term.width; ++c) {
    const double* z = term.columns + c * rows + range.first;
    const double* u = effects + term.first_effect + c * levels;
    for (Index i = 0; i < range.size(); ++i) {
      if (level[i] < levels) eta[i] += z[i] * u[level[i]];
    }
  }
}

void draw_effects(const GroupTerm& term, Index draw, Index level, Values& u) {
  Rng rng = keyed_rng(term.seed, draw, level);
  const double* root = term.roots + draw * term.width * term.width;
  std::fill(u.begin(), u.end(), 0.0);
  for (Index k = 0; k < term.width; ++k, root += term.width) {
    const double normal = standard_normal(rng);
    for (Index c = k; c < term.width; ++c) u[c] += root[c] * normal;
  }
}

void add_new_levels(const GroupTerm& term, Index rows, Range range, Index draw,
                    double* eta) {
  Values u(term.width);
  Index drawn = -1;
  for (Index i = range.first; i < range.end; ++i) {
    if (term.level[i] < term.levels) continue;
    if (term.level[i] != drawn) draw_effects(term, draw, term.level[i], u);
    drawn = term.level[i];
    for (Index c = 0; c < term.width; ++c) {
      eta[i - range.first] += term.columns[c * rows + i] * u[c];
    }
  }
}

}  // namespace

void LinearPredictor::evaluate(Range range, Index draw, double* eta) const {
  fixed_part(*this, range, coefficients + draw * width, eta);
  for (const GroupTerm& term : terms) {
    if (!effects.empty()) {
      add_fitted_levels(term, rows, range, effects[draw], eta);
    }
    if (term.roots != nullptr) add_new_levels(term, rows, range, draw, eta);
  }
}

}  // namespace hgibbs::predict
