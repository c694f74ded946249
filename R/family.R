# Response distributions. Their densities are in src/family. Here, a family is a
# list of:
#   links       the links that it takes, its default first
#   response    function(frame): the checked response, a list of `y`, `name`,
#               and the `weights` and `multiplier` of src/family/family.h; and
#               `counts`, how many observations each row stands for. NULL is
#               all ones.
#   scales      function(response, offset, fixed, layout, link): a list
#               that R/scales-linear.R describes
#   parameters  function(response, scales): a `family_parameter()` for each of
#               its own
#   rows        function(model, response, predictor): see the Gaussian's
#   traits      any of "discrete"; "trials", if its `weights` are trials;
#               "linear", if its mean is the linear predictor; and
#               "latent", if it cuts a latent variable into categories
# link_family() makes most of that. A parameter named `sigma` is a residual sd.

families <- function() {
  list(
    gaussian = gaussian_family(),
    student = student_family(),
    binomial = binomial_family(),
    poisson = count_family(),
    negbinomial = count_family(shape = shape_parameter()),
    zero_inflated_poisson = count_family(zi = zi_parameter()),
    zero_inflated_negbinomial = count_family(
      shape = shape_parameter(),
      zi = zi_parameter()
    ),
    Gamma = gamma_family(),
    cumulative = cumulative_family()
  )
}

# A small fit asks a dozen times, and making the list checks every prior in it.
delayedAssign("known_families", families())

family_of <- function(model) known_families[[model$family$family]]

has_trait <- function(model, trait) trait %in% family_of(model)$traits

#' A response distribution
#'
#' [gibbs_glmm()] takes these as its `family`. It also takes their names, and
#' the objects that R, brms, rstanarm and glmmTMB have for them, such as
#' `glmmTMB::nbinom2`. Every likelihood is exact, and none has a hidden
#' residual. R's own `Gamma()` has another link: write `Gamma("log")`.
#'
#' | name | links, default first | its own columns |
#' | --- | --- | --- |
#' | `"gaussian"` | identity | `sigma` |
#' | `"student"` | identity | `sigma`, `nu` (above 1) |
#' | `"binomial"` | logit, probit, cloglog | |
#' | `"poisson"` | log | |
#' | `"negbinomial"` | log | `shape` |
#' | `"zero_inflated_poisson"` | log | `zi` |
#' | `"zero_inflated_negbinomial"` | log | `shape`, `zi` |
#' | `"Gamma"` | log | `shape` |
#' | `"cumulative"` | logit, probit | thresholds, `b_Intercept[k]` |
#'
#' The parameterisations are brms's. With mean `m`, a negative binomial has
#' variance `m + m^2 / shape`, and a Gamma `m^2 / shape`. `zi` is the
#' probability of an extra zero. An ordinal response has
#' `P(y <= k) = F(b_Intercept[k] - eta)`, and `eta` has no intercept.
#'
#' @section Responses:
#' * Binomial: 0 and 1, logical, two labels (the second level is a success),
#'   `cbind(successes, failures)`, or a proportion with its trials in `weights`.
#' * Ordinal: a factor, whose levels all count, used or not; or numbers, whose
#'   distinct values, apart from rounding error, are the categories. The limit
#'   is 100 categories. Levels in alphabetical order are put in numeric order if
#'   they are numbers; otherwise they are refused, unless the factor is ordered.
#' * Counts and trials are whole numbers, up to 1e12.
#'
#' `weights` are precisions for the Gaussian, Student and Gamma, as in [glm()].
#' They are the trials of a proportion, and otherwise multiply a row's log
#' likelihood.
#'
#' @param name A string from the table.
#' @param link A string, or `NULL` for the default.
#' @return A list of class `family`, with `family` and `link`.
#' @examples
#' gibbs_glmm(breaks ~ wool + (1 | tension), warpbreaks,
#'   family = gibbs_family("negbinomial"), seed = 1
#' )
#' @export
gibbs_family <- function(name, link = NULL) {
  resolve_family(list(
    family = refuse_on_error(name),
    link = refuse_on_error(link)
  ))
}

