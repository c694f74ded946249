#include "glmm/conditioning.h"

#include <cmath>
#include <utility>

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

std::vector<Index> outside_of(const Group& group, const Design& design) {
  std::vector<Index> outside;
  for (Index f = 0; f < length(design.factors); ++f) {
    if (!group.contains(f)) outside.push_back(f);
  }
  return outside;
}

Conditioning::Conditioning(const GaussianData& data, std::vector<Index> inside,
                           std::vector<Index> outside)
    : data_(data),
      inside_(std::move(inside)),
      outside_(std::move(outside)),
      pulls_(data.sums.linear.size()) {
  if (has_outside()) sums_ = data.sums;
  for (const Index k : outside_) {
    pulls_[k].resize(pulls_.size());
    for (const Index f : inside_) pulls_[k][f] = data.sums.linear[f];
  }
}

const ResponseSums& Conditioning::apply(const ResponseSums& response,
                                        State& state) {
  if (!has_outside()) return response;
  for (const Index f : inside_) {
    sums_.linear[f] = response.linear[f];
    for (const Index k : outside_) {
      data_.products(f, k).multiply(state[k], pulls_[k][f]);
      as_vector(sums_.linear[f]) -= as_vector(pulls_[k][f]);
    }
  }
  if (data_.sigma == nullptr) return sums_;  // only sigma reads the squares
  sums_.squares = response.squares;
  for (const Index k : outside_) {
    sums_.squares -= 2 * dot(state[k], response.linear[k]);
    for (const Index l : outside_) sums_.squares += overlap(state, k, l);
  }
  return sums_;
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
    Values& product = sums_.linear[k];  // free, since k is outside
    data_.products(k, l).multiply(state[l], product);
    known = dot(state[k], product);
  }
  return known;
}

}  // namespace hgibbs
