# What predictions need to know of a model's response.

#' The family's reading of a frame: a list of `y`, `weights` and `multiplier`
#' @noRd
model_response <- function(model, frame = model$frame) {
  suppressMessages(families()[[model$family$family]]$response(frame))
}

#' The labels of an ordinal response's categories; otherwise `NULL`
#' @noRd
response_categories <- function(model) NULL

#' A list of the fitted `y`, its `categories`, and whether it is `discrete`
#' @noRd
observed_response <- function(model) {
  list(
    y = model_response(model)$y,
    categories = response_categories(model),
    discrete = !model$family$family %in% c("gaussian", "student", "Gamma")
  )
}

#' The fitted response on the scale of its expectation, named by row
#' @noRd
observed_means <- function(model) {
  response <- model_response(model)
  trials <- if (model$family$family == "binomial") response$weights
  stats::setNames(response$y / (trials %||% 1), rownames(model$frame))
}

#' The positions of the columns that multiply the coefficients' matrix
#' @noRd
linear_coefficients <- function(model) which(is_coefficient(model$table))

#' The positions of the family's own parameters
#' @noRd
own_parameters <- function(model) {
  setdiff(which(model$table$term == 0), linear_coefficients(model))
}

predictor_matrix <- function(model, frame) {
  rebuild_matrix(model$coefficients$recipe, frame)
}

#' The columns of the frame that a type of prediction needs from `newdata`,
#' beyond those of the linear predictor
#' @noRd
new_response_columns <- function(model, newdata, type) {
  if (!type %in% c("prediction", "log_lik")) {
    return(list())
  }
  c(
    if (type == "log_lik") {
      new_columns(model, newdata, list(model$arguments$formula[[2]]))
    },
    new_argument(model, newdata, "weights"),
    new_argument(model, newdata, "se")
  )
}

#' Add to some rows the `response` that C++ needs for a type of prediction
#' @param fitted `TRUE` if they are the fitted rows.
#' @noRd
add_response <- function(rows, model, type, fitted) {
  rows$response <- list()
  if (type %in% c("prediction", "log_lik") && nrow(rows$frame) > 0) {
    response <- model_response(model, rows$frame)
    rows$response <- response[
      names(response) %in% c("y", "weights", "multiplier")
    ]
  }
  rows
}

#' A function that puts one draw of responses in the form of the fitted response
#' @noRd
response_shaper <- function(prediction) identity