#' The name and link of whatever the user gave as `family`
#' @return A list of class "family", with `family` and `link`.
#' @noRd
resolve_family <- function(family) {
  if (is.function(family)) {
    family <- refuse_on_error(family(), "`family` is not a family function: ")
  }
  if (is_string(family)) {
    family <- list(family = family)
  }
  if (!is.list(family) || !is_string(family[["family"]])) {
    refuse("`family` must be a family object, function or name.")
  }
  if (!identical(family[["threshold"]] %||% "flexible", "flexible")) {
    refuse("An ordinal `family` must have flexible thresholds.")
  }
  name <- family_name(family)
  links <- known_families[[name]]$links
  link <- check_choice(family[["link"]] %||% links[1], "link", links)
  structure(list(family = name, link = link), class = "family")
}

# What brms, rstanarm and glmmTMB call the same distributions.
family_synonyms <- c(
  gamma = "Gamma",
  bernoulli = "binomial",
  neg_binomial_2 = "negbinomial",
  nbinom2 = "negbinomial",
  t = "student",
  t_family = "student"
)

family_name <- function(family) {
  name <- family[["family"]]
  # The string is MCMCglmm's, and has a probit link and a residual.
  if (name == "ordinal" && inherits(family, "family")) {
    return("cumulative")
  }
  if (name %in% names(family_synonyms)) {
    return(family_synonyms[[name]])
  }
  known <- names(known_families)
  if (!name %in% known) {
    refuse(
      "There is no family ",
      enumerate(name, "\""),
      "; `family` must be one of ",
      enumerate(known, "\"", Inf),
      "."
    )
  }
  name
}

#' A parameter of a response distribution
#' @param default A prior.
#' @param range A string: "positive", "above_one" or "probability".
#' @param unit A number: its value when the sampler's is one.
#' @noRd
family_parameter <- function(default, range = "positive", unit = 1) {
  list(default = default, range = range, unit = unit)
}

shape_parameter <- function() family_parameter(prior_inv_gamma(0.4, 0.3))

#' A family whose linear predictor has no units
#' @param centre A function of the response, the offset and the link's name: the
#'   intercept that fits the response as a whole.
#' @param rough_fit A function, as `link_scales()` takes it.
#' @param ... A named `family_parameter()` for each of its own.
#' @noRd
link_family <- function(
  links,
  response,
  centre,
  rough_fit,
  ...,
  traits = character()
) {
  list(
    links = links,
    response = function(frame) {
      if (!is.null(frame[["(se)"]])) {
        refuse("`se` is for the Gaussian and Student families only.")
      }
      c(response(frame), name = names(frame)[1])
    },
    scales = function(...) link_scales(..., centre, rough_fit),
    parameters = function(response, scales) list(...),
    rows = link_rows,
    traits = traits
  )
}

link_rows <- function(model, response, predictor) {
  list(
    response = response$y,
    weights = response$weights,
    multiplier = if (model$prior_only) 0 * predictor else response$multiplier,
    offset = predictor
  )
}

#' The weights of a frame, as multipliers of the log likelihood
#' @noRd
repeated_rows <- function(frame) {
  multiplier <- positive_column(frame, "(weights)")
  list(multiplier = multiplier, counts = multiplier)
}

#' The mean of `x` over observations, where each row stands for `counts`
#' @noRd
counted_mean <- function(x, counts) {
  if (is.null(counts) || length(x) == 1) {
    return(mean(x))
  }
  drop(crossprod(x, counts)) / sum(counts)
}

#' The intercept that gives a mean of `y` under a log link
#' @noRd
log_mean_ratio <- function(y, offset, counts = NULL) {
  top <- max(offset)
  log(y / counted_mean(exp(offset - top), counts)) - top
}
