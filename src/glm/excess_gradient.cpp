#include "glm/excess_gradient.h"

#include <algorithm>
#include <array>

namespace hgibbs {
namespace {

constexpr Index kChunk = 1024;
constexpr double kStep = 1e-4;
using Chunk = std::array<double, kChunk>;

void find_slopes(const GlmData& data, const State& state, FamilyValues own,
                 Index first, Index count, Chunk& slopes) {
  Chunk below;
  data.find_eta(state, first, count, below.data());
  for (Index i = 0; i < count; ++i) {
    slopes[i] = below[i] + kStep;
    below[i] -= kStep;
  }
  data.find_excess(first, count, slopes.data(), own, slopes.data());
  data.find_excess(first, count, below.data(), own, below.data());
  for (Index i = 0; i < count; ++i)
    slopes[i] = (slopes[i] - below[i]) * (0.5 / kStep);
}

void add_to_levels(const Design& design, const Factor& factor, Index first,
                   Index count, const Chunk& slopes, Values& sums) {
  for (Index c = 0; c < factor.width; ++c) {
    const double* column = design.column(factor, c);
    for (Index i = 0; i < count; ++i) {
      sums[factor.level[first + i] * factor.width + c] +=
          slopes[i] * or_one(column, first + i);
    }
  }
}

}  // namespace

void find_excess_gradient(const GlmData& data, const State& state,
                          FamilyValues own, const std::vector<Index>& factors,
                          Effects& gradient) {
  const Design& design = data.model.design;
  for (const Index f : factors) as_vector(gradient[f]).setZero();
  Chunk slopes;
  for (Index first = 0; first < design.rows; first += kChunk) {
    const Index count = std::min(kChunk, design.rows - first);
    find_slopes(data, state, own, first, count, slopes);
    for (const Index f : factors) {
      add_to_levels(design, design.factors[f], first, count, slopes,
                    gradient[f]);
    }
  }
}

}  // namespace hgibbs
