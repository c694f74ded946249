#include "expression/program.h"

namespace hgibbs {

using Kind = Instruction::Kind;

Operation find_operation(std::string_view name) {
  static const Operations groups[] = {
      arithmetic_operations(), density_operations(), vector_operations()};
  for (const Operations& group : groups) {
    for (const NamedOperation& entry : group) {
      if (entry.name == name) return entry.operation;
    }
  }
  throw std::logic_error("There is no operation " + std::string(name) + ".");
}

bool Program::calls_r() const {
  for (const Instruction& instruction : instructions) {
    if (instruction.kind == Kind::kForeign) return true;
  }
  return false;
}

Evaluator::Evaluator(const Program& program, Index moving)
    : program_(program),
      cells_(program.instructions.size()),
      results_(program.results.size()) {
  std::vector<bool> moves(cells_.size());
  for (Index i = 0; i < length(cells_); ++i) {
    const Instruction& instruction = program.instructions[i];
    Task task{&instruction, {}, &cells_[i]};
    for (const Index operand : instruction.operands) {
      task.operands.push_back(&cells_[operand].value());
      if (moves[operand]) moves[i] = true;
    }
    if (instruction.kind == Kind::kConstant) {
      cells_[i].view(instruction.value);
    } else if (instruction.kind == Kind::kBlock) {
      moves[i] = instruction.block == moving;
      reads_.push_back(task);
    } else {
      tasks_.push_back(task);
      if (moves[i]) moving_tasks_.push_back(task);
    }
  }
}

const Input* Evaluator::run(const std::vector<Values>& state) {
  for (const Task& read : reads_) {
    read.cell->view({state[read.instruction->block].data(),
                     read.instruction->value.shape()});
  }
  return perform(tasks_);
}

const Input* Evaluator::rerun() { return perform(moving_tasks_); }

const Input* Evaluator::perform(const std::vector<Task>& tasks) {
  for (const Task& task : tasks) {
    const Instruction& instruction = *task.instruction;
    try {
      if (instruction.kind == Kind::kOperation) {
        instruction.operation(task.operands, *task.cell);
      } else {
        instruction.foreign(task.operands, *task.cell);
      }
    } catch (const std::exception& error) {
      throw Refusal("`" + instruction.argument + "` failed: " + error.what());
    }
  }
  for (Index k = 0; k < length(results_); ++k) {
    results_[k] = cells_[program_.results[k]].value();
  }
  return results_.data();
}

}  // namespace hgibbs
