# The progress bar.

#' Make the function that the chain driver calls after each round
#' @param total A whole number: the sweeps of the run.
#' @param delay A number: the seconds before the bar appears.
#' @return A function of the sweeps done.
#' @noRd
progress_bar <- function(total, delay) {
  started <- seconds_now()
  shown <- FALSE
  function(done) {
    elapsed <- seconds_now() - started
    if (elapsed < delay || done == 0 || (done == total && !shown)) {
      return(invisible())
    }
    shown <<- TRUE
    cat(
      "\r",
      progress_line(done / total, elapsed),
      if (done == total) "\n",
      sep = "",
      file = stderr()
    )
  }
}

seconds_now <- function() unclass(Sys.time())

progress_line <- function(share, elapsed, width = 30) {
  filled <- floor(share * width)
  left <- round(elapsed * (1 - share) / share)
  sprintf(
    "Sampling [%s%s] %3.0f%%, %.0f:%02.0f:%02.0f left ",
    strrep("=", filled),
    strrep(" ", width - filled),
    floor(100 * share),
    left %/% 3600,
    left %/% 60 %% 60,
    left %% 60
  )
}
