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
  first <- NULL
  function(done) {
    now <- seconds_now()
    # The pace is timed from the first call, which follows all the setting up.
    first <<- first %||% list(done = done, time = now)
    if (now - started < delay || done == 0 || (done == total && !shown)) {
      return(invisible())
    }
    shown <<- TRUE
    pace <- (now - first$time) / (done - first$done)
    cat(
      "\r",
      progress_line(task, done / total, pace * done),
      if (done == total) "\n",
      sep = "",
      file = stderr()
    )
  }
}

progress_delay <- function(settings) if (settings$progress) 2 else Inf

seconds_now <- function() unclass(Sys.time())

#' @param elapsed A number: the seconds that `share` of the work takes. If it is
#'   not finite, the time left is not shown.
#' @noRd
progress_line <- function(task, share, elapsed, width = 30) {
  filled <- floor(share * width)
  left <- round(elapsed * (1 - share) / share)
  clock <- c(left %/% 3600, left %/% 60 %% 60, left %% 60)
  sprintf(
    "%s [%s%s] %3.0f%%%s",
    task,
    strrep("=", filled),
    strrep(" ", width - filled),
    floor(100 * share),
    if (is.finite(left)) {
      sprintf(", %.0f:%02.0f:%02.0f left ", clock[1], clock[2], clock[3])
    } else {
      ""
    }
  )
}
