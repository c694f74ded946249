#include "predict/passes.h"

#include <algorithm>
#include <memory>

#include "chain/threads.h"
#include "pair.h"

namespace hgibbs::predict {
namespace {

// Enough to write several cache lines of a row's draws at once.
constexpr Index kTileDraws = 64;

template <class Work>
void share_tiles(Range rows, const Work& work) {
  for_each_range(rows.size(), kTileRows, [&](Index first, Index end) {
    work(Range{rows.first + first, rows.first + end});
  });
}

// Writes each row's draws together, at start(row, layer).
template <class Start>
void write_tile(const Quantity& quantity, Range rows, const Start& start) {
  // The spare line keeps a row's draws from competing for one set of the cache.
  const Index per_draw = rows.size() * quantity.layers + 8;
  Values tile(per_draw * kTileDraws);
  for (Index first = 0; first < quantity.draws; first += kTileDraws) {
    const Index draws = std::min(kTileDraws, quantity.draws - first);
    for (Index s = 0; s < draws; ++s) {
      quantity.evaluate(rows, first + s, &tile[s * per_draw]);
    }
    const double* from = tile.data();
    for (Index layer = 0; layer < quantity.layers; ++layer) {
      for (Index i = rows.first; i < rows.end; ++i, ++from) {
        double* to = start(i, layer) + first;
#pragma GCC unroll 8
        for (Index s = 0; s < draws; ++s) to[s] = from[s * per_draw];
      }
    }
  }
}

double dot(const double* a, const double* b, Index count) {
  Pair even{};
  Pair odd{};
  Index i = 0;
  for (; i + 4 <= count; i += 4) {
    even += pair_at(a + i) * pair_at(b + i);
    odd += pair_at(a + i + 2) * pair_at(b + i + 2);
  }
  double total = (even[0] + odd[0]) + (even[1] + odd[1]);
  for (; i < count; ++i) total += a[i] * b[i];
  return total;
}

std::vector<Range> runs_in(const int* stratum, Range rows) {
  std::vector<Range> runs;
  for (Index i = rows.first; i < rows.end; ++i) {
    if (runs.empty() || stratum[i] != stratum[i - 1]) runs.push_back({i, i});
    ++runs.back().end;
  }
  return runs;
}

void add_tile(const Quantity& quantity, Range rows, Range draws,
              const Strata& strata, double* out) {
  const std::vector<Range> runs = runs_in(strata.stratum, rows);
  Values values(rows.size() * quantity.layers);
  for (Index draw = draws.first; draw < draws.end; ++draw) {
    quantity.evaluate(rows, draw, values.data());
    const double* from = values.data();
    for (Index layer = 0; layer < quantity.layers; ++layer) {
      for (const Range& run : runs) {
        const Index column = layer * strata.count + strata.stratum[run.first];
        out[column * quantity.draws + draw] +=
            dot(from, strata.weight + run.first, run.size());
        from += run.size();
      }
    }
  }
}

}  // namespace

void write_draws(const Quantity& quantity, Range rows, const int* places,
                 double* out) {
  share_tiles(rows, [&](Range tile) {
    write_tile(quantity, tile, [&](Index i, Index layer) {
      return out + (layer * quantity.rows + places[i]) * quantity.draws;
    });
  });
}

void write_statistics(const Quantity& quantity, Range rows,
                      const Statistics& statistics, double* out) {
  share_tiles(rows, [&](Range tile) {
    const std::unique_ptr<double[]> draws(  // a vector would be zeroed
        new double[tile.size() * quantity.draws * quantity.layers]);
    const auto start = [&](Index i, Index layer) {
      return &draws[(layer * tile.size() + i - tile.first) * quantity.draws];
    };
    write_tile(quantity, tile, start);
    const Statistics own = statistics;  // NOLINT(*-copy-initialization)
    for (Index layer = 0; layer < quantity.layers; ++layer) {
      for (Index i = tile.first; i < tile.end; ++i) {
        own(i, start(i, layer), out + layer * quantity.rows + i,
            quantity.layers * quantity.rows);
      }
    }
  });
}

// Each job owns some draws, and adds the rows in order.
void add_weighted(const Quantity& quantity, Range rows, const Strata& strata,
                  double* out) {
  for_each_range(quantity.draws, kTileDraws, [&](Index first, Index end) {
    for (Index row = rows.first; row < rows.end; row += kTileRows) {
      add_tile(quantity, {row, std::min(row + kTileRows, rows.end)},
               {first, end}, strata, out);
    }
  });
}

}  // namespace hgibbs::predict
