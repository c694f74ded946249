// Orders a pedigree, and finds its inbreeding.
#ifndef HGIBBS_RELATED_PEDIGREE_H
#define HGIBBS_RELATED_PEDIGREE_H

#include <array>
#include <functional>

#include "core.h"

namespace hgibbs {

constexpr Index kUnknownParent = -1;
using Individuals = std::vector<Index>;
// Each individual's dam and sire.
using Pedigree = std::vector<std::array<Index, 2>>;

// Individuals of whom each is a child of the next, and the last of the first.
// Empty if nobody is their own ancestor.
Individuals find_loop(const Pedigree& pedigree);

// The variance of each individual's effect, given its parents' (Quaas, 1976).
// There must be no loop. `after_step` may throw to end the work.
Values mendelian_variances(const Pedigree& pedigree,
                           const std::function<void()>& after_step);

}  // namespace hgibbs

#endif
