#' @importFrom nlme VarCorr
#' @export
nlme::VarCorr

#' Variances and correlations of the group effects
#'
#' @param x A fit from [gibbs_glmm()]; or, for `print()` and `as.data.frame()`,
#'   a value of `VarCorr()`.
#' @param sigma The number 1. The generic has this argument, and it is not used.
#' @param summary `TRUE` for posterior means, or `FALSE` for the draws.
#' @param digits A whole number: the significant digits to show.
#' @param ... Nothing: an unknown argument to `VarCorr()` is an error.
#' @return As in lme4, a list with a covariance matrix for each term, which has
#'   the attributes `stddev` and `correlation`; the list's attribute `sc` is
#'   `sigma`. Each number is its own posterior mean, so a variance is a little
#'   more than the square of its sd. With `summary = FALSE`, each of these has a
#'   first dimension of draws.
#' @examples
#' fit <- gibbs_glmm(weight ~ Time + (Time | Chick), ChickWeight, seed = 1)
#' VarCorr(fit)
#' as.data.frame(VarCorr(fit))
#' @export
VarCorr.hgibbs_glmm <- function(x, sigma = 1, summary = TRUE, ...) {
  refuse_dots(...)
  if (!isTRUE(sigma == 1)) {
    refuse("`sigma` is not used, and must be 1.")
  }
  model <- glmm_model(x)
  draws <- draws_matrix(x)
  finish <- if (check_flag(summary, "summary")) colMeans else identity
  terms <- lapply(seq_along(model$terms), term_covariance, model, draws, finish)
  names(terms) <- make.unique(vapply(model$terms, `[[`, "", "group"))
  residual <- draws[, model$table$class == "sigma", drop = FALSE]
  structure(
    terms,
    sc = if (ncol(residual) > 0) c(unname(finish(residual))) else 1,
    useSc = ncol(residual) > 0,
    residual_variance = if (summary) unname(colMeans(residual^2)),
    class = if (summary) c("hgibbs_VarCorr", "VarCorr.merMod")
  )
}

term_covariance <- function(i, model, draws, finish) {
  labels <- model$terms[[i]]$labels
  width <- length(labels)
  sds <- draws[, term_columns(model$table, i, "sd"), drop = FALSE]
  cors <- draws[, term_columns(model$table, i, "cor"), drop = FALSE]
  colnames(sds) <- labels
  # Which column of cbind(1, cors) each entry of the matrix takes.
  source <- correlation_matrix(seq_len(ncol(cors)) + 1, width)
  correlation <- array(
    cbind(1, cors)[, source],
    c(nrow(draws), width, width),
    list(NULL, labels, labels)
  )
  covariance <- correlation * c(sds[, row(source)] * sds[, col(source)])
  structure(
    finish(covariance),
    stddev = finish(sds),
    correlation = finish(correlation)
  )
}

#' @rdname VarCorr.hgibbs_glmm
#' @export
as.data.frame.hgibbs_VarCorr <- function(x, ...) {
  terms <- Map(
    function(term, group) {
      pairs <- which(lower.tri(term), arr.ind = TRUE)
      labels <- rownames(term)
      data.frame(
        grp = group,
        var1 = c(labels, labels[pairs[, 2]]),
        var2 = c(rep(NA, nrow(term)), labels[pairs[, 1]]),
        vcov = unname(c(diag(term), term[pairs])),
        sdcor = unname(c(
          attr(term, "stddev"),
          attr(term, "correlation")[pairs]
        ))
      )
    },
    unname(x),
    as.character(names(x))
  )
  residual <- data.frame(
    grp = "Residual",
    var1 = NA_character_,
    var2 = NA_character_,
    vcov = attr(x, "residual_variance")[1],
    sdcor = attr(x, "sc")
  )
  result <- do.call(rbind, c(terms, list(residual[attr(x, "useSc"), ])))
  `rownames<-`(result, NULL)
}

#' @rdname VarCorr.hgibbs_glmm
#' @export
print.hgibbs_VarCorr <- function(x, digits = 3, ...) {
  rows <- as.data.frame(x)
  rows <- rows[is.na(rows$var2), ]
  correlations <- unlist(lapply(x, function(term) {
    shown <- sprintf("%5.2f", attr(term, "correlation"))
    vapply(
      seq_len(nrow(term)),
      function(i) {
        paste(shown[row(term) == i & col(term) < i], collapse = " ")
      },
      ""
    )
  }))
  table <- data.frame(
    Groups = ifelse(duplicated(rows$grp), "", rows$grp),
    Name = ifelse(is.na(rows$var1), "", rows$var1),
    Std.Dev. = format(rows$sdcor, digits = digits),
    Corr = c(correlations, "")[seq_len(nrow(rows))]
  )
  if (!any(nzchar(table$Corr))) {
    table$Corr <- NULL
  }
  print(table, row.names = FALSE, right = FALSE)
  invisible(x)
}

#' Lower Cholesky factors of a term's covariance: width x width x draws
#'
#' A correlation can round to one, so a pivot of zero is allowed.
#' @param i A whole number: the term's position in the model.
#' @param draws A draws x columns matrix.
#' @noRd
covariance_roots <- function(i, model, draws) {
  left <- term_covariance(i, model, draws, identity)
  width <- dim(left)[2]
  roots <- array(0, dim(left))
  for (k in seq_len(width)) {
    pivot <- left[, k, k]
    scale <- ifelse(pivot > 0, 1 / sqrt(abs(pivot)), 0)
    roots[, k:width, k] <- left[, k:width, k] * scale
    for (j in seq_len(width - k) + k) {
      left[, , j] <- left[, , j] - roots[, , k] * roots[, j, k]
    }
  }
  aperm(roots, c(2, 3, 1))
}
