#include "gaussian/rotated_rows.h"

#include <algorithm>

namespace hgibbs {

Index RotatedRows::add(Row& row) {
  row.erase(std::remove_if(row.begin(), row.end(),
                           [](const Entry& entry) { return entry.value == 0; }),
            row.end());
  Index work = 0;
  while (!row.empty()) {
    Row& upper = triangle_[row.front().column];
    if (upper.empty()) {
      upper.swap(row);
    } else {
      rotate(upper, row);
      work += length(upper);
    }
  }
  return work;
}

// The two rows begin in one column, which `lower` then loses.
void RotatedRows::rotate(Row& upper, Row& lower) {
  const double size = std::hypot(upper[0].value, lower[0].value);
  const double cosine = upper[0].value / size;
  const double sine = lower[0].value / size;
  new_upper_.assign(1, {upper[0].column, size});
  new_lower_.clear();
  const Index end = length(triangle_);
  for (Index u = 1, l = 1; u < length(upper) || l < length(lower);) {
    const Index in_upper = u < length(upper) ? upper[u].column : end;
    const Index in_lower = l < length(lower) ? lower[l].column : end;
    const Index column = std::min(in_upper, in_lower);
    const double above = in_upper == column ? upper[u++].value : 0;
    const double below = in_lower == column ? lower[l++].value : 0;
    new_upper_.push_back({column, cosine * above + sine * below});
    const double left = cosine * below - sine * above;
    if (left != 0) new_lower_.push_back({column, left});
  }
  upper = new_upper_;
  lower.swap(new_lower_);
}

double RotatedRows::log_determinant() const {
  double total = 0;
  for (Index j = 0; j + 1 < length(triangle_); ++j) {
    if (triangle_[j].empty()) return kLogZero;
    total += std::log(std::abs(triangle_[j][0].value));
  }
  return total;
}

double RotatedRows::residual_squares() const {
  return triangle_.back().empty() ? 0 : square(triangle_.back()[0].value);
}

void RotatedRows::solve(Values& x) const {
  const Index unknowns = length(x);
  for (Index j = unknowns - 1; j >= 0; --j) {
    const Row& row = triangle_[j];
    for (Index k = 1; k < length(row); ++k) {
      const auto [column, value] = row[k];
      x[j] += column == unknowns ? value : -value * x[column];
    }
    x[j] /= row[0].value;
  }
}

}  // namespace hgibbs
