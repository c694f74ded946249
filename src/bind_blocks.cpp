#include "bind_blocks.h"

#include <cstring>

#include "bind_chains.h"

namespace hgibbs {
namespace {

using Rcpp::as;
using Rcpp::List;

SEXP field(SEXP list, const char* name) {
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  for (Index i = 0; i < Rf_xlength(names); ++i) {
    if (std::strcmp(CHAR(STRING_ELT(names, i)), name) == 0) {
      return VECTOR_ELT(list, i);
    }
  }
  return R_NilValue;
}

std::string text(SEXP list, const char* name) {
  return Rf_translateChar(Rf_asChar(field(list, name)));
}

// From an integer vector that counts from one.
std::vector<Index> positions(SEXP x) {
  std::vector<Index> result(INTEGER(x), INTEGER(x) + Rf_xlength(x));
  for (Index& position : result) --position;
  return result;
}

template <class Read>
auto read_each(SEXP list, Read read) {
  std::vector<decltype(read(list))> result;
  for (Index i = 0; i < Rf_xlength(list); ++i) {
    result.push_back(read(VECTOR_ELT(list, i)));
  }
  return result;
}

Shape shape_of(SEXP x) {
  if (Rf_isMatrix(x)) return {Rf_nrows(x), Rf_ncols(x), true};
  return {Rf_xlength(x), 1, false};
}

Input view_of(SEXP x) { return {REAL_RO(x), shape_of(x)}; }

// An argument that R evaluates: a function of the blocks that it reads.
struct RArgument {
  SEXP function;
  SEXP shapes;   // a value of each of those blocks, for its attributes
  SEXP failure;  // where report_failures() leaves an error's message

  void operator()(const Operands& blocks, Cell& result) const {
    const Rcpp::Shield<SEXP> value(evaluate(blocks));
    if (TYPEOF(value) != REALSXP) {
      throw Refusal(
          "it must give a numeric vector or an ordinary numeric matrix.");
    }
    const Input numbers = view_of(value);
    std::copy(numbers.begin(), numbers.end(), result.resize(numbers.shape()));
  }

  // An R error leaves as a long jump. That is ended here, and goes on as an
  // exception, to which the callers add the block, the chain and the cycle.
  SEXP evaluate(const Operands& blocks) const {
    try {
      return Rcpp::unwindProtect([&] { return call(blocks); });
    } catch (const Rcpp::LongjumpException& jump) {
      SEXP message = Rf_eval(Rf_install("message"), failure);
      if (Rf_isNull(message)) throw;  // an interrupt, say
      R_ReleaseObject(jump.token);
      const std::string words = Rf_translateChar(Rf_asChar(message));
      Rf_defineVar(Rf_install("message"), R_NilValue, failure);
      throw Refusal(words);
    }
  }

