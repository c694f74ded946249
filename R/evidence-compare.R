#' Compare models by their marginal likelihoods
#'
#' Marginal likelihoods can be compared only if they are of the same data. Fits
#' to different rows, as when a predictor has missing values, or to different
#' responses, such as `y` and `log(y)`, are refused.
#'
#' The data of a [gibbs()] fit are the first arguments of the densities in its
#' `log_joint`, such as `y` in `dnorm(y, mu)`, that involve no block. If there
#' are none, a message says that the data could not be checked.
#'
#' @param ... Two or more fits, or results of [marginal_likelihood()]. Their
#'   names label the rows.
#' @param prior_prob `NULL` for equal prior probabilities, or a number above
#'   zero for each model; they need not sum to one.
#' @return A data frame with a row for each model, the most probable first:
#'   `model`, `logml` and `se`; `log_bf`, the log Bayes factor against the first
#'   row, and `log_bf_se`; and `probability`, the posterior probability.
#' @examples
#' y <- sleep$extra
#' with_prior <- function(sd) {
#'   gibbs(
#'     mu ~ normal(sum(y) / (20 + 4 / sd^2), 2 / sqrt(20 + 4 / sd^2)),
#'     init = list(mu = 0),
#'     log_joint = ~ sum(dnorm(y, mu, 2, log = TRUE)) + dnorm(mu, 0, sd, TRUE)
#'   )
#' }
#' compare_evidence(narrow = with_prior(1), wide = with_prior(100))
#' @export
compare_evidence <- function(..., prior_prob = NULL) {
  models <- list(...)
  if (length(models) < 2) {
    refuse("Give two or more fits to compare.")
  }
  labels <- model_labels(as.list(substitute(list(...)))[-1])
  prior_prob <- prior_prob %||% rep(1, length(models))
  if (length(prior_prob) != length(models)) {
    refuse("`prior_prob` must have a number for each of the models.")
  }
  prior_prob <- vapply(prior_prob, check_positive, 1, "prior_prob")
  done <- vapply(models, inherits, NA, "hgibbs_evidence")
  observed <- lapply(models[!done], \(fit) observed_data(fit_record(fit)$model))
  observed <- c(observed, lapply(models[done], `[[`, "observed"))
  require_same_data(observed, c(labels[!done], labels[done]))
  models[!done] <- lapply(models[!done], marginal_likelihood)
  logml <- vapply(models, `[[`, 1, "logml", USE.NAMES = FALSE)
  se <- vapply(models, `[[`, 1, "se", USE.NAMES = FALSE)
  score <- logml + log(unname(prior_prob))
  best <- which.max(score)
  table <- data.frame(
    model = labels,
    logml = logml,
    se = se,
    log_bf = logml - logml[best],
    log_bf_se = replace(sqrt(se^2 + se[best]^2), best, 0),
    probability = proportions(exp(score - score[best]))
  )
  `rownames<-`(table[order(-score), ], NULL)
}

model_labels <- function(code) {
  labels <- names(code) %||% character(length(code))
  for (i in which(!nzchar(labels))) {
    named <- is.symbol(code[[i]])
    labels[i] <- if (named) as.character(code[[i]]) else paste("model", i)
  }
  make.unique(labels)
}
