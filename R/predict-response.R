# What predictions need to know of a model's response.

#' The family's reading of a frame; see R/family.R
#' @noRd
model_response <- function(model, frame = model$frame) {
  suppressMessages(family_of(model)$response(frame))
}

is_binomial <- function(model) has_trait(model, "trials")

is_discrete <- function(model) has_trait(model, "discrete")

#' The fitted response on the scale of its expectation, named by row
#' @noRd
observed_means <- function(model) {
  response <- model_response(model)
  trials <- if (is_binomial(model)) response$weights
  stats::setNames(response$y / (trials %||% 1), rownames(model$frame))
}

#' The positions of an ordinal model's thresholds among its columns
#' @noRd
threshold_columns <- function(model) seq_along(model[["categories"]][-1])

#' The positions of the columns that multiply `predictor_matrix()`
#' @noRd
linear_coefficients <- function(model) {
  setdiff(which(is_coefficient(model$table)), threshold_columns(model))
}

#' The positions of the family's own parameters, thresholds included
#' @noRd
own_parameters <- function(model) {
  setdiff(which(model$table$term == 0), linear_coefficients(model))
}

predictor_matrix <- function(model, frame) {
  recipe <- model$coefficients$recipe
  if (!is.null(model[["categories"]])) {
    recipe$kept <- recipe$kept[-1] # the thresholds replace the intercept
  }
  rebuild_matrix(recipe, frame)
}

#' The columns of the frame that a type of prediction needs from `newdata`,
#' beyond those of the linear predictor
#' @noRd
new_response_columns <- function(model, newdata, type) {
  argument <- function(name) new_argument(model, newdata, name)
  if (type == "log_lik") {
    response <- new_columns(model, newdata, list(model$arguments$formula[[2]]))
    return(c(response, argument("weights"), argument("se")))
  }
  if (type != "prediction" || is.null(model_response(model)$weights)) {
    return(list())
  }
  if (is_binomial(model)) {
    return(list("(trials)" = new_trials(model, newdata)))
  }
  c(argument("weights"), argument("se"))
}

# With cbind(k, n - k), the successes are not needed.
new_trials <- function(model, newdata) {
  if (NCOL(model$frame[[1]]) == 1) {
    return(new_argument(model, newdata, "weights")[[1]])
  }
  response <- model$arguments$formula[[2]]
  failures <- if (is_call_to(response, "cbind") && length(response) == 3) {
    response[[3]]
  }
  if (
    !is_call_to(failures, "-") ||
      !identical(failures[[length(failures)]], response[[2]])
  ) {
    return(rowSums(new_columns(model, newdata, list(response))[[1]]))
  }
  trials <- failures[[2]]
  env <- environment(model$arguments$formula)
  if (length(row_variables(trials, env, model)) == 0) {
    return(rep(sum(model$frame[[1]][1, ]), nrow(newdata)))
  }
  numbers_like(new_values(trials, model, newdata), 0, label_of(trials))
}

#' The `y`, `weights` and `multiplier` that C++ needs for a type of prediction
#' @param frame A frame of complete rows.
#' @param fitted `TRUE` if it is the fitted frame.
#' @noRd
prediction_response <- function(model, frame, type, fitted) {
  if (type == "residual") {
    return(list(y = unname(observed_means(model))))
  }
  if (!type %in% c("prediction", "log_lik") || nrow(frame) == 0) {
    return(list())
  }
  response <- if (fitted) {
    model_response(model)
  } else if (type == "log_lik") {
    new_response(model, frame)
  } else if (!is.null(frame[["(trials)"]])) {
    list(
      weights = check_counts(as.double(frame[["(trials)"]]), frame, "(trials)")
    )
  } else if (!is_discrete(model)) {
    model_response(model, frame)
  }
  as.list(response[names(response) %in% c("y", "weights", "multiplier")])
}

# The fitted rows go along, since they decide which labels mean what.
new_response <- function(model, frame) {
  if (!is.null(model[["categories"]]) && is.double(frame[[1]])) {
    frame[[1]] <- as_fitted_scores(frame[[1]], unique(model$frame[[1]]))
  }
  own <- c(1, which(names(frame) %in% c("(weights)", "(se)")))
  joined <- Map(join_columns, frame[own], model$frame[own], names(frame)[own])
  rows <- c(rownames(frame), rownames(model$frame))
  response <- model_response(
    model,
    structure(joined, row.names = rows, class = "data.frame")
  )
  unseen <- setdiff(response$categories, model[["categories"]])
  if (length(unseen) > 0) {
    refuse(
      "`",
      names(frame)[1],
      "` has categories in `newdata` that were not ",
      "fitted: ",
      enumerate(unseen, "\""),
      "."
    )
  }
  lapply(response, `[`, seq_len(nrow(frame)))
}

#' A function that puts one draw of responses in the form of the fitted response
#' @noRd
response_shaper <- function(prediction) {
  model <- prediction$model
  old <- model$frame[[1]]
  if (!is.null(model[["categories"]])) {
    values <- if (is.factor(old)) {
      factor_like(levels(old), old)
    } else {
      old[match(seq_along(model$categories), model_response(model)$y)]
    }
    return(function(y) values[y])
  }
  if (!is_binomial(model)) {
    return(identity)
  }
  rows <- prediction$rows
  trials <- rows$response$weights[padding(rows$complete)] %||% 1
  if (NCOL(old) > 1) {
    return(function(y) `colnames<-`(cbind(y, trials - y), colnames(old)))
  }
  if (is.numeric(old)) {
    return(function(y) y / trials)
  }
  values <- if (is.logical(old)) {
    c(FALSE, TRUE)
  } else if (nlevels(old) == 2) {
    factor_like(levels(old), old)
  } else {
    old[match(0:1, model_response(model)$y)]
  }
  function(y) values[y + 1]
}
