// Block Cholesky elimination of nested levels, one level in each lane.
// gaussian/layout.h describes packs, tiers and the front.
//
// A level's effects are u = R v, with R the tier's root and v spherical, so
// its block is R'AR + I. That stays accurate as an sd goes to zero or a
// correlation to one, where A + inverse(RR') does not.
#ifndef HGIBBS_SIMD_ELIMINATE_H
#define HGIBBS_SIMD_ELIMINATE_H

#include "simd/vec.h"

namespace hgibbs::simd {
namespace {

constexpr Index triangle(Index order) { return order * (order + 1) / 2; }

// The rows of one pack. Sizes known at compile time let their loops unroll;
// zero means any size.
template <Index kWidth, Index kReach>
class Rows {
 public:
  explicit Rows(const Tier& tier)
      : width(kWidth > 0 ? kWidth : tier.width),
        reach(kReach > 0 ? kReach : tier.reach),
        root_(tier.root) {}

  const Index width;
  const Index reach;

  void point_at(Vec* rows) { rows_ = rows; }

  // Adds the pack's data to what its children left in the front, and clears
  // the front for the next pack. Gives the end of its panel.
  const Vec* assemble(const Vec* panel, const Vec* linear, Vec* front) {
#pragma GCC unroll 4
    for (Index r = 0; r < width; ++r) {
#pragma GCC unroll 4
      for (Index c = 0; c < r; ++c) at(r, c) = at(c, r);
#pragma GCC unroll 4
      for (Index c = r; c < reach - 1; ++c) at(r, c) = *panel++ + take(front);
      at(r, reach - 1) = linear[r] + take(front);
    }
    return panel;
  }

  // Changes the unknowns from u to v, and adds the prior.
  void make_spherical() {
#pragma GCC unroll 4
    for (Index r = 0; r < width; ++r) {
#pragma GCC unroll 4
      for (Index c = 0; c < reach; ++c) {
        at(r, c) = times_root(&at(0, c), reach, r);
      }
#pragma GCC unroll 4
      for (Index c = r; c < width; ++c) at(r, c) = times_root(&at(r, 0), 1, c);
      at(r, r) += 1;
    }
  }

  // Leaves the rows as D L', with each pivot's reciprocal on the diagonal.
  void factorise(LogProduct& determinant) {
#pragma GCC unroll 4
    for (Index r = 0; r < width; ++r) {
      determinant.multiply(at(r, r));
      at(r, r) = 1 / at(r, r);
#pragma GCC unroll 4
      for (Index below = r + 1; below < width; ++below) {
        const Vec multiple = at(r, below) * at(r, r);
#pragma GCC unroll 4
        for (Index c = below; c < reach; ++c) {
          at(below, c) -= multiple * at(r, c);
        }
      }
    }
  }

  // Subtracts from the rest of the front the Schur complement of kCount rows,
  // which may run on into later packs. Several rows at once save loads.
  template <Index kCount>
  void update(Vec* rest, Index first) {
    const Vec* rows = &at(first, 0);
    Vec reciprocal[kCount];
#pragma GCC unroll 4
    for (Index k = 0; k < kCount; ++k) {
      reciprocal[k] = rows[k * reach + (first + k) % width];
    }
#pragma GCC unroll 4
    for (Index a = width; a < reach; ++a) {
      Vec multiple[kCount];
#pragma GCC unroll 4
      for (Index k = 0; k < kCount; ++k) {
        multiple[k] = rows[k * reach + a] * reciprocal[k];
      }
      for (Index c = a; c < reach; ++c, ++rest) {
        Vec entry = *rest;
#pragma GCC unroll 4
        for (Index k = 0; k < kCount; ++k) {
          entry -= multiple[k] * rows[k * reach + c];
        }
        *rest = entry;
      }
    }
  }

  // Solves for the pack's effects. `known` starts at the pack's own columns;
  // `values` comes in as noise.
  void substitute(Vec* known, Vec* values) {
    for (Index r = width - 1; r >= 0; --r) {
      known[r] = mean_given_later(r, known) + values[r] * sqrt(at(r, r));
    }
    for (Index r = width - 1; r >= 0; --r) {
      Vec effect{};
      for (Index c = 0; c <= r; ++c) effect += root(r, c) * known[c];
      values[r] = known[r] = effect;
    }
  }

  // The inverse: `values` comes in as effects, and leaves as noise.
  void standardise(Vec* known, Vec* values) {
    for (Index r = 0; r < width; ++r) {
      Vec rest = values[r];
      for (Index c = 0; c < r; ++c) rest -= root(r, c) * known[c];
      known[r] = rest * (1 / root(r, r));
    }
    for (Index r = 0; r < width; ++r) {
      const Vec noise =
          (known[r] - mean_given_later(r, known)) / sqrt(at(r, r));
      known[r] = values[r];
      values[r] = noise;
    }
  }

