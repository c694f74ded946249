// categorical(prob) and categorical(log_prob), with unnormalised weights.
#include <algorithm>
#include <string>

#include "distributions/distribution.h"
#include "distributions/scalar.h"

namespace hgibbs {
namespace {

// One element's weights.
struct Row {
  const double* first;
  Index stride;
  Index count;

  double operator[](Index k) const { return first[k * stride]; }
};

double largest_of(const Row& row) {
  double largest = kLogZero;
  for (Index k = 0; k < row.count; ++k) largest = std::max(largest, row[k]);
  return largest;
}

// Counts, since a search would mispredict a branch in most rows.
Index pick(const double* cumulative, Index count, double u) {
  const double point = u * cumulative[count - 1];
  Index below = 0;
  for (Index k = 0; k < count - 1; ++k) {
    below += static_cast<Index>(cumulative[k] < point);
  }
  return below;
}

struct Weights {
  static constexpr const char* kName = "prob";
  static constexpr Domain kDomain = domain::kWeight;

  // The weights are divided by this, so that their sum cannot overflow.
  static double scale(const Row& row) {
    const double largest = largest_of(row);
    if (largest > 0) return largest;
    throw Refusal("`prob` is zero for every category.");
  }

  static Index draw(const Row& row, double* cumulative, Rng& rng) {
    const double largest = scale(row);
    double total = 0;
    for (Index k = 0; k < row.count; ++k) {
      cumulative[k] = total += row[k] / largest;
    }
    return pick(cumulative, row.count, rng.uniform());
  }

  static double log_probability(const Row& row, Index category) {
    const double largest = scale(row);
    double total = 0;
    for (Index k = 0; k < row.count; ++k) total += row[k] / largest;
    return std::log(row[category] / largest / total);
  }
};

// A staircase that lies above exp(-gap), and within 1% of it until its last
// step.
class Staircase {
 public:
  static constexpr double kStepsPerUnit = 128;
  static constexpr double kLastGap = 16;
  static constexpr double kLeastRatio = 1 - 1 / kStepsPerUnit;

  Staircase() noexcept {
    for (std::size_t i = 0; i < heights_.size(); ++i) {
      heights_[i] = std::exp(-static_cast<double>(i) / kStepsPerUnit);
    }
  }

  // `gap` is from 0 to kLastGap.
  double operator()(double gap) const {
    return heights_[static_cast<Index>(gap * kStepsPerUnit)];
  }

 private:
  std::array<double, static_cast<std::size_t>(kStepsPerUnit* kLastGap) + 1>
      heights_{};
};

const Staircase kStaircase;

struct LogWeights {
  static constexpr const char* kName = "log_prob";
  static constexpr Domain kDomain = domain::kLogWeight;

  static double scale(const Row& row) {
    const double largest = largest_of(row);
    if (largest > kLogZero) return largest;
    throw Refusal("`log_prob` is -Inf for every category.");
  }

  // Exponentials would be most of the cost. So the staircase proposes and the
  // true weight accepts, and 99 times in 100 its bound settles that too.
  static Index draw(const Row& row, double* cumulative, Rng& rng) {
    const double largest = scale(row);
    const auto height = [&](Index k) {
      return kStaircase(std::min(largest - row[k], Staircase::kLastGap));
    };
    double total = 0;
    for (Index k = 0; k < row.count; ++k) cumulative[k] = total += height(k);
    while (true) {
      const Index k = pick(cumulative, row.count, rng.uniform());
      const double gap = largest - row[k];
      const double u = rng.uniform();
      if ((u < Staircase::kLeastRatio && gap < Staircase::kLastGap) ||
          u * height(k) < std::exp(-gap)) {
        return k;
      }
    }
  }

  static double log_probability(const Row& row, Index category) {
    const double largest = scale(row);
    double total = 0;
    for (Index k = 0; k < row.count; ++k) total += std::exp(row[k] - largest);
    return row[category] - largest - std::log(total);
  }
};

// A matrix has a row for each element; a vector serves them all.
class Rows {
 public:
  Rows(const char* name, const Domain& domain, const Input& weights, Index size)
      : weights_(weights),
        shared_(!weights.shape().is_matrix ||
                (size == 1 && weights.columns() == 1)) {
    if (!shared_ && weights.rows() != size) {
      throw Refusal(
          "`" + std::string(name) +
          "` must have a row for each element: " + std::to_string(size) +
          ", not " + std::to_string(weights.rows()) + ".");
    }
    require(name, domain, weights);
  }

  Row operator[](Index i) const {
    return shared_ ? Row{weights_.begin(), 1, weights_.size()}
                   : Row{&weights_[i], weights_.rows(), weights_.columns()};
  }

 private:
  Input weights_;
  bool shared_;
};

template <class Form>
void draw(const Input* parameters, const Output& value, Workspace& workspace,
          Rng& rng) {
  const Rows rows(Form::kName, Form::kDomain, parameters[0], value.size());
  workspace.numbers.resize(rows[0].count);
  for (Index i = 0; i < value.size(); ++i) {
    value[i] = static_cast<double>(
        1 + Form::draw(rows[i], workspace.numbers.data(), rng));
  }
}

template <class Form>
double log_density(const Input* parameters, const Input& value,
                   Workspace& /*workspace*/) {
  const Rows rows(Form::kName, Form::kDomain, parameters[0], value.size());
  const Domain categories{1, static_cast<double>(rows[0].count), true, ""};
  double sum = 0;
  for (Index i = 0; i < value.size(); ++i) {
    if (!categories.holds(value[i])) return kLogZero;
    sum += Form::log_probability(rows[i], static_cast<Index>(value[i]) - 1);
  }
  return sum;
}

template <class Form>
Index draw_one(const Input& weights, Values& scratch, Rng& rng) {
  require(Form::kName, Form::kDomain, weights);
  if (length(scratch) < weights.size()) scratch.resize(weights.size());
  return 1 +
         Form::draw({weights.begin(), 1, weights.size()}, scratch.data(), rng);
}

template <class Form>
Distribution make() {
  return {"categorical",
          "discrete",
          {{Form::kName}},
          draw<Form>,
          log_density<Form>};
}

}  // namespace

Index draw_category(const Input& prob, Values& scratch, Rng& rng) {
  return draw_one<Weights>(prob, scratch, rng);
}

Index draw_category_log(const Input& log_prob, Values& scratch, Rng& rng) {
  return draw_one<LogWeights>(log_prob, scratch, rng);
}

Distribution categorical_distribution() { return make<Weights>(); }

Distribution categorical_log_distribution() { return make<LogWeights>(); }

}  // namespace hgibbs
