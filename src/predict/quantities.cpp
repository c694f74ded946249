#include "predict/quantities.h"

#include <algorithm>

#include "family/likelihood.h"
#include "gaussian/design.h"
#include "predict/keyed_rng.h"

namespace hgibbs::predict {
namespace {

using Tile = std::array<double, kTileRows>;

// The quantity that finish(rows, draw, eta, out) makes of the linear predictor.
template <class Finish>
Quantity from_predictor(const Regression& r, Index layers, Finish finish) {
  return {r.predictor.rows, r.predictor.draws, layers,
          [&r, finish](Range rows, Index draw, double* out) {
            Tile eta;
            r.predictor.evaluate(rows, draw, eta.data());
            finish(rows, draw, eta.data(), out);
          }};
}

}  // namespace

Quantity linear_predictor(const Regression& r) {
  return {r.predictor.rows, r.predictor.draws, 1,
          [&r](Range rows, Index draw, double* out) {
            r.predictor.evaluate(rows, draw, out);
          }};
}

Quantity expected_response(const Regression& r) {
  return from_predictor(
      r, 1, [&r](Range rows, Index draw, const double* eta, double* out) {
        r.family->mean(rows.size(), eta, r.own(draw), out);
      });
}

Quantity category_probabilities(const Regression& r) {
  const auto finish = [&r](Range rows, Index draw, const double* eta,
                           double* out) {
    const FamilyValues thresholds = r.own(draw);
    const Index count = rows.size();
    Tile gap;
    for (Index k = 0; k < thresholds.count; ++k) {
      for (Index i = 0; i < count; ++i) gap[i] = thresholds.values[k] - eta[i];
      r.family->mean(count, gap.data(), thresholds, out + k * count);
    }
    std::fill_n(out + thresholds.count * count, count, 1.0);
    for (Index i = (thresholds.count + 1) * count - 1; i >= count; --i) {
      out[i] = std::max(out[i] - out[i - count], 0.0);
    }
  };
  return from_predictor(r, r.parameter_count + 1, finish);
}

Quantity new_response(const Regression& r) {
  return from_predictor(
      r, 1, [&r](Range rows, Index draw, const double* eta, double* out) {
        Rng rng = keyed_rng(r.seed, draw, rows.first);
        r.family->draw(some_rows(r.response, rows.first, rows.size()), eta,
                       r.own(draw), rng, out);
      });
}

Quantity residual(const Regression& r, const Quantity& expected) {
  return {expected.rows, expected.draws, 1,
          [&r, expected](Range rows, Index draw, double* out) {
            const Index count = rows.size();
            Values layers(expected.layers > 1 ? expected.layers * count : 0);
            double* values = layers.empty() ? out : layers.data();
            expected.evaluate(rows, draw, values);
            const double* y = r.response.y + rows.first;
            for (Index i = 0; i < count; ++i) out[i] = y[i] - values[i];
            for (Index k = 1; k < expected.layers; ++k) {
              const auto score = static_cast<double>(k + 1);
              values += count;
              for (Index i = 0; i < count; ++i) out[i] -= score * values[i];
            }
          }};
}

Quantity with_squares(const Regression& r, const Quantity& residual,
                      double centre) {
  return {residual.rows, residual.draws, 3,
          [&r, residual, centre](Range rows, Index draw, double* out) {
            const Index count = rows.size();
            residual.evaluate(rows, draw, out);
            const double* y = r.response.y + rows.first;
            for (Index i = 0; i < count; ++i) {
              const double error = out[i];
              out[count + i] = square(error);
              out[2 * count + i] = square(y[i] - centre - error);
            }
          }};
}

// Where the parameters shift a row's constant whatever its response, the
// constants are found once, and each draw finds only its shifts.
Quantity log_density(const Regression& r) {
  if (r.family->constant_needs_y) {
    return from_predictor(
        r, 1, [&r](Range rows, Index draw, const double* eta, double* out) {
          log_likelihood(*r.family,
                         some_rows(r.response, rows.first, rows.size()), eta,
                         r.own(draw), out);
        });
  }
  Values constants(r.predictor.rows);
  for (Index i = 0; i < length(constants); ++i) {
    constants[i] = r.family->log_constant(
        r.response.y[i], or_one(r.response.weights, i), r.own(0));
  }
  const auto finish = [&r, constants](Range range, Index draw,
                                      const double* eta, double* out) {
    const ResponseRows rows = some_rows(r.response, range.first, range.size());
    r.family->log_kernel(rows, eta, r.own(draw), out);
    const double* constant = &constants[range.first];
    double shift = 0;
    for (Index i = 0; i < rows.count; ++i) {
      const bool reweighted =
          i == 0 ||
          (rows.weights != nullptr && rows.weights[i] != rows.weights[i - 1]);
      if (reweighted && r.parameter_count > 0) {
        shift = r.family->log_constant(rows.y[i], or_one(rows.weights, i),
                                       r.own(draw)) -
                constant[i];
      }
      out[i] += or_one(rows.multiplier, i) * (constant[i] + shift);
    }
  };
  return from_predictor(r, 1, finish);
}

}  // namespace hgibbs::predict
