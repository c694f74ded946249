# Response distributions. A family is a list of:
#   links       the links that it takes, its default first
#   response    function(frame): the checked response, a list of `y` and
#               `weights`
#   scales      function(response, offset, fixed, prior_only): see
#               the Gaussian's
#   parameters  function(response, scales): for each parameter of its own, a
#               list of `unit` and `default`, a prior

families <- function() list(gaussian = gaussian_family())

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
  name <- check_choice(family[["family"]], "family", names(families()))
  links <- families()[[name]]$links
  link <- check_choice(family[["link"]] %||% links[1], "link", links)
  structure(list(family = name, link = link), class = "family")
}
