#include "gaussian/equal_levels.h"

#include <cmath>
#include <map>

namespace hgibbs {

EqualLevels::EqualLevels(const CrossProduct& own) {
  constexpr Index kLevelsPerLogarithm = 24;
  std::map<double, Codes> by_weight;
  for (std::int32_t level = 0; level < own.levels(); ++level) {
    by_weight[own.at(own.begin(level), 0, 0)].push_back(level);
    if (length(by_weight) * kLevelsPerLogarithm > own.levels()) return;
  }
  for (const auto& [weight, levels] : by_weight) {
    const Index first = length(order_);
    order_.insert(order_.end(), levels.begin(), levels.end());
    classes_.push_back({weight, first, length(order_)});
  }
}

void EqualLevels::sum_squares(const Values& h, Values& squares) const {
  const auto term = [&](Index i) { return square(h[order_[i]]); };
  for (Index c = 0; c < classes(); ++c) {
    double total = 0;
    Index i = classes_[c].first;
    for (; i + 2 <= classes_[c].end; i += 2) total += term(i) + term(i + 1);
    squares[c] = i < classes_[c].end ? total + term(i) : total;
  }
}

double EqualLevels::eliminate(double root, const Values& squares,
                              double& update) const {
  double log_determinant = 0;
  update = 0;
  for (Index c = 0; c < classes(); ++c) {
    const auto [weight, first, end] = classes_[c];
    const double pivot = 1 + square(root) * weight;
    log_determinant += static_cast<double>(end - first) * std::log(pivot);
    update -= square(root) / pivot * squares[c];
  }
  return log_determinant;
}

}  // namespace hgibbs
