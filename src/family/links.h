// Links for probabilities.
#ifndef HGIBBS_FAMILY_LINKS_H
#define HGIBBS_FAMILY_LINKS_H

#include "simd/math.h"

namespace hgibbs::simd {
namespace {

// The logs of a probability and of its complement.
struct Chances {
  Vec log_yes;
  Vec log_no;

  Vec log_kernel(Vec successes, Vec failures) const {
    return successes * log_yes + failures * log_no;
  }
};

struct Logit {
  static Chances chances(Vec eta) {
    const Vec log_likelier = -log1p_small(exp(-abs(eta)));
    return {log_likelier + min(eta, 0), log_likelier - max(eta, 0)};
  }
  static Vec probability(Vec eta) { return 1 / (1 + exp(-eta)); }
};

struct Probit {
  static Chances chances(Vec eta) {
    const Vec tail = log_normal_tail(abs(eta));
    const Vec rest = log1p_small(-exp(tail));
    return {eta < 0 ? tail : rest, eta < 0 ? rest : tail};
  }
  static Vec probability(Vec eta) {
    const Vec tail = exp(log_normal_tail(abs(eta)));
    return eta < 0 ? tail : 1 - tail;
  }
};

struct Cloglog {
  static Chances chances(Vec eta) {
    return {eta < -600 ? eta : log(probability(eta)), -exp(eta)};
  }
  static Vec probability(Vec eta) { return -expm1(-exp(eta)); }
};

}  // namespace
}  // namespace hgibbs::simd

#endif
