#include "gaussian/cross_product.h"

#include <algorithm>
#include <numeric>

#include "linalg/dense.h"

namespace hgibbs {
namespace {

using Codes = std::vector<std::int32_t>;

// 0, ..., count - 1 in the order of their keys, which are below `bound`.
template <class Key>
Codes sorted_by_key(Index count, Index bound, Key key) {
  Codes next(bound + 1);
  for (Index i = 0; i < count; ++i) ++next[key(i) + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  Codes order(count);
  for (std::int32_t i = 0; i < count; ++i) order[next[key(i)]++] = i;
  return order;
}

// X'WX, in slices so that the weighted copy of X stays small.
Values dense_product(Index rows, const Factor& factor, const double* weights) {
  constexpr Index kSlice = 2048;
  const Eigen::Map<const Matrix> x(factor.columns, rows, factor.width);
  Matrix total = Matrix::Zero(factor.width, factor.width);
  for (Index first = 0; first < rows; first += kSlice) {
    const Index count = std::min(kSlice, rows - first);
    Matrix weighted = x.middleRows(first, count);
    if (weights != nullptr) {
      weighted.array().colwise() *=
          Eigen::Map<const Eigen::ArrayXd>(weights + first, count);
    }
    total += cross_product(x.middleRows(first, count), weighted);
  }
  return {total.data(), total.data() + total.size()};
}

}  // namespace

CrossProduct::CrossProduct(const Design& design, const Factor& target,
                           const Factor& source, const double* weights)
    : target_width_(target.width), source_width_(source.width) {
  if (&target == &source && target.levels == 1 && target.columns != nullptr) {
    ranges_ = {{0, 1}};
    order_ = sources_ = {0};
    values_ = dense_product(design.rows, target, weights);
    return;
  }
  Codes cell = find_cells(design.rows, target, source);
  sort_cells(target, cell);
  const Index block = target.width * source.width;
  values_.resize(cells() * block);
  for (Index entry = 0; entry < block; ++entry) {
    const double* left = design.column(target, entry % target.width);
    const double* right = design.column(source, entry / target.width);
    for (Index i = 0; i < design.rows; ++i) {
      values_[cell[i] * block + entry] +=
          or_one(weights, i) * or_one(left, i) * or_one(right, i);
    }
  }
  all_ones_ = std::all_of(values_.begin(), values_.end(),
                          [](double value) { return value == 1; });
}

// Lists the pairs of levels that occur, and gives each row's pair.
Codes CrossProduct::find_cells(Index rows, const Factor& target,
                               const Factor& source) {
  Codes cell(rows);
  Codes latest_cell(source.levels, -1);
  const Codes order = sorted_by_key(
      rows, target.levels, [&](Index i) { return target.level_of(i); });
  auto row = order.begin();
  for (Index level = 0; level < target.levels; ++level) {
    const auto first = static_cast<std::int32_t>(cells());
    for (; row != order.end() && target.level_of(*row) == level; ++row) {
      const Index other = source.level_of(*row);
      if (latest_cell[other] < first) {
        latest_cell[other] = static_cast<std::int32_t>(cells());
        sources_.push_back(static_cast<std::int32_t>(other));
      }
      cell[*row] = latest_cell[other];
    }
    ranges_.push_back({first, static_cast<std::int32_t>(cells())});
  }
  return cell;
}

void CrossProduct::sort_cells(const Factor& target, Codes& cell) {
  order_ = sorted_by_key(levels(), cells() + 1, [&](Index level) {
    return end(level) - begin(level);
  });
  Codes shifts(levels());
  Codes sorted;
  sorted.reserve(cells());
  for (const Index level : order_) {
    auto& [first, last] = ranges_[level];
    shifts[level] = static_cast<std::int32_t>(sorted.size()) - first;
    sorted.insert(sorted.end(), &sources_[first], sources_.data() + last);
    first += shifts[level];
    last += shifts[level];
  }
  sources_ = std::move(sorted);
  for (Index i = 0; i < length(cell); ++i)
    cell[i] += shifts[target.level_of(i)];
}

void CrossProduct::multiply(const Values& x, Values& product) const {
  const double* effects = x.data();
  const std::int32_t* source = sources_.data();
  const double* value = values_.data();
  if (target_width_ == 1 && source_width_ >= 8) {
    sum_cells(product.data(), [=, width = source_width_](Index c) {
      using Row = Eigen::Map<const Vector>;
      return Row(value + c * width, width)
          .dot(Row(effects + source[c] * width, width));
    });
  } else if (target_width_ * source_width_ > 1) {
    Index r = 0;
    double* out = product.data();
    for (; r + 4 <= target_width_; r += 4) multiply_rows<4>(r, effects, out);
    for (; r + 2 <= target_width_; r += 2) multiply_rows<2>(r, effects, out);
    for (; r < target_width_; ++r) multiply_rows<1>(r, effects, out);
  } else if (all_ones_) {
    sum_cells(product.data(), [=](Index c) { return effects[source[c]]; });
  } else {
    sum_cells(product.data(),
              [=](Index c) { return value[c] * effects[source[c]]; });
  }
}

template <class Term>
void CrossProduct::sum_cells(double* product, Term term) const {
  for (const Index level : order_) {
    const Index last = end(level);
    Index cell = begin(level);
    double total = 0;
    for (; cell + 4 <= last; cell += 4) {
      total +=
          (term(cell) + term(cell + 1)) + (term(cell + 2) + term(cell + 3));
    }
    for (; cell < last; ++cell) total += term(cell);
    product[level] = total;
  }
}

template <int kRows>
void CrossProduct::multiply_rows(Index first, const double* x,
                                 double* product) const {
  using Rows = Eigen::Matrix<double, kRows, 1>;
  for (const Index level : order_) {
    const double* block =
        values_.data() + begin(level) * source_width_ * target_width_ + first;
    Rows total = Rows::Zero();
    for (Index cell = begin(level); cell < end(level); ++cell) {
      const double* effects = x + source_level(cell) * source_width_;
      Rows term = Rows::Zero();
      for (Index c = 0; c < source_width_; ++c, block += target_width_) {
        term += Eigen::Map<const Rows>(block) * effects[c];
      }
      total += term;
    }
    Eigen::Map<Rows>(product + level * target_width_ + first) = total;
  }
}

CrossProducts::CrossProducts(const Design& design, const double* weights)
    : count_(length(design.factors)) {
  for (const Factor& target : design.factors) {
    for (const Factor& source : design.factors) {
      products_.emplace_back(design, target, source, weights);
    }
  }
}

Effects sum_by_level(const Design& design, const Values& h) {
  Effects sums;
  for (const Factor& factor : design.factors) {
    Values& sum = sums.emplace_back(factor.size());
    for (Index j = 0; j < factor.width; ++j) {
      const double* column = design.column(factor, j);
      for (Index i = 0; i < design.rows; ++i) {
        sum[factor.level_of(i) * factor.width + j] += h[i] * or_one(column, i);
      }
    }
  }
  return sums;
}

}  // namespace hgibbs
