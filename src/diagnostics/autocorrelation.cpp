#include "diagnostics/autocorrelation.h"

#include "linalg/eigen.h"  // before the rest of Eigen

#include <algorithm>
#include <cmath>
#include <complex>
#include <unsupported/Eigen/FFT>

namespace hgibbs {
namespace {

using Chains = Eigen::Map<Eigen::MatrixXd>;

struct Variances {
  double within;
  double total;
};

Variances centre(Chains& chains) {
  const auto draws = static_cast<double>(chains.rows());
  const auto count = static_cast<double>(chains.cols());
  const Eigen::RowVectorXd means = chains.colwise().mean();
  chains.rowwise() -= means;
  const double spread = chains.squaredNorm() / (draws * count);
  const double between =
      (means.array() - means.mean()).square().sum() / (count - 1);
  return {spread * draws / (draws - 1), spread + between};
}

// Well-mixed chains need a few lags, which are cheapest one at a time; slow
// ones need many, which are cheapest all at once.
class Autocovariance {
 public:
  explicit Autocovariance(const Chains& centred) : chains_(centred) {}

  double at(Index lag) {
    if (lag >= kDirectLags && sums_.empty()) transform();
    const double sum = lag < kDirectLags ? direct(lag) : sums_[lag];
    return sum / static_cast<double>(chains_.size());
  }

 private:
  static constexpr Index kDirectLags = 200;

  double direct(Index lag) const {
    const Index overlap = chains_.rows() - lag;
    double sum = 0;
    for (Index c = 0; c < chains_.cols(); ++c) {
      sum += chains_.col(c).head(overlap).dot(chains_.col(c).tail(overlap));
    }
    return sum;
  }

  void transform() {
    Index size = 2;
    while (size < 2 * chains_.rows()) size *= 2;
    Eigen::FFT<double> fft;
    Values padded(size);
    std::vector<std::complex<double>> spectrum(size);
    std::vector<std::complex<double>> power(size);
    for (Index c = 0; c < chains_.cols(); ++c) {
      std::copy_n(chains_.col(c).data(), chains_.rows(), padded.begin());
      fft.fwd(spectrum.data(), padded.data(), size);
      for (Index k = 0; k < size; ++k) power[k] += std::norm(spectrum[k]);
    }
    sums_.resize(size);
    fft.inv(sums_.data(), power.data(), size);
  }

  const Chains& chains_;
  Values sums_;
};

// Geyer's (1992) initial monotone sequence estimate of the autocorrelation
// time, ended on an even lag as Vehtari et al. (2021) advise.
template <class Correlation>
double autocorrelation_time(Correlation correlation, Index draws) {
  double even = 1;
  double pair = even + correlation(1);
  double least_pair = pair;
  double sum = 0;
  for (Index lag = 2; lag < draws - 3 && pair > 0; lag += 2) {
    least_pair = std::min(least_pair, pair);
    sum += least_pair;
    even = correlation(lag);
    pair = even + correlation(lag + 1);
  }
  if (sum == 0) return 2;
  return 2 * sum - 1 + (pair >= 0 ? even : std::max(even, 0.0));
}

}  // namespace

double scale_reduction(Values& series, Index chains) {
  Chains matrix(series.data(), length(series) / chains, chains);
  const Variances variances = centre(matrix);
  return std::sqrt(variances.total / variances.within);
}

double effective_size(Values& series, Index chains) {
  Chains matrix(series.data(), length(series) / chains, chains);
  const Variances variances = centre(matrix);
  if (variances.total == 0) return std::nan("");
  Autocovariance covariance(matrix);
  const double time = autocorrelation_time(
      [&](Index lag) {
        return 1 - (variances.within - covariance.at(lag)) / variances.total;
      },
      matrix.rows());
  const auto size = static_cast<double>(series.size());
  return size / std::max(time, 1 / std::log10(size));
}

}  // namespace hgibbs
