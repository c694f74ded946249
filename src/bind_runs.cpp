// What a long run needs from R and from the operating system.
#include <Rcpp/Lightest>

#include "chain/interrupt.h"
#include "chain/memory.h"

namespace {

// Unlike Rcpp's check, this lets R's handlers see the interrupt, and resume.
void poll_r() {
  Rcpp::unwindProtect([] {
    R_CheckUserInterrupt();
    return R_NilValue;
  });
}

}  // namespace

// [[Rcpp::init]]
void poll_on_this_thread(DllInfo* /*dll*/) { hgibbs::set_poll(poll_r); }

// [[Rcpp::export(rng = false)]]
double address_space_limit() { return hgibbs::process_limit_bytes(); }