 private:
  Vec mean_given_later(Index r, const Vec* known) {
    Vec rest = at(r, reach - 1);
#pragma GCC unroll 4
    for (Index c = r + 1; c < reach - 1; ++c) rest -= at(r, c) * known[c];
    return rest * at(r, r);
  }

  static Vec take(Vec*& front) {
    const Vec value = *front;
    *front++ = Vec{};
    return value;
  }

  Vec& at(Index r, Index c) { return rows_[r * reach + c]; }
  double root(Index r, Index c) const { return root_[c * width + r]; }

  // Element c of x'R, for x laid out `stride` apart.
  Vec times_root(const Vec* x, Index stride, Index c) const {
    Vec total = x[c * stride] * root(c, c);
#pragma GCC unroll 4
    for (Index k = c + 1; k < width; ++k) total += x[k * stride] * root(k, c);
    return total;
  }

  const double* root_;
  Vec* rows_ = nullptr;
};

// Calls action(rows) with the most specific Rows that suit the tier.
template <class Action>
inline void with_rows(const Tier& tier, Action& action) {
  if (tier.width == 1 && tier.reach == 2) return action(Rows<1, 2>(tier));
  if (tier.width == 1 && tier.reach == 3) return action(Rows<1, 3>(tier));
  if (tier.width == 1 && tier.reach == 4) return action(Rows<1, 4>(tier));
  if (tier.width == 1 && tier.reach == 5) return action(Rows<1, 5>(tier));
  if (tier.width == 1) return action(Rows<1, 0>(tier));
  if (tier.width == 2 && tier.reach == 3) return action(Rows<2, 3>(tier));
  if (tier.width == 2) return action(Rows<2, 0>(tier));
  if (tier.width == 3) return action(Rows<3, 0>(tier));
  if (tier.width == 4) return action(Rows<4, 0>(tier));
  return action(Rows<0, 0>(tier));
}

struct Eliminator {
  LogProduct determinant;
  const Vec* panel;
  const Vec* linear;
  Vec* factor;
  Vec* front_end;
  Index packs;

  template <class SomeRows>
  [[gnu::flatten]] void operator()(SomeRows rows) {
    Eliminator at = *this;  // a copy that no store through a Vec* can alias
    Vec* own = front_end - triangle(rows.reach);
    Vec* rest = front_end - triangle(rows.reach - rows.width);
    Index updated = 0;
    for (Index row = 0; row < at.packs * rows.width; row += rows.width) {
      rows.point_at(at.factor + row * rows.reach);
      at.panel = rows.assemble(at.panel, at.linear + row, own);
      rows.make_spherical();
      rows.factorise(at.determinant);
      rows.point_at(at.factor);
      for (; updated + 4 <= row + rows.width; updated += 4) {
        rows.template update<4>(rest, updated);
      }
    }
    for (; updated < at.packs * rows.width; ++updated) {
      rows.template update<1>(rest, updated);
    }
    at.linear += updated;
    at.factor += updated * rows.reach;
    *this = at;
  }
};

inline double eliminate(const Elimination& job, Index border, double* update) {
  Vec* front_end = vectors(job.front) + triangle(job.front_size);
  Eliminator eliminator{LogProduct(),        vectors(job.panels),
                        vectors(job.linear), vectors(job.factor),
                        front_end,           0};
  for (Index i = 0; i < job.run_count; ++i) {
    eliminator.packs = job.runs[i].packs;
    with_rows(job.tiers[job.runs[i].tier], eliminator);
  }
  for (Vec* entry = front_end - triangle(border); entry < front_end; ++entry) {
    *update++ = sum(*entry);
    *entry = Vec{};
  }
  return eliminator.determinant.value();
}

template <bool kInverse>
struct Substituter {
  Vec* factor;
  Vec* values;
  Vec* known_end;
  Index packs;

  template <class SomeRows>
  [[gnu::flatten]] void operator()(SomeRows rows) {
    Substituter at = *this;
    for (Index pack = 0; pack < at.packs; ++pack) {
      at.factor -= rows.width * rows.reach;
      at.values -= rows.width;
      rows.point_at(at.factor);
      if constexpr (kInverse) {
        rows.standardise(at.known_end - rows.reach, at.values);
      } else {
        rows.substitute(at.known_end - rows.reach, at.values);
      }
    }
    *this = at;
  }
};

template <bool kInverse>
void substitute(const Elimination& job, const double* border, Index size) {
  Vec* known_end = vectors(job.known) + job.front_size;
  for (Index i = 0; i < size; ++i)
    known_end[i - size - 1] = broadcast(border[i]);
  Substituter<kInverse> substituter{vectors(job.factor + job.factor_size),
                                    vectors(job.values + job.value_size),
                                    known_end, 0};
  for (Index i = job.run_count - 1; i >= 0; --i) {
    substituter.packs = job.runs[i].packs;
    with_rows(job.tiers[job.runs[i].tier], substituter);
  }
}

}  // namespace
}  // namespace hgibbs::simd

#endif
