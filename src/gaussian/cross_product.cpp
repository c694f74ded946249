#include "gaussian/cross_product.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "chain/interrupt.h"
#include "chain/threads.h"
#include "linalg/dense.h"
#include "linalg/tall.h"

namespace hgibbs {
namespace {

using Column = Eigen::Map<const Vector>;

// The multiplications in a chunk that is worth a thread.
constexpr Index kChunkWork = Index{1} << 16U;

Codes counting_to(Index count) {
  Codes codes(count);
  std::iota(codes.begin(), codes.end(), 0);
  return codes;
}

// Where each key below `bound` would start, if the keys were sorted.
Codes sorted_starts(const std::int32_t* keys, Index count, Index bound) {
  Codes starts(bound + 1);
  for (Index i = 0; i < count; ++i) ++starts[keys[i] + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  return starts;
}

// Adds each row's weight * left * right to its level's sum; these lie `step`
// apart. Null columns are all ones.
void add_by_level(Index rows, const Factor& factor, const double* weights,
                  const double* left, const double* right, double* sums,
                  Index step) {
  const auto term = [=](Index i) {
    return or_one(weights, i) * or_one(left, i) * or_one(right, i);
  };
  if (const std::int32_t* level = factor.level) {
    for (Index i = 0; i < rows; ++i) sums[level[i] * step] += term(i);
  } else if (weights == nullptr && left != nullptr && right != nullptr) {
    *sums += Column(left, rows).dot(Column(right, rows));
  } else {
    double total = 0;
    for (Index i = 0; i < rows; ++i) total += term(i);
    *sums += total;
  }
}

// Sums each column of each factor, times partner(column), by level.
template <class Partner>
Effects sum_columns(const Design& design, Partner partner) {
  Effects sums;
  Pacer pacer;
  for (const Factor& factor : design.factors) {
    Values& sum = sums.emplace_back(factor.size());
    for (Index j = 0; j < factor.width; ++j) {
      pacer.spend(static_cast<double>(design.rows));
      const double* column = design.column(factor, j);
      add_by_level(design.rows, factor, nullptr, partner(column), column,
                   &sum[j], factor.width);
    }
  }
  return sums;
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
    : target_width_(target.width),
      source_width_(source.width),
      source_levels_(source.levels) {
  if (source.level == nullptr || &target == &source) {
    sum_within_levels(design, target, source, weights);
  } else if (target.level == nullptr) {
    *this = CrossProduct(design, source, target, weights).transposed();
  } else {
    sum_within_cells(design, target, source, weights);
  }
}

void CrossProduct::sum_within_levels(const Design& design, const Factor& target,
                                     const Factor& source,
                                     const double* weights) {
  const bool tall = source.level == nullptr;
  const bool scalar = target.width == 1;
  form_ = tall ? Form::kTall : scalar ? Form::kDiagonal : Form::kBlocks;
  starts_ = counting_to(target.levels + 1);
  sources_ = tall ? Codes(target.levels) : counting_to(target.levels);
  cell_step_ = tall ? target.width : target.width * source.width;
  column_step_ = tall ? target.size() : target.width;
  Values values(target.size() * source.width);
  if (tall && &target == &source && target.columns != nullptr) {
    values = dense_product(design.rows, target, weights);
  } else {
    for_each_chunk(source.width, [&](Index c) {
      Pacer pacer;
      for (Index r = 0; r < target.width; ++r) {
        pacer.spend(static_cast<double>(design.rows));
        add_by_level(design.rows, target, weights, design.column(target, r),
                     design.column(source, c), &values[c * column_step_ + r],
                     cell_step_);
      }
    });
  }
  values_ = std::make_shared<const Values>(std::move(values));
}

void CrossProduct::sum_within_cells(const Design& design, const Factor& target,
                                    const Factor& source,
                                    const double* weights) {
  const bool counts = weights == nullptr && target.columns == nullptr &&
                      source.columns == nullptr;
  Codes order(counts ? 0 : design.rows);
  const Codes cell = find_cells(design.rows, target, source, order);
  Values values(cells() * target.width * source.width);
  for (Index i = 0; i < design.rows; ++i) {
    if (i % kChunkWork == 0) allow_interrupt();
    const Index row = counts ? 0 : order[i];
    double* block = &values[cell[i] * target.width * source.width];
    for (Index c = 0; c < source.width; ++c) {
      const double right =
          or_one(weights, row) * or_one(design.column(source, c), row);
      for (Index r = 0; r < target.width; ++r) {
        *block++ += or_one(design.column(target, r), row) * right;
      }
    }
  }
  store_blocks(std::move(values));
}

// Lists the pairs of levels that occur. With the rows sorted by the target's
// level, gives each one's cell, and fills `order`, if that is not empty.
Codes CrossProduct::find_cells(Index rows, const Factor& target,
                               const Factor& source, Codes& order) {
  Codes next = sorted_starts(target.level, rows, target.levels);
  Codes cell(rows);  // at first, the source's level
  for (std::int32_t row = 0; row < rows; ++row) {
    const Index place = next[target.level[row]]++;
    cell[place] = source.level[row];
    if (!order.empty()) order[place] = row;
  }
  Codes latest_cell(source.levels, -1);
  sources_.reserve(std::min(rows, target.levels * source.levels));
  starts_ = {0};
  for (Index level = 0, i = 0; level < target.levels; ++level) {
    for (; i < next[level]; ++i) {
      std::int32_t& latest = latest_cell[cell[i]];
      if (latest < starts_.back()) {
        latest = static_cast<std::int32_t>(sources_.size());
        sources_.push_back(cell[i]);
      }
      cell[i] = latest;
    }
    starts_.push_back(static_cast<std::int32_t>(sources_.size()));
  }
  return cell;
}

void CrossProduct::store_blocks(Values values) {
  cell_step_ = target_width_ * source_width_;
  column_step_ = target_width_;
  if (cell_step_ == 1) {
    form_ = Form::kScalars;
    scalars_ = SparseMatrix(starts_, sources_, values, source_levels_);
  }
  values_ = std::make_shared<const Values>(std::move(values));
}

CrossProduct CrossProduct::transposed() const {
  CrossProduct result;
  result.target_width_ = source_width_;
  result.source_width_ = target_width_;
  result.source_levels_ = levels();
  result.starts_ = sorted_starts(sources_.data(), cells(), source_levels_);
  result.sources_.resize(cells());
  if (form_ == Form::kTall) {
    result.form_ = Form::kWide;
    result.sources_ = counting_to(cells());
    result.values_ = values_;
    result.cell_step_ = cell_step_;
    result.row_step_ = column_step_;
    result.column_step_ = row_step_;
    return result;
  }
  Values values(values_->size());
  Codes next = result.starts_;
  for (std::int32_t level = 0; level < levels(); ++level) {
    for (Index cell = begin(level); cell < end(level); ++cell) {
      const Index place = next[sources_[cell]]++;
      result.sources_[place] = level;
      double* block = values.data() + place * target_width_ * source_width_;
      for (Index r = 0; r < target_width_; ++r) {
        for (Index c = 0; c < source_width_; ++c) *block++ = at(cell, r, c);
      }
    }
  }
  result.store_blocks(std::move(values));
  return result;
}

bool CrossProduct::is_nested() const {
  for (Index level = 0; level < levels(); ++level) {
    if (end(level) != level + 1) return false;
  }
  return true;
}

void CrossProduct::keep_only_multiplication() {
  if (form_ != Form::kScalars || is_nested()) return;
  sources_ = Codes();
  values_.reset();
}

void CrossProduct::multiply(const Values& x, Values& product) const {
  switch (form_) {
    case Form::kTall:
      return multiply_tall(x.data(), product.data());
    case Form::kWide:
      return multiply_wide(x.data(), product.data());
    case Form::kScalars:
      return scalars_.multiply(x.data(), product.data());
    case Form::kDiagonal:
      as_vector(product) = as_vector(*values_).cwiseProduct(as_vector(x));
      return;
    case Form::kBlocks:
      const Index chunk = 1 + levels() * kChunkWork / length(*values_);
      for_each_range(levels(), chunk, [&](Index first, Index last) {
        multiply_blocks(first, last, x.data(), product.data());
      });
  }
}

void CrossProduct::multiply_tall(const double* x, double* product) const {
  const Index size = levels() * target_width_;
  const Index chunk = std::max<Index>(512, kChunkWork / (source_width_ + 1));
  for_each_range(size, chunk, [&](Index first, Index last) {
    combine_columns({values_->data(), size, source_width_}, x, first,
                    last - first, product + first);
  });
}

void CrossProduct::multiply_wide(const double* x, double* product) const {
  const Index size = source_levels_ * source_width_;
  for_each_range(
      target_width_, chunk_count(kChunkWork, size + 1),
      [&](Index first, Index last) {
        for (Index r = first; r < last; ++r) {
          product[r] =
              Column(values_->data() + r * size, size).dot(Column(x, size));
        }
      });
}

void CrossProduct::multiply_blocks(Index first, Index last, const double* x,
                                   double* product) const {
  Index r = 0;
  for (; r + 4 <= target_width_; r += 4) {
    multiply_rows<4>(first, last, r, x, product);
  }
  for (; r + 2 <= target_width_; r += 2) {
    multiply_rows<2>(first, last, r, x, product);
  }
  if (r < target_width_) multiply_rows<1>(first, last, r, x, product);
}

// Rows r, r + 1, ... of each block, for the levels from `first` up to `last`.
template <int kRows>
void CrossProduct::multiply_rows(Index first, Index last, Index r,
                                 const double* x, double* product) const {
  using Rows = Eigen::Matrix<double, kRows, 1>;
  const double* block = values_->data() + begin(first) * cell_step_ + r;
  for (Index level = first; level < last; ++level) {
    Rows total = Rows::Zero();
    for (Index cell = begin(level); cell < end(level); ++cell) {
      const double* effects = x + source_level(cell) * source_width_;
      Rows term = Rows::Zero();
      for (Index c = 0; c < source_width_; ++c, block += target_width_) {
        term += Eigen::Map<const Rows>(block) * effects[c];
      }
      total += term;
    }
    Eigen::Map<Rows>(product + level * target_width_ + r) = total;
  }
}

CrossProducts::CrossProducts(const Design& design, const double* weights,
                             const Plan& plan)
    : count_(length(design.factors)), products_(count_ * count_) {
  for (Index f = 0; f < count_; ++f) {
    for (Index k = 0; k <= f; ++k) {
      CrossProduct& product = products_[f * count_ + k];
      product = {design, design.factors[f], design.factors[k], weights};
      if (k == f) continue;
      CrossProduct& mirror = products_[k * count_ + f];
      mirror = product.transposed();
      if (plan.empty() || together(plan, f, k)) continue;
      product.keep_only_multiplication();
      mirror.keep_only_multiplication();
    }
  }
}

Effects sum_by_level(const Design& design, const Values& h) {
  return sum_columns(design,
                     [&](const double* /*column*/) { return h.data(); });
}

Effects squares_by_level(const Design& design) {
  return sum_columns(design, [](const double* column) { return column; });
}

}  // namespace hgibbs
