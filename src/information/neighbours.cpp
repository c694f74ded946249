#include "information/neighbours.h"

#include <algorithm>

#include "linalg/dense.h"

namespace hgibbs {
namespace {

// Keeps [first, last) sorted, and drops its largest.
void insert(double value, double* first, double* last) {
  double* place = std::upper_bound(first, last, value);
  if (place == last) return;
  std::copy_backward(place, last - 1, last);
  *place = value;
}

}  // namespace

// The search walks outwards along the first coordinate, until that alone puts
// every other point too far away.
void nearest_neighbours(const Input& points, const int* batches,
                        const Output& squares) {
  const Eigen::Map<const Matrix> x(points.begin(), points.rows(),
                                   points.columns());
  std::fill(squares.begin(), squares.end(), HUGE_VAL);
  for (Index i = 0; i < x.cols(); ++i) {
    double* first = &squares(0, i);
    double* last = first + squares.rows();
    const auto visit = [&](Index j) {
      if (j < 0 || j >= x.cols() || square(x(0, j) - x(0, i)) >= last[-1]) {
        return false;
      }
      if (batches[j] == batches[i]) return true;
      const double distance = (x.col(j) - x.col(i)).squaredNorm();
      if (distance < last[-1]) insert(distance, first, last);
      return true;
    };
    bool left = true;
    bool right = true;
    for (Index step = 1; left || right; ++step) {
      left = left && visit(i - step);
      right = right && visit(i + step);
    }
  }
}

}  // namespace hgibbs
