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

// Each vector holds `count` rows.
template <Index kVectors>
[[gnu::always_inline]] inline void add_tile(const FactorRows& rows,
                                            const double* effects, Index row,
                                            Index count, const double* base,
                                            double* eta) {
  Vec total[kVectors];
#pragma GCC unroll 8
  for (Index v = 0; v < kVectors; ++v)
    total[v] = load(base + row + v * kLanes, count);
  const double* column = rows.columns + row;
  for (Index j = 0; j < rows.width; ++j, column += rows.stride) {
#pragma GCC unroll 8
    for (Index v = 0; v < kVectors; ++v)
      total[v] += effects[j] * load(column + v * kLanes, count);
  }
#pragma GCC unroll 8
  for (Index v = 0; v < kVectors; ++v)
    store(total[v], eta + row + v * kLanes, count);
}

inline void add_columns(const FactorRows rows, const double* effects,
                        const double* base, double* eta) {
  constexpr Index kVectors = 4;
  Index row = 0;
  for (; row + kVectors * kLanes <= rows.count; row += kVectors * kLanes) {
    add_tile<kVectors>(rows, effects, row, kLanes, base, eta);
  }
  for_vectors(rows.count - row, [=](Index i, Index n) {
    add_tile<1>(rows, effects, row + i, n, base, eta);
  });
}

// Memory is read fastest with many columns at once, but no more than the
// processor can fetch ahead.
inline void add_coefficients(const FactorRows& rows, const double* effects,
                             const double* base, double* eta) {
  constexpr Index kAtOnce = 16;
  if (rows.columns == nullptr || rows.width == 0) {
    const double effect = rows.width == 0 ? 0 : effects[0];
    return for_vectors(rows.count, [=](Index i, Index n) {
      store(load(base + i, n) + effect, eta + i, n);
    });
  }
  FactorRows some = rows;
  for (Index j = 0; j < rows.width; j += kAtOnce) {
    some.width = rows.width - j < kAtOnce ? rows.width - j : kAtOnce;
    some.columns = rows.columns + j * rows.stride;
    add_columns(some, effects + j, j == 0 ? base : eta, eta);
  }
}

inline void add_effects(const FactorRows& rows, const double* effects,
                        const double* base, double* eta) {
  if (rows.level == nullptr) return add_coefficients(rows, effects, base, eta);
  if (rows.columns == nullptr) {
    return for_vectors(rows.count, [=](Index i, Index n) {
      store(load(base + i, n) + gather(effects, rows.level + i, 1, n), eta + i,
            n);
    });
  }
  for (Index j = 0; j < rows.width; ++j, base = eta) {
    const double* column = rows.columns + j * rows.stride;
    for_vectors(rows.count, [=](Index i, Index n) {
      const Vec effect = gather(effects + j, rows.level + i, rows.width, n);
      store(load(base + i, n) + effect * load(column + i, n), eta + i, n);
    });
  }
}

inline void keep_accepted(Index count, const std::int32_t* level,
                          const double* margin, RowValues tried,
                          RowValues kept) {
  for_vectors(count, [=](Index i, Index n) {
    const auto accepted = gather(margin, level + i, 1, n) > 0;
    store(accepted ? load(tried.eta + i, n) : load(kept.eta + i, n),
          kept.eta + i, n);
    store(accepted ? load(tried.excess + i, n) : load(kept.excess + i, n),
          kept.excess + i, n);
  });
}

inline double settle_margins(Index count, double* changes, double* margins) {
  Vec total{};
  for_vectors(count, [=, &total](Index i, Index n) {
    const Vec change = load(changes + i, n);
    const Vec margin = load(margins + i, n) + change;
    store(margin, changes + i, n);
    store(margin, margins + i, n);
    total += margin > 0 ? change : Vec{};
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
