# The progress bar.

#' Make the function that C++ calls after each round
#' @param total A number: the work to be done.
#' @param delay A number: the seconds before the bar appears.
#' @param task A string.
#' @return A function of the work done.
#' @noRd
progress_bar <- function(total, delay, task = "Sampling") {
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
      progress_line(task, done / total, elapsed),
      if (done == total) "\n",
      sep = "",
      file = stderr()
    )
  }
}

progress_delay <- function(settings) if (settings$progress) 2 else Inf

seconds_now <- function() unclass(Sys.time())

progress_line <- function(task, share, elapsed, width = 30) {
  filled <- floor(share * width)
  left <- round(elapsed * (1 - share) / share)
  sprintf(
    "%s [%s%s] %3.0f%%, %.0f:%02.0f:%02.0f left ",
    task,
    strrep("=", filled),
    strrep(" ", width - filled),
    floor(100 * share),
    left %/% 3600,
    left %/% 60 %% 60,
    left %% 60
  )
}
