#include "glmm/conditioning.h"

#include <cmath>

namespace hgibbs {
namespace {

double& entry(const Model& model, State& state, Index k, Index l) {
  const Index count = length(model.design.factors);
  return state[model.overlaps_block()][std::min(k, l) * count + std::max(k, l)];
}

double dot(const Values& a, const Values& b) {
  return as_vector(a).dot(as_vector(b));
}

}  // namespace

Conditioning::Conditioning(const GaussianData& data, const Group& group)
    : data_(data),
      inside_(group.factors()),
      pulls_(data.linear.size()),
      linear_(data.linear),
      squares_(data.squares) {
  for (Index k = 0; k < length(linear_); ++k) {
    if (group.contains(k)) continue;
    outside_.push_back(k);
    pulls_[k].resize(linear_.size());
    for (const Index f : inside_) pulls_[k][f].resize(linear_[f].size());
  }
}

void Conditioning::refresh(State& state) {
  for (const Index f : inside_) {
    linear_[f] = data_.linear[f];
    for (const Index k : outside_) {
      data_.products(f, k).multiply(state[k], pulls_[k][f]);
      as_vector(linear_[f]) -= as_vector(pulls_[k][f]);
    }
  }
  squares_ = data_.squares;
  for (const Index k : outside_) {
    squares_ -= 2 * dot(state[k], data_.linear[k]);
    for (const Index l : outside_) squares_ += overlap(state, k, l);
  }
}

void Conditioning::record(State& state) const {
  for (const Index f : inside_) {
    for (const Index k : inside_)
      entry(data_.model, state, f, k) = std::nan("");
    for (const Index k : outside_) {
      entry(data_.model, state, f, k) = dot(state[f], pulls_[k][f]);
    }
  }
}

double Conditioning::overlap(State& state, Index k, Index l) {
  double& known = entry(data_.model, state, k, l);
  if (std::isnan(known)) {
    Values& product = linear_[k];  // free, since k is outside
    data_.products(k, l).multiply(state[l], product);
    known = dot(state[k], product);
  }
  return known;
}

}  // namespace hgibbs
