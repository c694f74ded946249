#include "linalg/symmetric.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "chain/interrupt.h"

#define USE_FC_LEN_T
#include <R_ext/Lapack.h>

namespace hgibbs {
namespace {

constexpr double kOne = 1;
constexpr double kMinusOne = -1;
constexpr double kMinusHalf = -0.5;

struct Square {
  double* values;
  int order;

  double* operator()(Index row, Index column) const {
    return values + column * order + row;
  }
};

Square square_of(Index order, double* values) {
  return {values, static_cast<int>(order)};
}

// Narrow enough that the reference BLAS takes about a second at most.
int block_width(int order) {
  return static_cast<int>(std::clamp(8e8 / square(order), 16.0, 32.0));
}

// Calls visit(first, width, the number after them) for each block of `count`.
template <class Visit>
void for_each_block(int count, int most, Visit visit) {
  for (int first = 0; first < count; first += most) {
    allow_interrupt();
    const int width = std::min(most, count - first);
    visit(first, width, count - first - width);
  }
}

// a = L L'
bool factorise(Square a) {
  const int* n = &a.order;
  int status = 0;
  for_each_block(*n, 2 * block_width(*n), [&](int j, int width, int rest) {
    if (status != 0) return;
    F77_CALL(dsyrk)
    ("L", "N", &width, &j, &kMinusOne, a(j, 0), n, &kOne, a(j, j),
     n FCONE FCONE);
    F77_CALL(dpotrf)("L", &width, a(j, j), n, &status FCONE);
    if (status != 0 || rest == 0) return;
    F77_CALL(dgemm)
    ("N", "T", &rest, &width, &j, &kMinusOne, a(j + width, 0), n, a(j, 0), n,
     &kOne, a(j + width, j), n FCONE FCONE);
    F77_CALL(dtrsm)
    ("R", "L", "T", "N", &rest, &width, &kOne, a(j, j), n, a(j + width, j),
     n FCONE FCONE FCONE FCONE);
  });
  return status == 0;
}

// Replaces each block of columns of a lower triangle, from the diagonal down,
// with what change(first, width, rows, copy) makes of a copy of it.
template <class Change>
void change_lower_blocks(Square a, Change change) {
  const int most = 2 * block_width(a.order);
  for_each_block(a.order, most, [&](int j, int width, int rest) {
    const int rows = width + rest;
    Values copy(Index{rows} * width);
    for (Index c = 0; c < width; ++c) {
      std::copy_n(a(j + c, j + c), rows - c, &copy[c * rows + c]);
    }
    change(j, width, rows, copy);
    for (Index c = 0; c < width; ++c) {
      std::copy_n(&copy[c * rows + c], rows - c, a(j + c, j + c));
    }
  });
}

// a = inverse(L) a inverse(L)'
void whiten(Square a, Square root) {
  constexpr int kKind = 1;
  const int* n = &a.order;
  for_each_block(*n, block_width(*n), [&](int j, int width, int rest) {
    int status = 0;
    F77_CALL(dsygs2)
    (&kKind, "L", &width, a(j, j), n, root(j, j), n, &status FCONE);
    if (rest == 0) return;
    const int next = j + width;
    const auto subtract_half = [&] {
      F77_CALL(dsymm)
      ("R", "L", &rest, &width, &kMinusHalf, a(j, j), n, root(next, j), n,
       &kOne, a(next, j), n FCONE FCONE);
    };
    F77_CALL(dtrsm)
    ("R", "L", "T", "N", &rest, &width, &kOne, root(j, j), n, a(next, j),
     n FCONE FCONE FCONE FCONE);
    subtract_half();
    F77_CALL(dsyr2k)
    ("L", "N", &rest, &width, &kMinusOne, a(next, j), n, root(next, j), n,
     &kOne, a(next, next), n FCONE FCONE);
    subtract_half();
    allow_interrupt();
    F77_CALL(dtrsm)
    ("L", "L", "N", "N", &rest, &width, &kOne, root(next, next), n, a(next, j),
     n FCONE FCONE FCONE FCONE);
  });
}

struct Tridiagonal {
  Values diagonal;
  Values below;
  Values scales;  // of the reflections that led to it
};

// Leaves the reflections in `a`, below its diagonal.
Tridiagonal tridiagonalise(Square a) {
  const int* n = &a.order;
  Tridiagonal result{Values(*n), Values(*n), Values(*n)};
  Values work(Index{*n} * block_width(*n));
  for_each_block(*n, block_width(*n), [&](int j, int width, int rest) {
    const int rows = width + rest;
    F77_CALL(dlatrd)
    ("L", &rows, &width, a(j, j), n, &result.below[j], &result.scales[j],
     work.data(), n FCONE);
    for (int k = j; k < j + width; ++k) result.diagonal[k] = *a(k, k);
    if (rest == 0) return;
    allow_interrupt();
    F77_CALL(dsyr2k)
    ("L", "N", &rest, &width, &kMinusOne, a(j + width, j), n, &work[width], n,
     &kOne, a(j + width, j + width), n FCONE FCONE);
  });
  return result;
}

struct Spectrum {
  Values values;
  Values vectors;  // empty, if they are not wanted
};

void find_spectrum(Tridiagonal matrix, Spectrum& result) {
  auto n = static_cast<int>(result.values.size());
  int room = 20 * n;
  int integer_room = 10 * n;
  Values work(room);
  std::vector<int> integer_work(integer_room);
  std::vector<int> support(2 * result.values.size());
  double zero = 0;
  int unused = 0;
  int found = 0;
  int status = 0;
  F77_CALL(dstevr)
  (result.vectors.empty() ? "N" : "V", "A", &n, matrix.diagonal.data(),
   matrix.below.data(), &zero, &zero, &unused, &unused, &zero, &found,
   result.values.data(), result.vectors.data(), &n, support.data(), work.data(),
   &room, integer_work.data(), &integer_room, &status FCONE FCONE);
  if (status != 0) throw Refusal("A matrix in `cov` cannot be diagonalised.");
}

// This step has no blocks, and its time grows only with the order's square.
Spectrum spectrum_of(const Tridiagonal& matrix, bool with_vectors) {
  const Index order = length(matrix.diagonal);
  const auto result = std::make_shared<Spectrum>(
      Spectrum{Values(order), Values(with_vectors ? order * order : 0)});
  run_abandonable(order > 300,
                  [matrix, result] { find_spectrum(matrix, *result); });
  return std::move(*result);
}

// Undoes tridiagonalise() on each column of `vectors`.
void reflect_back(Square a, const Values& scales, Square vectors) {
  constexpr int kReflections = 32;
  constexpr int kColumns = 512;
  const int* n = &a.order;
  Values factor(Index{kReflections} * kReflections);
  Values work(Index{kReflections} * kColumns);
  for_each_block(*n - 1, kReflections, [&](int /*done*/, int count, int j) {
    const int rows = *n - 1 - j;
    F77_CALL(dlarft)
    ("F", "C", &rows, &count, a(j + 1, j), n, &scales[j], factor.data(),
     &count FCONE FCONE);
    for_each_block(*n, kColumns, [&](int first, int width, int /*rest*/) {
      F77_CALL(dlarfb)
      ("L", "N", "F", "C", &rows, &width, &count, a(j + 1, j), n, factor.data(),
       &count, vectors(j + 1, first), n, work.data(),
       &width FCONE FCONE FCONE FCONE);
    });
  });
}

}  // namespace

bool invert_symmetric(Index order, double* values) {
  const Square a = square_of(order, values);
  if (!factorise(a)) return false;
  change_lower_blocks(a, [&](int j, int width, int rows, Values& block) {
    std::fill(block.begin(), block.end(), 0);
    for (Index c = 0; c < width; ++c) block[c * rows + c] = 1;
    F77_CALL(dtrsm)
    ("L", "L", "N", "N", &rows, &width, &kOne, a(j, j), &a.order, block.data(),
     &rows FCONE FCONE FCONE FCONE);
  });
  change_lower_blocks(a, [&](int j, int width, int rows, Values& block) {
    F77_CALL(dtrmm)
    ("L", "L", "T", "N", &rows, &width, &kOne, a(j, j), &a.order, block.data(),
     &rows FCONE FCONE FCONE FCONE);
  });
  for (Index j = 0; j < order; ++j) {
    for (Index i = j + 1; i < order; ++i) *a(j, i) = *a(i, j);
  }
  return true;
}

Values eigenvalues(Index order, Values a) {
  return spectrum_of(tridiagonalise(square_of(order, a.data())), false).values;
}

Values diagonalise(Index order, Values& a, Values b) {
  const Square matrix = square_of(order, a.data());
  const Square root = square_of(order, b.data());
  if (!factorise(root)) {
    throw Refusal("A matrix in `cov` is not positive definite.");
  }
  whiten(matrix, root);
  const Tridiagonal reduced = tridiagonalise(matrix);
  Spectrum spectrum = spectrum_of(reduced, true);
  const Square basis = square_of(order, spectrum.vectors.data());
  reflect_back(matrix, reduced.scales, basis);
  const int* n = &root.order;
  const int most = std::max(block_width(*n), 200000 / *n);
  for_each_block(*n, most, [&](int j, int width, int /*rest*/) {
    F77_CALL(dtrsm)
    ("L", "L", "T", "N", n, &width, &kOne, root.values, n, basis(0, j),
     n FCONE FCONE FCONE FCONE);
  });
  a = std::move(spectrum.vectors);
  return spectrum.values;
}

}  // namespace hgibbs
