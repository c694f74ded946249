// The kernel that draws a block straight from its conditional.
#include <string>

#include "blocks/compiled.h"
#include "blocks/kernels.h"

namespace hgibbs {
namespace {

void copy_draw(const Input& drawn, const Output& value) {
  require_size("draw", drawn, value.size());
  if (drawn.shape().is_matrix && value.shape().is_matrix &&
      drawn.rows() != value.rows()) {
    throw Refusal("`draw` must have " + std::to_string(value.rows()) +
                  " rows, not " + std::to_string(drawn.rows()) + ".");
  }
  for (Index i = 0; i < value.size(); ++i) value[i] = drawn[i];
}

void require_constraint(Block::Constraint constraint, const Input& value) {
  if (constraint == Block::Constraint::kSimplex && !is_simplex(value)) {
    throw Refusal("`draw` must sum to one, with no negative element.");
  }
  if (constraint == Block::Constraint::kSymmetric &&
      !is_symmetric(value, value.rows())) {
    throw Refusal("`draw` must be symmetric.");
  }
}

struct DirectKernel : Untuned {
  struct Scratch {
    Evaluator arguments;
    Workspace workspace;
  };

  Scratch make_scratch(const Block& block) const {
    return {Evaluator(block.arguments), {}};
  }

  void step(const Block& block, State& state, const Tuning& /*tuning*/,
            Scratch& scratch, Rng& rng) const {
    within(block, [&] {
      const Input* arguments = scratch.arguments.run(state);
      const Output value(state[block.position].data(), block.shape);
      if (block.kind == Block::Kind::kDistribution) {
        block.distribution->draw(arguments, value, scratch.workspace, rng);
      } else if (block.kind == Block::Kind::kCompiled) {
        draw_compiled(block.compiled, arguments, value, scratch.workspace, rng);
      } else {
        copy_draw(arguments[0], value);
      }
      require("draw", domain::kFinite, value);
      require_constraint(block.constraint, value);
    });
  }
};

constexpr DirectKernel kKernel;

}  // namespace

std::unique_ptr<Step> make_direct_step(const Block& block) {
  return make_step(kKernel, block);
}

}  // namespace hgibbs
