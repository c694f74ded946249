// Measures in warm-up how slowly a vector of parameters mixes.
#ifndef HGIBBS_GLM_PERSISTENCE_H
#define HGIBBS_GLM_PERSISTENCE_H

#include <algorithm>

#include "chain/archive.h"

namespace hgibbs {

class Persistence {
 public:
  void add(const Values& x) {
    if (count_++ == 0) {
      last_ = mean_ = x;
      squares_ = jumps_ = Values(x.size());
    }
    for (Index j = 0; j < length(x); ++j) {
      const double deviation = x[j] - mean_[j];
      mean_[j] += deviation / count_;
      squares_[j] += deviation * (x[j] - mean_[j]);
      jumps_[j] += square(x[j] - last_[j]);
    }
    last_ = x;
  }

  double count() const { return count_; }
  const Values& mean() const { return mean_; }
  double mean_squared_jump(Index j) const { return jumps_[j] / (count_ - 1); }

  // The largest autocorrelation at lag one; one if an element never moved.
  double worst() const {
    double largest = 0;
    for (Index j = 0; j < length(mean_); ++j) {
      largest = std::max(
          largest, squares_[j] > 0 ? 1 - jumps_[j] / (2 * squares_[j]) : 1);
    }
    return largest;
  }

  void transfer(Archive& archive) {
    archive(count_, last_, mean_, squares_, jumps_);
  }

 private:
  double count_ = 0;
  Values last_;
  Values mean_;
  Values squares_;
  Values jumps_;
};

}  // namespace hgibbs

#endif
