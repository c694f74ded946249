// One block of gibbs(), as both its kernel and the target see it.
#ifndef HGIBBS_BLOCKS_BLOCK_H
#define HGIBBS_BLOCKS_BLOCK_H

#include <string>

#include "distributions/distribution.h"
#include "expression/program.h"

namespace hgibbs {

struct Block {
  enum class Kind { kDistribution, kCompiled, kCustom, kSlice };
  // What a user's own draw must be, where the columns rely on it.
  enum class Constraint { kNone, kSimplex, kSymmetric };

  std::string name;
  Index position = 0;
  Shape shape;
  Kind kind = Kind::kDistribution;
  Constraint constraint = Constraint::kNone;
  // The parameters; or a custom block's draw; or a slice's two bounds.
  Program arguments;
  // The log density of a custom or slice block. It may have no result.
  Program density;
  const Distribution* distribution = nullptr;
  detail::CompiledBlock compiled{};
};

using Blocks = std::vector<Block>;

// Calls `work`, and names the block in any error.
template <class Work>
auto within(const Block& block, Work work) {
  try {
    return work();
  } catch (const std::exception& error) {
    throw Refusal("Block `" + block.name + "`: " + error.what());
  }
}

// A slice's open interval for each element.
struct Bounds {
  Bounds(const Input* arguments, Index size)
      : lower("lower", domain::kAny, arguments[0], size),
        upper("upper", domain::kAny, arguments[1], size) {}

  bool hold(Index i, double x) const { return x > lower[i] && x < upper[i]; }

  Recycled lower;
  Recycled upper;
};

inline void require_density_size(const Input& log_density, Index size) {
  if (log_density.size() != 1 && log_density.size() != size) {
    refuse_size("log_density", log_density.size(), size, true);
  }
}

}  // namespace hgibbs

#endif
