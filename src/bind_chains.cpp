#include "bind_chains.h"

#include <cstdint>
#include <string>

#include "chain/chain.h"
#include "chain/driver.h"
#include "chain/memory.h"

namespace hgibbs {
namespace {

using Rcpp::as;
using Rcpp::Named;

std::int64_t as_count(SEXP x) {
  return static_cast<std::int64_t>(as<double>(x));
}

Values write_rng(const Rng& rng) {
  Values halves;
  for (const std::uint64_t word : rng.words()) {
    halves.push_back(static_cast<double>(word >> 32U));
    halves.push_back(static_cast<double>(word & 0xFFFFFFFFU));
  }
  return halves;
}

Snapshot read_snapshot(const Rcpp::List& chain) {
  return {as_count(chain["sweeps"]), as<State>(chain["state"]),
          as<std::vector<Values>>(chain["tuning"]),
          read_rng(as<Values>(chain["rng"]))};
}

// R raises its out-of-memory error by a long jump, which must not skip C++
// destructors.
Rcpp::NumericMatrix allocate(Index rows, Index columns) {
  Rcpp::NumericMatrix matrix = Rcpp::unwindProtect([=] {
    return Rf_allocMatrix(REALSXP, static_cast<int>(rows),
                          static_cast<int>(columns));
  });
  prefer_large_pages(matrix.begin(), rows * columns);
  return matrix;
}

// Unlike Rcpp's check, this lets R's handlers see the interrupt, and resume.
void check_interrupt() {
  Rcpp::unwindProtect([] {
    R_CheckUserInterrupt();
    return R_NilValue;
  });
}

// The R objects that one chain writes to.
struct Results {
  Rcpp::NumericMatrix columns;
  Rcpp::NumericMatrix moments;
  Rcpp::RObject r_seed;
};

Results make_output(const Sampler& sampler, const Rcpp::List& chain,
                    const Rcpp::List& run) {
  const Index effects = sampler.effect_count();
  Results output{allocate(as_count(run["draws"]), sampler.column_count()),
                 allocate(effects, 2),
                 sampler.calls_r() ? SEXP(chain["r_seed"]) : R_NilValue};
  auto moments = as<Values>(chain["moments"]);
  moments.resize(2 * effects);  // a new chain has none, and starts from zeros
  std::copy(moments.begin(), moments.end(), output.moments.begin());
  return output;
}

Storage storage_of(Results& output, double* effects,
                   std::int64_t effect_stride) {
  double* moments = output.moments.begin();
  return {output.columns.begin(),
          output.columns.nrow(),
          effects,
          effect_stride,
          moments,
          moments + output.moments.nrow()};
}

Rcpp::List write_result(const Snapshot& snapshot, const Results& output,
                        SEXP effects) {
  const Rcpp::List chain = Rcpp::List::create(
      Named("sweeps") = static_cast<double>(snapshot.sweeps),
      Named("state") = snapshot.state, Named("tuning") = snapshot.tuning,
      Named("rng") = write_rng(snapshot.rng), Named("r_seed") = output.r_seed,
      Named("moments") = output.moments);
  return Rcpp::List::create(Named("chain") = chain,
                            Named("columns") = output.columns,
                            Named("effects") = effects);
}

void advance_or_explain(const Sampler& sampler, Chain& chain, Index number,
                        std::int64_t sweeps) {
  try {
    chain.advance(sweeps);
  } catch (const std::exception& error) {
    throw Refusal(std::string(error.what()) + " (chain " +
                  std::to_string(number + 1) + ", " + sampler.sweep_name() +
                  " " + std::to_string(chain.sweeps() + 1) + ")");
  }
}

}  // namespace

// R holds each 64-bit word as two doubles, high half first.
Rng read_rng(const Values& halves) {
  Rng::Words words{};
  for (std::size_t i = 0; i < words.size(); ++i) {
    words[i] = static_cast<std::uint64_t>(halves.at(2 * i)) << 32U |
               static_cast<std::uint64_t>(halves.at(2 * i + 1));
  }
  return Rng(words);
}

Rcpp::List advance_chains(const Sampler& sampler, const Rcpp::List& chains,
                          const Rcpp::List& run) {
  const Schedule schedule{as_count(run["warmup"]), as_count(run["thin"])};
  const Index stored = as_count(run["effect_draws"]);
  Rcpp::NumericMatrix effects =
      allocate(sampler.effect_count(), stored * chains.size());
  std::vector<Results> outputs;
  std::vector<Chain> running;
  for (const Rcpp::List chain : chains) {
    double* own = effects.begin() + length(running) * stored * effects.nrow();
    outputs.push_back(make_output(sampler, chain, run));
    running.emplace_back(
        sampler, read_snapshot(chain), schedule,
        storage_of(outputs.back(), own, as_count(run["effect_stride"])));
  }

  const Index before = run.containsElementNamed("chains_before")
                           ? as_count(run["chains_before"])
                           : 0;
  const auto advance = [&](Index c, std::int64_t sweeps) {
    advance_or_explain(sampler, running[c], before + c, sweeps);
  };
  const auto advance_with_r = [&](Index c, std::int64_t sweeps) {
    Rcpp::Environment global = Rcpp::Environment::global_env();
    global.assign(".Random.seed", outputs[c].r_seed);
    advance(c, sweeps);
    outputs[c].r_seed = global.get(".Random.seed");
  };
  const Rcpp::Function show_progress = run["show_progress"];
  advance_in_rounds(length(running), as_count(run["sweeps"]),
                    sampler.calls_r() ? 1 : as<int>(run["cores"]),
                    sampler.calls_r() ? AdvanceChain(advance_with_r) : advance,
                    [&](std::int64_t done) {
                      check_interrupt();
                      return as<bool>(show_progress(static_cast<double>(done)));
                    });

  Rcpp::List results(chains.size());
  for (Index c = 0; c < length(running); ++c) {
    results[c] = write_result(running[c].snapshot(), outputs[c], effects);
  }
  return results;
}

}  // namespace hgibbs

// [[Rcpp::export(rng = false)]]
double physical_memory() { return hgibbs::physical_bytes(); }
