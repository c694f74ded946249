// Passes over the rows of a regression; simd/kernels.h says what each does.
#ifndef HGIBBS_SIMD_ROWS_H
#define HGIBBS_SIMD_ROWS_H

#include "simd/math.h"

namespace hgibbs::simd {
namespace {

inline Vec gather(const double* x, const std::int32_t* level, Index stride,
                  Index count) {
  Vec result{};
#pragma GCC unroll 8
  for (Index lane = 0; lane < count; ++lane)
    result[lane] = x[level[lane] * stride];
  return result;
}

template <Index kCount>
void add_columns(const double* columns, Index stride, const double* effects,
                 Index count, double* eta) {
  Vec effect[kCount];
#pragma GCC unroll 4
  for (Index j = 0; j < kCount; ++j) effect[j] = broadcast(effects[j]);
  for_vectors(count, [&](Index i, Index n) {
    Vec total = load(eta + i, n);
#pragma GCC unroll 4
    for (Index j = 0; j < kCount; ++j) {
      total += effect[j] * load(columns + j * stride + i, n);
    }
    store(total, eta + i, n);
  });
}

inline void add_coefficients(const FactorRows& rows, const double* effects,
                             double* eta) {
  if (rows.columns == nullptr) {
    for_vectors(rows.count, [=, effect = effects[0]](Index i, Index n) {
      store(load(eta + i, n) + effect, eta + i, n);
    });
    return;
  }
  Index j = 0;
  for (; j + 4 <= rows.width; j += 4) {
    add_columns<4>(rows.columns + j * rows.stride, rows.stride, effects + j,
                   rows.count, eta);
  }
  for (; j < rows.width; ++j) {
    add_columns<1>(rows.columns + j * rows.stride, rows.stride, effects + j,
                   rows.count, eta);
  }
}

inline void add_effects(const FactorRows& rows, const double* effects,
                        double* eta) {
  if (rows.level == nullptr) return add_coefficients(rows, effects, eta);
  if (rows.columns == nullptr) {
    return for_vectors(rows.count, [=](Index i, Index n) {
      store(load(eta + i, n) + gather(effects, rows.level + i, 1, n), eta + i,
            n);
    });
  }
  for (Index j = 0; j < rows.width; ++j) {
    const double* column = rows.columns + j * rows.stride;
    for_vectors(rows.count, [=](Index i, Index n) {
      const Vec effect = gather(effects + j, rows.level + i, rows.width, n);
      store(load(eta + i, n) + effect * load(column + i, n), eta + i, n);
    });
  }
}

inline double subtract_stand_in(Index count, const double* eta,
                                const double* linear, const double* weights,
                                double* log_likelihood) {
  Vec total{};
  for_vectors(count, [=, &total](Index i, Index n) {
    const Vec x = load(eta + i, n);
    const Vec excess =
        load(log_likelihood + i, n) -
        x * (load(linear + i, n) - 0.5 * x * load(weights + i, n));
    store(excess, log_likelihood + i, n);
    total += excess;
  });
  return sum(total);
}

inline double keep_accepted(Index count, const std::int32_t* level,
                            const double* margin, RowValues tried,
                            RowValues kept) {
  Vec total{};
  for_vectors(count, [=, &total](Index i, Index n) {
    const auto accepted = gather(margin, level + i, 1, n) > 0;
    const Vec excess =
        accepted ? load(tried.excess + i, n) : load(kept.excess + i, n);
    store(accepted ? load(tried.eta + i, n) : load(kept.eta + i, n),
          kept.eta + i, n);
    store(excess, kept.excess + i, n);
    total += excess;
  });
  return sum(total);
}

// A chain that is far out comes in by steps in proportion to its distance. One
// long jump could be refused for ever, if the stand-in is wrong out there.
inline Vec proposal_spread(Vec z) { return max(0.35 * abs(z), 1.35); }

// A proposal is the spread times the t of slice/quantile_slice.cpp: for v
// uniform on (-1, 1), t = v s with s = (1 - v^2)^(-1/4), and dt/dv is (s + s^5)
// / 2.
inline void propose_standard(Index count, const double* current, double* tried,
                             double* log_odds) {
  for_vectors(count, [=](Index i, Index n) {
    const Vec old = load(current + i, n);
    const Vec v = 2 * load(tried + i, n) - 1;
    const Vec room = sqrt((1 - v) * (1 + v));
    const Vec stretch = proposal_spread(old) / sqrt(room);
    const Vec z = v * stretch;
    const Vec back_t = old / proposal_spread(z);
    const Vec half = 0.5 * back_t * back_t;
    const Vec back_s2 = half + sqrt(half * half + 1);
    const Vec back_slope =
        proposal_spread(z) * sqrt(back_s2) * (1 + back_s2 * back_s2);
    const Vec slopes = stretch * (1 + room * room) / (room * room * back_slope);
    store(z, tried + i, n);
    store(log(slopes) + 0.5 * (old * old - z * z), log_odds + i, n);
  });
}

inline void minus_log(Index count, double* x) {
  for_vectors(count,
              [=](Index i, Index n) { store(-log(load(x + i, n)), x + i, n); });
}

}  // namespace
}  // namespace hgibbs::simd

#endif
