# Geweke's (2004) test, in a form with independent replicates. Parameters are
# drawn from the prior and a response from them, which makes them an exact
# posterior draw. The production sweep, with its priors and tuning frozen, must
# leave the joint distribution of parameters and response as it is.
#
# The draws from the prior are written here from the definitions in the help
# pages. They use the words that priors_used() prints, and the centres and
# scales that the defaults took from the data.

draw_scalar <- function(prior, positive = FALSE) {
  a <- unname(prior$arguments)
  repeat {
    x <- switch(
      prior$name,
      normal = stats::rnorm(1, a[[1]], a[[2]]),
      centred_student_t = ,
      student_t = a[[2]] + a[[3]] * stats::rt(1, a[[1]]),
      cauchy = stats::rcauchy(1, a[[1]], a[[2]]),
      exponential = stats::rexp(1, a[[1]]),
      gamma = stats::rgamma(1, a[[1]], a[[2]]),
      beta = stats::rbeta(1, a[[1]], a[[2]]),
      inv_gamma = 1 / sqrt(stats::rgamma(1, a[[1]], a[[2]]))
    )
    if (x > 0 || !positive) {
      return(x)
    }
  }
}

draw_wishart <- function(df, scale) stats::rWishart(1, df, scale)[,, 1]

draw_covariance <- function(sds, cors, term) {
  width <- length(sds)
  a <- unname(sds[[1]]$arguments)
  if (sds[[1]]$name == "matrix_f") {
    mixing <- solve(draw_wishart(a[[1]] + width - 1, solve(a[[2]])))
    return(draw_wishart(width, mixing))
  }
  if (sds[[1]]$name == "inv_wishart") {
    return(solve(draw_wishart(a[[1]], solve(a[[2]]))))
  }
  # The correlations of a Wishart matrix are LKJ.
  correlation <- if (width > 1) {
    stats::cov2cor(draw_wishart(
      2 * cors[[1]]$arguments$eta + width - 1,
      diag(width)
    ))
  }
  sigma <- tcrossprod(vapply(sds, draw_scalar, 1, TRUE)) * (correlation %||% 1)
  if (width == 1 || cors[[1]]$name == "lkj") {
    return(sigma)
  }
  uncentre <- t(t(term$centring) / diag(term$centring))
  uncentre %*% sigma %*% t(uncentre)
}

# The mean and precision of the coefficients' prior when none is named.
default_coefficients <- function(model) {
  model$arguments["prior"] <- list(NULL)
  b <- suppressWarnings(suppressMessages(specify_glmm(model$arguments)))
  b <- b$coefficients
  if (length(b$centre) > 0) {
    rows <- b$prior$rows %*% solve(b$basis)
    list(
      mean = b$centre + solve(rows, b$prior$location),
      precision = crossprod(rows)
    )
  }
}

# The named coefficients, and then the default given those. `signs` turn the
# values that are drawn into the model's own.
draw_coefficients <- function(priors, default, signs = 1) {
  open <- vapply(priors, function(p) p$name == "joint_normal", NA)
  b <- numeric(length(priors))
  b[!open] <- vapply(priors[!open], draw_scalar, 1)
  b <- b * signs
  if (any(open)) {
    own <- default$precision[open, open, drop = FALSE]
    pull <- default$precision[open, !open, drop = FALSE] %*%
      (b - default$mean)[!open]
    b[open] <- default$mean[open] -
      solve(own, pull) +
      backsolve(chol(own), stats::rnorm(sum(open)))
  }
  b * signs
}

draw_gaps <- function(priors) {
  shares <- vapply(priors, function(p) stats::rgamma(1, p$arguments[[1]]), 1)
  if (length(priors) > 0) {
    shares / sum(shares) * priors[[1]]$arguments[[2]] * abs(stats::rt(1, 3))
  }
}

# The thresholds, and then the coefficients.
draw_ordinal <- function(priors, default, anchor) {
  own <- seq_len(length(priors) - length(default$mean) + 1)
  signs <- c(-1, rep(1, length(default$mean) - 1))
  repeat {
    chosen <- c(priors[anchor$threshold], priors[-own])
    b <- draw_coefficients(chosen, default, signs)
    if (anchor$literal) {
      cuts <- replace(
        vapply(priors[own], draw_scalar, 1),
        anchor$threshold,
        b[1]
      )
    } else {
      cuts <- cumsum(c(0, draw_gaps(priors[own][-anchor$threshold])))
      cuts <- cuts - cuts[anchor$threshold] + b[1]
    }
    if (!is.unsorted(cuts)) {
      return(c(cuts, b[-1]))
    }
  }
}

draw_own <- function(prior, name) {
  repeat {
    x <- draw_scalar(prior, TRUE)
    if (prior$name == "inv_gamma" && name != "sigma") {
      x <- x^2
    }
    if (name != "nu" || x > 1) {
      return(x)
    }
  }
}

# One draw of the reported columns, and of each term's effects.
draw_from_prior <- function(model, matrices) {
  table <- model$table
  priors <- model$priors$used
  values <- numeric(length(priors))
  b <- is_coefficient(table)
  values[b] <- if (is.null(model$anchor)) {
    draw_coefficients(priors[b], matrices$default)
  } else {
    draw_ordinal(priors[b], matrices$default, model$anchor)
  }
  own <- which(!b & table$term == 0)
  values[own] <- as.double(Map(draw_own, priors[own], table$class[own]))
  effects <- list()
  for (i in seq_along(model$terms)) {
    sds <- term_columns(table, i, "sd")
    cors <- term_columns(table, i, "cor")
    sigma <- draw_covariance(priors[sds], priors[cors], model$terms[[i]])
    values[sds] <- sqrt(diag(sigma))
    values[cors] <- stats::cov2cor(sigma)[upper.tri(sigma)]
    among <- matrices$level_root[[i]]
    noise <- matrix(stats::rnorm(nrow(among) * length(sds)), nrow(among))
    effects[[i]] <- crossprod(among, noise) %*% chol(sigma)
  }
  reported <- Map(utils::head, effects, matrices$reported)
  list(values = values, effects = reported, sampled = effects)
}

