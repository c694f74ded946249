#include "blocks/target.h"

#include <algorithm>
#include <optional>

#include "blocks/compiled.h"

namespace hgibbs {
namespace {

bool has_density(const Block& block) {
  return block.distribution != nullptr ||
         block.compiled.log_density != nullptr ||
         !block.density.results.empty();
}

bool lies_within(const Bounds& bounds, const Values& value) {
  for (Index i = 0; i < length(value); ++i) {
    if (!bounds.hold(i, value[i])) return false;
  }
  return true;
}

}  // namespace

BlockTarget::BlockTarget(const Blocks& blocks, const Program& log_joint)
    : blocks_(blocks), log_joint_(log_joint) {
  for (const Block& block : blocks) {
    evaluators_.push_back({Evaluator(block.arguments),
                           Evaluator(block.density, block.position),
                           {}});
  }
}

double BlockTarget::log_joint(const std::vector<Values>& state) {
  const Input* result = log_joint_.run(state);
  if (result == nullptr) throw Refusal("This needs `log_joint`.");
  require_size("log_joint", *result, 1);
  return (*result)[0];
}

Values BlockTarget::log_conditional(Index b, const std::vector<Values>& state,
                                    const Input& values) {
  const Block& block = blocks_.at(b);
  if (!has_density(block)) return Values(values.columns(), std::nan(""));
  return within(block, [&] {
    return block.density.results.empty() ? from_parameters(b, state, values)
                                         : from_expression(b, state, values);
  });
}

Values BlockTarget::log_margin(Index b, const std::vector<Values>& state,
                               const Input& values,
                               const std::vector<Index>& elements) {
  const Block& block = blocks_.at(b);
  return within(block, [&] {
    const Input* arguments = evaluators_[b].arguments.run(state);
    Values result(values.columns());
    for (Index j = 0; j < values.columns(); ++j) {
      result[j] = block.distribution->log_margin(
          arguments, {&values(0, j), block.shape}, elements);
    }
    return result;
  });
}

Values BlockTarget::from_parameters(Index b, const std::vector<Values>& state,
                                    const Input& values) {
  const Block& block = blocks_[b];
  Workspace& workspace = evaluators_[b].workspace;
  const Input* arguments = evaluators_[b].arguments.run(state);
  Values result(values.columns());
  for (Index j = 0; j < values.columns(); ++j) {
    const Input value(&values(0, j), block.shape);
    result[j] =
        block.distribution != nullptr
            ? block.distribution->log_density(arguments, value, workspace)
            : compiled_log_density(block.compiled, arguments, value, workspace);
  }
  return result;
}

Values BlockTarget::from_expression(Index b, const std::vector<Values>& state,
                                    const Input& values) {
  Evaluators& own = evaluators_[b];
  std::optional<Bounds> bounds;
  if (blocks_[b].kind == Block::Kind::kSlice) {
    bounds.emplace(own.arguments.run(state), values.rows());
  }
  Values result(values.columns(), kLogZero);
  const Input* terms = nullptr;
  moved_ = state;
  for (Index j = 0; j < values.columns(); ++j) {
    std::copy_n(&values(0, j), values.rows(), moved_[b].begin());
    if (bounds && !lies_within(*bounds, moved_[b])) continue;
    terms = terms == nullptr ? own.density.run(moved_) : own.density.rerun();
    require_density_size(*terms, values.rows());
    result[j] = sum_of(terms->begin(), terms->size());
  }
  return result;
}

}  // namespace hgibbs