  SEXP call(const Operands& blocks) const {
    SEXP arguments = R_NilValue;
    for (Index k = length(blocks) - 1; k >= 0; --k) {
      PROTECT(arguments);
      SEXP value = PROTECT(Rf_allocVector(REALSXP, blocks[k]->size()));
      std::copy(blocks[k]->begin(), blocks[k]->end(), REAL(value));
      SHALLOW_DUPLICATE_ATTRIB(value, VECTOR_ELT(shapes, k));
      arguments = Rf_cons(value, arguments);
      UNPROTECT(2);
    }
    SEXP value = Rf_eval(PROTECT(Rf_lcons(function, arguments)), R_BaseEnv);
    PROTECT(value);
    if (Rf_isInteger(value) || Rf_isLogical(value)) {
      value = Rf_coerceVector(value, REALSXP);
    }
    UNPROTECT(2);
    return value;
  }
};

Instruction read_instruction(SEXP x, SEXP failure) {
  Instruction instruction;
  instruction.argument = text(x, "argument");
  instruction.operands = positions(field(x, "operands"));
  const std::string operation = text(x, "operation");
  if (operation == "constant") {
    instruction.value = view_of(field(x, "value"));
  } else if (operation == "block") {
    instruction.kind = Instruction::Kind::kBlock;
    instruction.block = Rf_asInteger(field(x, "block")) - 1;
    instruction.value = view_of(field(x, "value"));
  } else if (operation == "r") {
    instruction.kind = Instruction::Kind::kForeign;
    instruction.foreign = RArgument{field(x, "f"), field(x, "shapes"), failure};
  } else {
    instruction.kind = Instruction::Kind::kOperation;
    instruction.operation = find_operation(operation);
  }
  return instruction;
}

Program read_program(SEXP x, SEXP failure) {
  return {read_each(field(x, "instructions"),
                    [=](SEXP one) { return read_instruction(one, failure); }),
          positions(field(x, "results"))};
}

detail::CompiledBlock read_compiled(SEXP bytes) {
  detail::CompiledBlock block{};
  if (TYPEOF(bytes) == RAWSXP && Rf_xlength(bytes) == sizeof block) {
    std::memcpy(&block, RAW(bytes), sizeof block);
  }
  if (block.version != detail::kVersion) {
    throw Refusal("it was compiled for another hgibbs; compile it again.");
  }
  return block;
}

void read_kind(SEXP x, Block& block) {
  const std::string kind = text(x, "kind");
  if (kind == "slice") {
    block.kind = Block::Kind::kSlice;
  } else if (kind == "custom") {
    block.kind = Block::Kind::kCustom;
  } else if (kind == "compiled") {
    block.kind = Block::Kind::kCompiled;
    block.compiled = read_compiled(field(x, "compiled"));
    if (block.compiled.argument_count != length(block.arguments.results)) {
      throw Refusal("its C++ function takes " +
                    std::to_string(block.compiled.argument_count) +
                    " arguments after the block, not " +
                    std::to_string(block.arguments.results.size()) + ".");
    }
  } else {
    block.distribution = &find_distribution(kind.c_str());
  }
}

Block read_block(SEXP x, SEXP failure) {
  Block block;
  block.name = text(x, "name");
  block.position = Rf_asInteger(field(x, "position")) - 1;
  block.shape = shape_of(field(x, "shape"));
  block.arguments = read_program(field(x, "arguments"), failure);
  block.density = read_program(field(x, "density"), failure);
  const std::string support = text(x, "support");
  if (support == "simplex") block.constraint = Block::Constraint::kSimplex;
  if (support == "symmetric") block.constraint = Block::Constraint::kSymmetric;
  within(block, [&] { read_kind(x, block); });
  return block;
}

State read_state(SEXP x, const Blocks& blocks) {
  State state = read_each(x, [](SEXP value) { return as<Values>(value); });
  require_size("state", Input(nullptr, length(state)), length(blocks));
  for (const Block& block : blocks) {
    const Values& value = state[block.position];
    require_size(block.name.c_str(), Input(value.data(), length(value)),
                 block.shape.size());
  }
  return state;
}

}  // namespace

BoundModel::BoundModel(const List& description)
    : description(description),
      blocks(read_each(field(description, "blocks"),
                       [&](SEXP block) {
                         return read_block(block,
                                           field(description, "failure"));
                       })),
      log_joint(read_program(field(description, "log_joint"),
                             field(description, "failure"))),
      target(blocks, log_joint),
      sampler(blocks, text(description, "scan") == "random",
              positions(field(description, "predictions")),
              read_each(field(description, "columns"), positions),
              read_each(field(description, "effects"), positions)),
      steps(sampler.make_steps()) {}

BoundModel& bound_model(SEXP handle) { return *Rcpp::XPtr<BoundModel>(handle); }

}  // namespace hgibbs

// [[Rcpp::export(rng = false)]]
SEXP new_bound_model(const Rcpp::List& description) {
  return Rcpp::XPtr<hgibbs::BoundModel>(new hgibbs::BoundModel(description));
}

// [[Rcpp::export(rng = false)]]
SEXP advance_blocks(SEXP handle, const Rcpp::List& chains,
                    const Rcpp::List& run) {
  return hgibbs::advance_chains(hgibbs::bound_model(handle).sampler, chains,
                                run);
}

