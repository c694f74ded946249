// categorical(prob) and categorical(log_prob), with unnormalised weights.
#include <algorithm>
#include <string>
#include <utility>

#include "distributions/distribution.h"
#include "distributions/scalar.h"

namespace hgibbs {
namespace {

// One element's weights. With `kFixed` above zero there are that many, and the
// loops over them unroll.
template <Index kFixed>
struct Row {
  const double* first;
  Index stride;
  Index size;

  Index count() const { return kFixed > 0 ? kFixed : size; }
  double operator[](Index k) const { return first[k * stride]; }

  template <class Visit>
  void each(Visit visit) const {
    if constexpr (kFixed > 0) {
      unroll(visit, std::make_index_sequence<kFixed>());
    } else {
      for (Index k = 0; k < size; ++k) visit(k);
    }
  }

  double largest() const {
    double result = kLogZero;
    each([&](Index k) { result = std::max(result, (*this)[k]); });
    return result;
  }

  // Counts, since a search would mispredict a branch in most rows.
  Index pick(const double* cumulative, double u) const {
    const double point = u * cumulative[count() - 1];
    Index below = 0;
    each([&](Index k) { below += static_cast<Index>(cumulative[k] < point); });
    return below;
  }

 private:
  template <class Visit, std::size_t... k>
  static void unroll(Visit visit, std::index_sequence<k...> /*positions*/) {
    (visit(Index{k}), ...);
  }
};

// Calls `work` with the `kFixed` that suits `count` categories.
template <class Work>
auto with_count(Index count, Work work) {
  switch (count) {
    case 2:
      return work(std::integral_constant<Index, 2>());
    case 3:
      return work(std::integral_constant<Index, 3>());
    case 4:
      return work(std::integral_constant<Index, 4>());
    default:
      return work(std::integral_constant<Index, 0>());
  }
}

// A category's weight and the total, both relative to the largest weight.
struct Share {
  double log_weight;
  double total;
};

struct Weights {
  static constexpr const char* kName = "prob";
  static constexpr Domain kDomain = domain::kWeight;

  // The weights are divided by this, so that their sum cannot overflow.
  static double scale(double largest) {
    if (largest > 0) return largest;
    throw Refusal("`prob` is zero for every category.");
  }

  template <Index kFixed>
  static Index draw(const Row<kFixed>& row, double* cumulative, Rng& rng) {
    const double largest = scale(row.largest());
    double total = 0;
    row.each([&](Index k) { cumulative[k] = total += row[k] / largest; });
    return row.pick(cumulative, rng.uniform());
  }

  static Share share(const Row<0>& row, Index category) {
    const double largest = scale(row.largest());
    double total = 0;
    row.each([&](Index k) { total += row[k] / largest; });
    return {std::log(row[category] / largest), total};
  }
};

// A staircase that lies above exp(-gap), and within one part in kStepsPerUnit
// of it until its last step.
class Staircase {
 public:
  static constexpr std::size_t kStepsPerUnit = 128;
  static constexpr std::size_t kLastStep = 16 * kStepsPerUnit;

  Staircase() noexcept {
    for (std::size_t i = 0; i <= kLastStep; ++i) {
      heights_[i] = std::exp(-static_cast<double>(i) / kStepsPerUnit);
    }
  }

  // `gap` is zero or more. The second limit is the one that is often met, and
  // on integers it costs no branch.
  static std::size_t step(double gap) {
    const auto steps = static_cast<Index>(std::min(gap, 1e9) * kStepsPerUnit);
    return std::min<std::size_t>(steps, kLastStep);
  }

  double height(double gap) const { return heights_[step(gap)]; }

 private:
  std::array<double, kLastStep + 1> heights_{};
};

const Staircase kStaircase;

struct LogWeights {
  static constexpr const char* kName = "log_prob";
  static constexpr Domain kDomain = domain::kLogWeight;

  static double scale(double largest) {
    if (largest > kLogZero) return largest;
    throw Refusal("`log_prob` is -Inf for every category.");
  }

