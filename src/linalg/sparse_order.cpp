#include "linalg/sparse_order.h"

#include "linalg/eigen.h"  // before the rest of Eigen

#include <Eigen/OrderingMethods>
#include <algorithm>
#include <memory>
#include <numeric>
#include <tuple>

#include "chain/interrupt.h"

namespace hgibbs {
namespace {

using Places = std::vector<std::int32_t>;

constexpr std::int32_t kNone = -1;
constexpr double kMostEntries = 2e8;
constexpr Index kManyEntries = 50000;

// Rough costs, in nanoseconds.
constexpr double kPerColumn = 8;
constexpr double kPerSparseEntry = 3;
constexpr double kSparseOperation = 0.7;
constexpr double kPerDenseEntry = 1;
constexpr double kDenseOperation = 0.04;

Places inverse(const Places& order) {
  Places place(order.size());
  for (std::int32_t j = 0; j < length(order); ++j) place[order[j]] = j;
  return place;
}

// Approximate minimum degree (Amestoy, Davis and Duff, 1996). The entries are
// sorted, so that the result does not depend on how they were listed.
Places minimum_degree(const SymmetricShape& shape) {
  std::vector<Eigen::Triplet<float>> entries;
  entries.reserve(2 * shape.rows.size() + shape.size);
  for (int j = 0; j < shape.size; ++j) entries.emplace_back(j, j, 1);
  for (Index e = 0; e < length(shape.rows); ++e) {
    entries.emplace_back(shape.rows[e], shape.columns[e], 1);
    entries.emplace_back(shape.columns[e], shape.rows[e], 1);
  }
  Eigen::SparseMatrix<float> matrix(shape.size, shape.size);
  matrix.setFromTriplets(entries.begin(), entries.end());
  Eigen::PermutationMatrix<Eigen::Dynamic> order;
  Eigen::AMDOrdering<int>()(matrix.selfadjointView<Eigen::Lower>(), order);
  const int* first = order.indices().data();
  return inverse({first, first + shape.size});
}

Places find_places(const SymmetricShape& shape) {
  const auto places = std::make_shared<Places>();
  run_abandonable(length(shape.rows) > kManyEntries,
                  [shape, places] { *places = minimum_degree(shape); });
  return std::move(*places);
}

// The entries of a factor, found row by row along the elimination tree (Liu,
// 1990).
class Fill {
 public:
  Fill(const SymmetricShape& shape, const Places& place)
      : earlier_(Lists<std::int32_t>::of(shape.size, [&](auto add) {
          for (Index e = 0; e < length(shape.rows); ++e) {
            const auto [j, i] =
                std::minmax(place[shape.rows[e]], place[shape.columns[e]]);
            add(i, j);
          }
        })) {}

  // Calls visit(row, column) for those in the first `columns` columns. Gives
  // false, and stops early, if there are too many.
  template <class Visit>
  bool for_each(Index columns, Visit visit) const {
    Places parent(columns, kNone);
    Places seen_in(columns, kNone);
    double count = 0;
    for (std::int32_t i = 0; i < length(earlier_.starts) - 1; ++i) {
      if (i % 64 == 63) allow_interrupt();
      if (i < columns) visit(i, seen_in[i] = i);
      for (const auto* first = earlier_.begin(i); first != earlier_.end(i);
           ++first) {
        for (auto j = *first; j < columns && seen_in[j] != i; j = parent[j]) {
          if (parent[j] == kNone) parent[j] = i;
          seen_in[j] = i;
          visit(i, j);
          ++count;
        }
      }
      if (count > kMostEntries) return false;
    }
    return true;
  }

 private:
  Lists<std::int32_t> earlier_;  // each row's entries up to the diagonal
};

struct Column {
  std::int32_t entries = 0;
  std::int32_t parent = kNone;
  std::int32_t longest = 0;  // the most entries here or in a descendant
  std::int32_t height = 0;
};

// Any order with children before parents gives the same fill. This one puts the
// long columns last, and short ones that do not wait for each other together.
Places longest_last(std::vector<Column>& columns) {
  for (Column& column : columns) {
    column.longest = std::max(column.longest, column.entries);
    if (column.parent == kNone) continue;
    Column& parent = columns[column.parent];
    parent.longest = std::max(parent.longest, column.longest);
    parent.height = std::max(parent.height, column.height + 1);
  }
  Places order(columns.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](Index a, Index b) {
    return std::tie(columns[a].longest, columns[a].height) <
           std::tie(columns[b].longest, columns[b].height);
  });
  return order;
}

}  // namespace

SparseOrder::SparseOrder(const SymmetricShape& shape)
    : place(find_places(shape)) {
  std::vector<Column> columns(shape.size);
  const auto count = [&](std::int32_t i, Index j) {
    if (++columns[j].entries == 2) columns[j].parent = i;
  };
  if (!Fill(shape, place).for_each(shape.size, count)) return;
  const Places order = longest_last(columns);
  const Places moved = inverse(order);
  for (std::int32_t& j : place) j = moved[j];

  double head_cost = 0;
  double head_entries = 0;
  for (Index j = 0;; ++j) {
    const auto tail = static_cast<double>(shape.size - j);
    const double total =
        head_cost +
        square(tail) * (kPerDenseEntry + kDenseOperation * tail / 6);
    if (total < cost) {
      cost = total;
      head = j;
      entries = head_entries + square(tail);
    }
    if (j == shape.size) return;
    const double own = columns[order[j]].entries;
    head_entries += own;
    head_cost +=
        kPerColumn + own * (kPerSparseEntry + kSparseOperation * own / 2);
  }
}

Lists<std::int32_t> head_rows(const SymmetricShape& shape,
                              const SparseOrder& order) {
  const Fill fill(shape, order.place);
  return Lists<std::int32_t>::of(order.head, [&](auto add) {
    fill.for_each(order.head, [&](std::int32_t i, Index j) { add(j, i); });
  });
}

}  // namespace hgibbs