model_matrices <- function(model) {
  list(
    x = rebuild_matrix(model$coefficients$recipe, model$frame),
    default = default_coefficients(model),
    z = lapply(model$terms, function(x) rebuild_matrix(x$recipe, model$frame)),
    level_root = lapply(model$terms, \(x) chol(sampled_covariance(model, x))),
    reported = lapply(model$terms, \(x) {
      length(model$groups[[x$factor]]$labels)
    }),
    level = lapply(model$terms, function(x) model$groups[[x$factor]]$codes)
  )
}

linear_predictor_of <- function(draw, model, matrices) {
  parts <- Map(
    function(effects, z, level) {
      rowSums(z * effects[level, , drop = FALSE])
    },
    draw$effects,
    matrices$z,
    matrices$level
  )
  b <- draw$values[is_coefficient(model$table)]
  if (!is.null(model$anchor)) {
    b <- c(0, utils::tail(b, ncol(matrices$x) - 1))
  }
  Reduce(`+`, parts, drop(matrices$x %*% b) + frame_offset(model$frame))
}

state_of_draw <- function(draw, model) {
  state <- glmm_state(model, draw$values)
  factors <- vapply(model$terms, `[[`, 1, "factor")
  for (f in unique(factors)) {
    own <- Map(
      function(term, effects) {
        solve(term$basis, t(effects))
      },
      model$terms[factors == f],
      draw$sampled[factors == f]
    )
    state[[f + 1]] <- c(do.call(rbind, own))
  }
  state
}

# What is compared: every column, some effects, and the fit to the response.
geweke_features <- function(draw, model, matrices, log_likelihood) {
  sizes <- lapply(seq_along(draw$effects), function(i) {
    sds <- draw$values[term_columns(model$table, i, "sd")]
    c(draw$effects[[i]][1, ], colMeans(draw$effects[[i]]^2) / sds^2)
  })
  eta <- linear_predictor_of(draw, model, matrices)
  c(draw$values, unlist(sizes), log_likelihood(eta, draw$values))
}

gaussian_likelihood <- function(model) {
  frame <- model$frame
  sd <- function(values) {
    frame[["(se)"]] %||%
      (values[length(values)] / sqrt(frame[["(weights)"]] %||% 1))
  }
  list(
    draw = function(eta, values) stats::rnorm(length(eta), eta, sd(values)),
    log_density = function(y, eta, values) {
      mean(stats::dnorm(y, eta, sd(values), log = TRUE)) + mean(log(sd(values)))
    }
  )
}

sweep_chain <- function(model, design, chain, sweeps, warmup = 0) {
  chain$sweeps <- 0
  run <- list(
    warmup = warmup,
    thin = sweeps,
    draws = 1,
    sweeps = warmup + sweeps,
    effect_stride = 1,
    effect_draws = 1,
    cores = 1,
    keep = identity,
    show_progress = identity
  )
  glmm_advance(model, design, list(chain), run, most_lanes())[[1]]
}

# z scores for the change in each feature's rank, and in its spread. A stand-in
# may depend on the response, so each replicate fits its own. `rounds` is how
# often a sweep then moves the levels, the border, the coordinates and the
# scale.
geweke_scores <- function(
  fit,
  plan = NULL,
  likelihood = gaussian_likelihood,
  replicates = 1500,
  sweeps = 6,
  warmup = 200,
  rounds = c(1, 1, 1, 1)
) {
  withr::local_seed(1)
  model <- fit_record(fit)$model
  model$plan <- plan %||% model$plan
  matrices <- model_matrices(model)
  family <- likelihood(model)
  design <- glmm_design(model)
  start <- new_chain(glmm_start(model, list())$state)
  tuned <- if (!needs_stand_in(model)) {
    sweep_chain(model, design, start, 1, warmup)$chain
  }
  origin <- frame_offset(model$frame) +
    drop(matrices$x %*% model$coefficients$centre)

  pairs <- replicate(replicates, {
    before <- draw_from_prior(model, matrices)
    y <- family$draw(
      linear_predictor_of(before, model, matrices),
      before$values
    )
    design$response <- if (model$family$link == "identity") {
      (y - origin) / model$unit
    } else {
      as.double(y)
    }
    chain <- new_chain(state_of_draw(before, model))
    if (needs_stand_in(model)) {
      model$design <- design
      model$pilot <- NULL
      model$pilot <- fit_stand_in(model, 1)
      model$pilot$tuning[1:4] <- rounds
    } else {
      chain$tuning <- tuned$tuning
    }
    result <- sweep_chain(model, design, chain, sweeps)
    after <- list(
      values = c(result$columns),
      effects = utils::relist(c(result$effects), before$effects)
    )
    fit_to_y <- function(eta, values) family$log_density(y, eta, values)
    sapply(list(before, after), geweke_features, model, matrices, fit_to_y)
  })
  apply(pairs, 1, function(pair) {
    if (max(abs(pair[1, ] - pair[2, ])) < 1e-9 * max(abs(pair))) {
      return(c(NaN, NaN)) # it never moved, and rounding would order its ranks
    }
    ranks <- matrix(rank(pair) / length(pair), 2)
    paired <- function(x) stats::t.test(x[1, ] - x[2, ])$statistic
    c(paired(ranks), paired(abs(ranks - 0.5)))
  })
}
