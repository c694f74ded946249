// The order in which a sparse Cholesky factorisation takes its unknowns: a head
// of short columns, and then a tail that is treated as one dense matrix.
#ifndef HGIBBS_LINALG_SPARSE_ORDER_H
#define HGIBBS_LINALG_SPARSE_ORDER_H

#include <cstdint>
#include <numeric>

#include "core.h"

namespace hgibbs {

// Where a symmetric matrix has entries. Each may be listed in either triangle,
// and more than once. The diagonal need not be listed.
struct SymmetricShape {
  Index size = 0;
  std::vector<std::int32_t> rows;
  std::vector<std::int32_t> columns;

  void add(Index row, Index column) {
    rows.push_back(static_cast<std::int32_t>(row));
    columns.push_back(static_cast<std::int32_t>(column));
  }
};

// A list of numbers for each of 0, 1, ...: that of i is from starts[i] up to
// starts[i + 1].
template <class Item>
struct Lists {
  std::vector<std::int32_t> starts;
  std::vector<Item> items;

  // list(add) calls add(i, item) for every item.
  template <class List>
  static Lists of(Index count, List list) {
    std::vector<std::int32_t> next(count + 1);
    list([&](Index i, Item /*item*/) { ++next[i + 1]; });
    std::partial_sum(next.begin(), next.end(), next.begin());
    Lists lists{next, std::vector<Item>(next.back())};
    list([&](Index i, Item item) { lists.items[next[i]++] = item; });
    return lists;
  }

  const Item* begin(Index i) const { return items.data() + starts[i]; }
  const Item* end(Index i) const { return begin(i + 1); }
};

struct SparseOrder {
  explicit SparseOrder(const SymmetricShape& shape);

  // If the factor would be too large to hold, nothing else here has meaning.
  bool is_feasible() const { return std::isfinite(cost); }

  std::vector<std::int32_t> place;  // of each unknown
  Index head = 0;
  double entries = 0;      // that are stored for the factor
  double cost = HUGE_VAL;  // of a factorisation, roughly, in nanoseconds
};

// For each column of the head, the rows of the factor's entries, in order.
Lists<std::int32_t> head_rows(const SymmetricShape& shape,
                              const SparseOrder& order);

}  // namespace hgibbs

#endif