// One update of one block, as in warm-up, with a generator made from `rng`.
// [[Rcpp::export(rng = false)]]
SEXP draw_block(SEXP handle, int block, SEXP state, SEXP rng) {
  hgibbs::BoundModel& model = hgibbs::bound_model(handle);
  hgibbs::State values = hgibbs::read_state(state, model.blocks);
  hgibbs::Rng generator = hgibbs::read_rng(Rcpp::as<hgibbs::Values>(rng));
  hgibbs::Step& step = *model.steps.at(block - 1);
  step.step(values, generator);
  step.adapt(values, {1, 1});
  return Rcpp::wrap(values[block - 1]);
}

// Updates of one block, each from the same state, one after another.
// [[Rcpp::export(rng = false)]]
SEXP draw_block_repeatedly(SEXP handle, int block, SEXP state, SEXP rng,
                           int count) {
  hgibbs::BoundModel& model = hgibbs::bound_model(handle);
  hgibbs::State values = hgibbs::read_state(state, model.blocks);
  hgibbs::Rng generator = hgibbs::read_rng(Rcpp::as<hgibbs::Values>(rng));
  hgibbs::Values& value = values.at(block - 1);
  const hgibbs::Values start = value;
  hgibbs::Values drawn;
  for (int i = 0; i < count; ++i) {
    value = start;
    model.steps[block - 1]->step(values, generator);
    drawn.insert(drawn.end(), value.begin(), value.end());
  }
  return Rcpp::wrap(drawn);
}

// The parameters of a block's distribution, as a list of vectors and matrices.
// [[Rcpp::export(rng = false)]]
SEXP block_parameters(SEXP handle, int block, SEXP state) {
  hgibbs::BoundModel& model = hgibbs::bound_model(handle);
  const hgibbs::State values = hgibbs::read_state(state, model.blocks);
  const hgibbs::Program& program = model.blocks.at(block - 1).arguments;
  hgibbs::Evaluator evaluator(program);
  const hgibbs::Input* parameters = evaluator.run(values);
  Rcpp::List result;
  for (hgibbs::Index k = 0; k < hgibbs::length(program.results); ++k) {
    const hgibbs::Input& given = parameters[k];
    Rcpp::NumericVector copy(given.begin(), given.end());
    if (given.shape().is_matrix) {
      copy.attr("dim") = Rcpp::Dimension(given.rows(), given.columns());
    }
    result.push_back(copy);
  }
  return result;
}

// `values` holds one value of the block after another.
// [[Rcpp::export(rng = false)]]
SEXP block_log_conditional(SEXP handle, int block, SEXP state, SEXP values) {
  hgibbs::BoundModel& model = hgibbs::bound_model(handle);
  const auto numbers = Rcpp::as<hgibbs::Values>(values);
  const hgibbs::Index size = model.blocks.at(block - 1).shape.size();
  const hgibbs::Shape shape{size, hgibbs::length(numbers) / size, true};
  hgibbs::require_size("values", {numbers.data(), hgibbs::length(numbers)},
                       shape.size());
  return Rcpp::wrap(model.target.log_conditional(
      block - 1, hgibbs::read_state(state, model.blocks),
      {numbers.data(), shape}));
}

// [[Rcpp::export(rng = false)]]
double blocks_log_joint(SEXP handle, SEXP state) {
  hgibbs::BoundModel& model = hgibbs::bound_model(handle);
  return model.target.log_joint(hgibbs::read_state(state, model.blocks));
}

// [[Rcpp::export(rng = false)]]
bool compiled_has_density(SEXP bytes) {
  return hgibbs::read_compiled(bytes).log_density != nullptr;
}

// For each distribution its key, name and support, whether its elements are
// independent, and its parameters' names and defaults (NA for none).
// [[Rcpp::export(rng = false)]]
SEXP list_distributions() {
  Rcpp::List table;
  for (const auto& [key, distribution] : hgibbs::distribution_table()) {
    Rcpp::List defaults;
    for (const hgibbs::Parameter& parameter : distribution.parameters) {
      defaults.push_back(parameter.fallback.value_or(NA_REAL), parameter.name);
    }
    table.push_back(Rcpp::List::create(
        Rcpp::Named("kind") = key, Rcpp::Named("name") = distribution.name,
        Rcpp::Named("support") = distribution.support,
        Rcpp::Named("independent") = distribution.log_margin != nullptr,
        Rcpp::Named("defaults") = defaults));
  }
  return table;
}
