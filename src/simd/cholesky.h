// The Cholesky factor of a large dense matrix, by tiles that stay in registers.
#ifndef HGIBBS_SIMD_CHOLESKY_H
#define HGIBBS_SIMD_CHOLESKY_H

#include "simd/vec.h"

namespace hgibbs::simd {
namespace {

constexpr Index kTileVectors = 3;
constexpr Index kTileColumns = 4;
constexpr Index kPanelColumns = 48;
constexpr Index kManyColumns = 500;

// A square matrix, by column, and the finished columns that update the others.
struct Sweep {
  double* matrix;
  Index order;
  Index first;
  Index end;
};

// Each vector holds `count` rows.
template <Index kVectors, Index kColumns>
[[gnu::always_inline]] inline void update_tile(const Sweep& by, Index row,
                                               Index column, Index count) {
  Vec tile[kColumns][kVectors] = {};
  for (Index k = by.first; k < by.end; ++k) {
    const double* source = by.matrix + k * by.order;
#pragma GCC unroll 4
    for (Index v = 0; v < kVectors; ++v) {
      const Vec left = load(source + row + v * kLanes, count);
#pragma GCC unroll 4
      for (Index c = 0; c < kColumns; ++c) {
        tile[c][v] += left * source[column + c];
      }
    }
  }
#pragma GCC unroll 4
  for (Index c = 0; c < kColumns; ++c) {
#pragma GCC unroll 4
    for (Index v = 0; v < kVectors; ++v) {
      double* target = by.matrix + (column + c) * by.order + row + v * kLanes;
      store(load(target, count) - tile[c][v], target, count);
    }
  }
}

template <Index kVectors>
[[gnu::always_inline]] inline void update_rows(const Sweep& by, Index row,
                                               Index count, Index column,
                                               Index end) {
  if (end > row + kVectors * kLanes) end = row + kVectors * kLanes;
  for (; column + kTileColumns <= end; column += kTileColumns) {
    update_tile<kVectors, kTileColumns>(by, row, column, count);
  }
  for (; column < end; ++column) {
    update_tile<kVectors, 1>(by, row, column, count);
  }
}

// The odd rows go first, where there are few columns left of the diagonal.
inline void update_columns(const Sweep by, Index first, Index end) {
  if (by.first == by.end) return;
  const Index odd = (by.order - first) % kLanes;
  if (odd > 0) {
    update_rows<1>(by, first, odd, first, end);
  }
  Index row = first + odd;
  for (; (by.order - row) % (kTileVectors * kLanes) != 0; row += kLanes) {
    update_rows<1>(by, row, kLanes, first, end);
  }
  for (; row < by.order; row += kTileVectors * kLanes) {
    if (end - first > kManyColumns) allow_interrupt();
    update_rows<kTileVectors>(by, row, kLanes, first, end);
  }
}

inline void cholesky(double* matrix, Index order) {
  const auto until = [=](Index end) { return end < order ? end : order; };
  for (Index panel = 0; panel < order; panel += kPanelColumns) {
    const Index panel_end = until(panel + kPanelColumns);
    for (Index j = panel; j < panel_end; ++j) {
      const Index tile = j - j % kTileColumns;
      if (j == tile) {
        update_columns({matrix, order, panel, j}, j, until(j + kTileColumns));
      }
      update_columns({matrix, order, tile, j}, j, j + 1);
      double* column = matrix + j * order + j;
      const double inverse = 1 / __builtin_sqrt(*column);
      for_vectors(order - j, [=](Index i, Index count) {
        store(inverse * load(column + i, count), column + i, count);
      });
    }
    update_columns({matrix, order, panel, panel_end}, panel_end, order);
  }
}

}  // namespace
}  // namespace hgibbs::simd

#endif
