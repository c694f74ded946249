#include "gaussian/sparse_matrix.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "chain/threads.h"

namespace hgibbs {
namespace {

constexpr Index kLongestPiece = 64;
constexpr Index kLeastBand = Index{1} << 17U;  // entries

// Are the entries counts, and so small that repeating an index is cheaper than
// storing them?
bool are_small_counts(const Values& values) {
  double total = 0;
  for (const double value : values) {
    if (!(value >= 0 && value < 1e9) || value != static_cast<int>(value)) {
      return false;
    }
    total += value;
  }
  return total <= 1.5 * static_cast<double>(values.size());
}

// Tiles are as narrow as the fastest cache, unless that leaves pieces short.
unsigned choose_tile_bits(Index rows, Index columns, Index entries) {
  unsigned bits = 12;
  while (bits < 16 && 16 * rows * (columns >> bits) > entries) ++bits;
  return bits;
}

}  // namespace

// Deals one band's entries, row by row, into runs.
class SparseMatrix::Builder {
 public:
  Builder(unsigned tile_bits, Index column_count, bool ones)
      : tile_bits_(tile_bits),
        ones_(ones),
        open_((column_count >> tile_bits) + 1),
        runs_(open_.size() * kLongestPiece) {}

  void add(Index row, Index column, double value) {
    const Index tile = column >> tile_bits_;
    Piece& piece = open_[tile];
    for (auto left = ones_ ? static_cast<Index>(value) : 1; left > 0; --left) {
      piece.columns[piece.length] = column - (tile << tile_bits_);
      piece.values[piece.length] = value;
      if (++piece.length == kLongestPiece) close(row, tile);
    }
  }

  void end_row(Index row) {
    for (Index tile = 0; tile < length(open_); ++tile) {
      if (open_[tile].length > 0) close(row, tile);
    }
  }

  // The copies have no spare capacity.
  std::vector<Run> finish() const {
    std::vector<Run> used;
    std::copy_if(runs_.begin(), runs_.end(), std::back_inserter(used),
                 [](const Run& run) { return !run.rows.empty(); });
    return used;
  }

 private:
  struct Piece {
    Index length = 0;
    std::array<std::uint16_t, kLongestPiece> columns{};
    std::array<double, kLongestPiece> values{};
  };

  void close(Index row, Index tile) {
    Piece& piece = open_[tile];
    Run& run = runs_[tile * kLongestPiece + piece.length - 1];
    run.first_column = tile << tile_bits_;
    run.length = std::exchange(piece.length, 0);
    run.rows.push_back(static_cast<std::int32_t>(row));
    run.columns.insert(run.columns.end(), piece.columns.begin(),
                       piece.columns.begin() + run.length);
    if (ones_) return;
    run.values.insert(run.values.end(), piece.values.begin(),
                      piece.values.begin() + run.length);
  }

  unsigned tile_bits_;
  bool ones_;
  std::vector<Piece> open_;  // by tile
  std::vector<Run> runs_;    // by tile, then by length
};

SparseMatrix::SparseMatrix(const Codes& starts, const Codes& columns,
                           const Values& values, Index column_count) {
  const Index rows = length(starts) - 1;
  // Each band reads the whole vector, and must have the work to repay that.
  const Index band_size = std::max(kLeastBand, 2 * column_count);
  for (Index first = 0, end = 1; end <= rows; ++end) {
    if (end < rows && starts[end] - starts[first] < band_size) continue;
    bands_.push_back({std::exchange(first, end), end, {}});
  }
  const unsigned bits = choose_tile_bits(rows, column_count, length(values));
  const bool ones = are_small_counts(values);
  for_each_chunk(length(bands_), [&](Index b) {
    Builder builder(bits, column_count, ones);
    for (Index row = bands_[b].first_row; row < bands_[b].end_row; ++row) {
      for (Index i = starts[row]; i < starts[row + 1]; ++i) {
        builder.add(row, columns[i], values[i]);
      }
      builder.end_row(row);
    }
    bands_[b].runs = builder.finish();
  });
}

void SparseMatrix::multiply(const double* x, double* product) const {
  for_each_chunk(length(bands_), [&](Index b) {
    const Band& band = bands_[b];
    std::fill(product + band.first_row, product + band.end_row, 0);
    for (const Run& run : band.runs) {
      const auto add = run.values.empty() ? add_run<true> : add_run<false>;
      add(run, x + run.first_column, product);
    }
  });
}

template <bool kOnes>
void SparseMatrix::add_run(const Run& run, const double* x, double* product) {
  const std::uint16_t* columns = run.columns.data();
  const double* values = run.values.data();
  const auto term = [=](Index i) {
    return kOnes ? x[columns[i]] : values[i] * x[columns[i]];
  };
  Index i = 0;
  for (const Index row : run.rows) {
    const Index end = i + run.length;
    double total = 0;
    for (; i + 4 <= end; i += 4) {
      total += (term(i) + term(i + 1)) + (term(i + 2) + term(i + 3));
    }
    for (; i < end; ++i) total += term(i);
    product[row] += total;
  }
}

}  // namespace hgibbs
