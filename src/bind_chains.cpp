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

// The R objects that one chain writes to.
struct Results {
  Rcpp::NumericMatrix columns;
  Rcpp::NumericMatrix moments;
  Rcpp::NumericMatrix early_means;
  Rcpp::NumericMatrix trace;
  Rcpp::RObject r_seed;
};

// A copy of what a chain has so far. A new chain has nothing, and starts from
// `blank`.
Rcpp::NumericMatrix carry_on(const Rcpp::NumericVector& saved, Index rows,
                             Index columns, double blank) {
  Rcpp::NumericMatrix matrix = allocate(rows, columns);
  if (saved.size() == 0) {
    std::fill(matrix.begin(), matrix.end(), blank);
  } else if (saved.size() == matrix.size()) {
    std::copy(saved.begin(), saved.end(), matrix.begin());
  } else {
    throw Refusal("The saved state of a chain does not match its model.");
  }
  return matrix;
}

Results make_output(const Sampler& sampler, const Rcpp::List& chain,
                    Index draws, Index watched) {
  const Index effects = sampler.effect_count();
  return {allocate(draws, sampler.column_count()),
          carry_on(chain["moments"], effects, 2, 0),
          carry_on(chain["early_means"], effects, 2, 0),
          carry_on(chain["trace"], watched, kTraceLength, std::nan("")),
          sampler.calls_r() ? SEXP(chain["r_seed"]) : R_NilValue};
}

std::vector<Index> read_watched(const Rcpp::List& run) {
  if (!run.containsElementNamed("watched")) return {};
  auto watched = as<std::vector<Index>>(run["watched"]);
  for (Index& j : watched) --j;
  return watched;
}

Storage storage_of(Results& output, double* effects, std::int64_t effect_stride,
                   const std::vector<Index>& watched) {
  return {output.columns.begin(),
          output.columns.nrow(),
          effects,
          effect_stride,
          {output.moments.begin(), output.early_means.begin(),
           output.trace.begin(), watched}};
}

Rcpp::List write_result(const Snapshot& snapshot, const Results& output,
                        SEXP effects) {
  const Rcpp::List chain = Rcpp::List::create(
      Named("sweeps") = static_cast<double>(snapshot.sweeps),
      Named("state") = snapshot.state, Named("tuning") = snapshot.tuning,
      Named("rng") = write_rng(snapshot.rng), Named("r_seed") = output.r_seed,
      Named("moments") = output.moments,
      Named("early_means") = output.early_means, Named("trace") = output.trace);
  return Rcpp::List::create(Named("chain") = chain,
                            Named("columns") = output.columns,
                            Named("effects") = effects);
}

// A chain's moments go on changing in place. Its draws are only added to.
Rcpp::List with_chains_copied(const Rcpp::List& results) {
  for (Index c = 0; c < results.size(); ++c) {
    Rcpp::List result = results[c];
    result["chain"] = Rcpp::clone(as<Rcpp::List>(result["chain"]));
  }
  return results;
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
  const std::vector<Index> watched = read_watched(run);
  std::vector<Results> outputs;
  std::vector<Chain> running;
  for (const Rcpp::List chain : chains) {
    double* own = effects.begin() + length(running) * stored * effects.nrow();
    outputs.push_back(
        make_output(sampler, chain, as_count(run["draws"]), length(watched)));
    running.emplace_back(sampler, read_snapshot(chain), schedule,
                         storage_of(outputs.back(), own,
                                    as_count(run["effect_stride"]), watched));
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
  const auto write_results = [&] {
    Rcpp::List results(chains.size());
    for (Index c = 0; c < length(running); ++c) {
      results[c] = write_result(running[c].snapshot(), outputs[c], effects);
    }
    return results;
  };
  const Rcpp::Function keep = run["keep"];
  const Rcpp::Function show_progress = run["show_progress"];
  advance_in_rounds(
      length(running), as_count(run["sweeps"]),
      sampler.calls_r() ? 1 : as<int>(run["cores"]),
      sampler.calls_r() ? AdvanceChain(advance_with_r) : advance,
      {[&] { keep(with_chains_copied(write_results())); },
       [&](std::int64_t done) { show_progress(static_cast<double>(done)); }});
  return write_results();
}

}  // namespace hgibbs

// [[Rcpp::export(rng = false)]]
double physical_memory() { return hgibbs::physical_bytes(); }