  // Exponentials would be most of the cost. So the staircase proposes, and the
  // true weight accepts if u * height < weight. The bits that the proposal left
  // say which 128th of (0, 1) holds u, and only the top one can fail.
  template <Index kFixed>
  [[gnu::always_inline]] static Index draw(const Row<kFixed>& row,
                                           double* cumulative, Rng& rng) {
    constexpr std::size_t kParts = Staircase::kStepsPerUnit;
    const double largest = scale(row.largest());
    double total = 0;
    row.each([&](Index k) {
      cumulative[k] = total += kStaircase.height(largest - row[k]);
    });
    while (true) {
      const std::uint64_t bits = rng.bits();
      const Index k = row.pick(cumulative, Rng::as_uniform(bits));
      const double gap = largest - row[k];
      const std::size_t part = bits % kParts;
      if (part + 1 < kParts && Staircase::step(gap) < Staircase::kLastStep) {
        return k;
      }
      const double u = (static_cast<double>(part) + rng.uniform()) / kParts;
      if (u * kStaircase.height(gap) < std::exp(-gap)) return k;
    }
  }

  static Share share(const Row<0>& row, Index category) {
    const double largest = scale(row.largest());
    double total = 0;
    row.each([&](Index k) { total += std::exp(row[k] - largest); });
    return {row[category] - largest, total};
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

  Index count() const { return shared_ ? weights_.size() : weights_.columns(); }

  template <Index kFixed>
  Row<kFixed> at(Index i) const {
    return {&weights_[shared_ ? 0 : i], shared_ ? 1 : weights_.rows(), count()};
  }

 private:
  Input weights_;
  bool shared_;
};

// From 1 up. `scratch` has room for the row.
template <class Form, Index kFixed>
[[gnu::always_inline]] inline Index draw_row(const Row<kFixed>& row,
                                             double* scratch, Rng& rng) {
  std::array<double, kFixed> registers{};
  return 1 + Form::draw(row, kFixed > 0 ? registers.data() : scratch, rng);
}

template <class Form>
void draw(const Input* parameters, const Output& value, Workspace& workspace,
          Rng& rng) {
  const Rows rows(Form::kName, Form::kDomain, parameters[0], value.size());
  workspace.numbers.resize(rows.count());
  with_count(rows.count(), [&](auto fixed) {
    Rng local = rng;
    for (Index i = 0; i < value.size(); ++i) {
      value[i] = static_cast<double>(
          draw_row<Form>(rows.at<fixed>(i), workspace.numbers.data(), local));
    }
    rng = local;
  });
}

// Of the elements element(0) to element(count - 1).
template <class Form, class Element>
double log_density_of(const Input* parameters, const Input& value, Index count,
                      Element element) {
  const Rows rows(Form::kName, Form::kDomain, parameters[0], value.size());
  const Domain categories{1, static_cast<double>(rows.count()), true, ""};
  double sum = 0;
  double totals = 1;  // multiplied up, so that many rows share one logarithm
  for (Index k = 0; k < count; ++k) {
    const Index i = element(k);
    if (!categories.holds(value[i])) return kLogZero;
    const Share share =
        Form::share(rows.at<0>(i), static_cast<Index>(value[i]) - 1);
    sum += share.log_weight;
    totals *= share.total;
    if (totals > 1e100) sum -= std::log(std::exchange(totals, 1));
  }
  return sum - std::log(totals);
}

template <class Form>
double log_density(const Input* parameters, const Input& value,
                   Workspace& /*workspace*/) {
  return log_density_of<Form>(parameters, value, value.size(),
                              [](Index k) { return k; });
}

template <class Form>
double log_margin(const Input* parameters, const Input& value,
                  const std::vector<Index>& elements) {
  return log_density_of<Form>(parameters, value, length(elements),
                              [&](Index k) { return elements[k]; });
}

template <class Form>
Index draw_one(const Input& weights, Values& scratch, Rng& rng) {
  require(Form::kName, Form::kDomain, weights);
  if (length(scratch) < weights.size()) scratch.resize(weights.size());
  return with_count(weights.size(), [&](auto fixed) {
    const Row<fixed> row{weights.begin(), 1, weights.size()};
    return draw_row<Form>(row, scratch.data(), rng);
  });
}

template <class Form>
Distribution make() {
  return {"categorical", "discrete",        {{Form::kName}},
          draw<Form>,    log_density<Form>, log_margin<Form>};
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
