// A block's arguments, as a list of instructions that R/gibbs-translate.R
// wrote.
#ifndef HGIBBS_EXPRESSION_PROGRAM_H
#define HGIBBS_EXPRESSION_PROGRAM_H

#include <functional>
#include <string>

#include "expression/operation.h"

namespace hgibbs {

struct Instruction {
  enum class Kind { kConstant, kBlock, kOperation, kForeign };

  Kind kind = Kind::kConstant;
  std::string argument;         // the first that needs it, for errors
  std::vector<Index> operands;  // earlier instructions
  Input value;                  // a constant, or the shape of a block
  Index block = 0;
  Operation operation = nullptr;
  // Code that is left to R, so for the main thread only.
  std::function<void(const Operands&, Cell&)> foreign;
};

struct Program {
  std::vector<Instruction> instructions;
  std::vector<Index> results;

  bool calls_r() const;
};

// Runs a program, in memory of its own. The program must outlive it.
class Evaluator {
 public:
  // `moving` is the block that rerun() follows.
  explicit Evaluator(const Program& program, Index moving = -1);
  Evaluator(Evaluator&&) = default;  // it points into itself, so is not copied

  // The results last until the next run, and may be views of `state`.
  const Input* run(const std::vector<Values>& state);
  // The same, when only the moving block's elements changed since run().
  const Input* rerun();

 private:
  struct Task {
    const Instruction* instruction;
    Operands operands;
    Cell* cell;
  };

  const Input* perform(const std::vector<Task>& tasks);

  const Program& program_;
  std::vector<Cell> cells_;
  std::vector<Task> reads_;
  std::vector<Task> tasks_;
  std::vector<Task> moving_tasks_;
  std::vector<Input> results_;
};

}  // namespace hgibbs

#endif
