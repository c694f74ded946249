// The densities of a gibbs() model at any state, apart from its kernels.
#ifndef HGIBBS_BLOCKS_TARGET_H
#define HGIBBS_BLOCKS_TARGET_H

#include "blocks/block.h"

namespace hgibbs {

// One thread's; and the main thread's alone if a program that it runs calls R.
// The blocks and the program must outlive it.
class BlockTarget {
 public:
  BlockTarget(const Blocks& blocks, const Program& log_joint);

  double log_joint(const std::vector<Values>& state);

  // The log conditional of block b, given the rest of `state`, at each column
  // of `values`. It is normalised, except for a slice; NaN if it is not known.
  Values log_conditional(Index b, const std::vector<Values>& state,
                         const Input& values);
  // The same for just some elements, of a distribution that has `log_margin`.
  Values log_margin(Index b, const std::vector<Values>& state,
                    const Input& values, const std::vector<Index>& elements);

 private:
  struct Evaluators {
    Evaluator arguments;
    Evaluator density;
    Workspace workspace;
  };

  Values from_parameters(Index b, const std::vector<Values>& state,
                         const Input& values);
  Values from_expression(Index b, const std::vector<Values>& state,
                         const Input& values);

  const Blocks& blocks_;
  std::vector<Evaluators> evaluators_;
  Evaluator log_joint_;
  std::vector<Values> moved_;  // a state with another value of one block
};

}  // namespace hgibbs

#endif
