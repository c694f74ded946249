# How each peer fits a case, at its best settings. Each gives a matrix of draws
# of the coefficients and the variance parameters.

term_width <- function(case, group) {
  ncol(stats::model.matrix(case$terms[[group]], case$data))
}

response_scale <- function(case) {
  if (!case$family %in% c("gaussian", "student")) {
    return(2.5)
  }
  2.5 * stats::sd(eval(case$fixed[[2]], case$data))
}

# Parameter expansion gives it priors like ours, and its best mixing.
fit_mcmcglmm <- function(case) {
  groups <- names(case$terms)
  # Its residual is the observation-level term.
  if (case$family == "poisson") {
    groups <- utils::head(groups, -1)
  }
  widths <- vapply(groups, term_width, 1, case = case)
  priors <- lapply(widths, function(q) {
    list(
      V = diag(q),
      nu = q + 1,
      alpha.mu = numeric(q),
      alpha.V = diag(response_scale(case)^2, q)
    )
  })
  slopes <- sapply(case$terms[groups], right_side)
  random <- ifelse(widths == 1, groups, sprintf("us(1+%s):%s", slopes, groups))
  binary <- case$family == "binomial" && is.null(case$trials)
  family <- switch(
    case$family,
    binomial = if (binary) "categorical" else "multinomial2",
    cumulative = "threshold",
    case$family
  )
  latent <- binary || family == "threshold"
  fit <- MCMCglmm::MCMCglmm(
    stats::reformulate(right_side(case$fixed), str2lang(response_text(case))),
    stats::reformulate(random),
    data = case$data,
    family = family,
    slice = binary,
    verbose = FALSE,
    prior = list(
      G = stats::setNames(priors, paste0("G", seq_along(priors))),
      R = if (latent) list(V = 1, fix = 1) else list(V = 1, nu = 0.002)
    ),
    nitt = case$draws * 1.125,
    burnin = case$draws / 8,
    thin = 1
  )
  # For a binomial model, its residual is not in the model that was asked for.
  kept <- seq_len(ncol(fit$VCV) - (latent || case$family == "binomial"))
  cbind(fit$Sol, fit$CP, fit$VCV[, kept, drop = FALSE])
}

fit_mcmcsae <- function(case, block = TRUE) {
  terms <- sprintf(
    "gen(~ %s, factor = ~ %s, name = 'v%d')",
    sapply(case$terms, right_side),
    names(case$terms),
    seq_along(case$terms)
  )
  fixed <- sprintf("reg(~ %s, name = 'beta')", right_side(case$fixed))
  family <- case$family
  if (!is.null(case$trials)) {
    family <- mcmcsae::f_binomial(n.trial = stats::reformulate(case$trials))
  }
  sampler <- mcmcsae::create_sampler(
    stats::reformulate(c(fixed, terms), case$fixed[[2]]),
    data = case$data,
    family = family,
    control = mcmcsae::sampler_control(block = block)
  )
  run <- mcmcsae::MCMCsim(
    sampler,
    n.chain = 1,
    burnin = case$draws / 8,
    n.iter = case$draws,
    verbose = FALSE
  )
  kept <- grep("^beta$|_sigma$|_rho$|^sigma_$|shape", mcmcsae::par_names(run))
  do.call(cbind, lapply(run[mcmcsae::par_names(run)[kept]], as.matrix))
}

fit_rstanarm <- function(case) {
  draws <- as.matrix(rstanarm::stan_glmer(
    lme4_formula(case),
    case$data,
    family = switch(
      case$family,
      negbinomial = rstanarm::neg_binomial_2(),
      case$family
    ),
    chains = 1,
    warmup = 500,
    iter = 1500,
    refresh = 0
  ))
  draws[, !startsWith(colnames(draws), "b[")]
}

# Compiles the model, which is not timed. CACHE may name a folder to keep it in.
prepare_brms <- function(case) {
  family <- brms::brmsfamily(case$family, case$link)
  file <- file.path(Sys.getenv("CACHE", tempdir()), case$family)
  case$compiled <- brms::brm(
    lme4_formula(case),
    case$data,
    family,
    chains = 0,
    file = file
  )
  case
}

fit_brms <- function(case) {
  fit <- stats::update(
    case$compiled,
    chains = 1,
    warmup = 500,
    iter = 1500,
    refresh = 0,
    recompile = FALSE,
    file = NULL
  )
  as.matrix(fit, variable = "^(b_|sd_|cor_|sigma|shape|nu|zi)", regex = TRUE)
}

jags_term <- function(k, case) {
  group <- names(case$terms)[k]
  level <- as.integer(factor(case$data[[group]]))
  columns <- stats::model.matrix(case$terms[[group]], case$data)
  code <- if (ncol(columns) == 1) {
    c(
      "uK[gK[i]]",
      "tK ~ dscaled.gamma(S, 3)\nfor (j in 1:J) { uK[j] ~ dnorm(0, tK) }"
    )
  } else {
    c(
      "inprod(ZK[i,], uK[gK[i],])",
      "tK ~ dscaled.wishart(rep(S, Q), 2)
       for (j in 1:J) { uK[j,1:Q] ~ dmnorm(rep(0, Q), tK) }"
    )
  }
  code <- gsub("K", k, gsub("J", max(level), gsub("Q", ncol(columns), code)))
  data <- stats::setNames(list(level, columns), paste0(c("g", "Z"), k))
  list(predictor = code[1], prior = code[2], data = data)
}

jags_families <- list(
  gaussian = list(
    row = "m[i] <- %s\ny[i] ~ dnorm(m[i], tau)",
    priors = c(tau = "tau ~ dgamma(0.001, 0.001)")
  ),
  student = list(
    row = "m[i] <- %s\ny[i] ~ dt(m[i], tau, nu)",
    priors = c(
      tau = "tau ~ dgamma(0.001, 0.001)",
      nu = "nu ~ dgamma(2, 0.1) T(1, )"
    )
  ),
  binomial = list(row = "logit(m[i]) <- %s\ny[i] ~ dbin(m[i], n[i])"),
  poisson = list(row = "log(m[i]) <- %s\ny[i] ~ dpois(m[i])"),
  negbinomial = list(
    row = "log(m[i]) <- %s\ny[i] ~ dnegbin(r / (r + m[i]), r)",
    priors = c(r = "r ~ dgamma(0.01, 0.01)")
  ),
  zero_inflated_poisson = list(
    row = "log(m[i]) <- %s\nk[i] ~ dbern(1 - zi)\ny[i] ~ dpois(k[i] * m[i] + 1e-12)",
    priors = c(zi = "zi ~ dbeta(1, 1)")
  )
)

fit_jags <- function(case) {
  rjags::load.module("glm", quiet = TRUE)
  terms <- lapply(seq_along(case$terms), jags_term, case)
  part <- function(name) do.call(c, lapply(terms, `[[`, name))
  y <- eval(case$fixed[[2]], case$data)
  data <- c(
    part("data"),
    list(
      y = y,
      X = stats::model.matrix(case$fixed, case$data),
      S = response_scale(case),
      n = if (is.null(case$trials)) {
        rep(1, length(y))
      } else {
        case$data[[case$trials]]
      }
    )
  )
  family <- jags_families[[case$family]]
  predictor <- paste(c("inprod(X[i,], b)", part("predictor")), collapse = " + ")
  code <- c(
    "model { for (i in 1:length(y)) {",
    sprintf(family$row, predictor),
    "}",
    "for (j in 1:length(X[1,])) { b[j] ~ dnorm(0, 1e-6) }",
    family$priors,
    part("prior"),
    "}"
  )
  model <- rjags::jags.model(
    textConnection(code),
    data,
    n.adapt = 0,
    quiet = TRUE
  )
  rjags::adapt(
    model,
    case$draws / 16,
    end.adaptation = TRUE,
    progress.bar = "none"
  )
  stats::update(model, case$draws / 16, progress.bar = "none")
  watched <- c(
    "b",
    paste0("t", seq_along(terms)),
    names(family$priors)
  )
  as.matrix(rjags::coda.samples(
    model,
    watched,
    case$draws,
    progress.bar = "none"
  ))
}

peer <- function(package, fit, families, prepare = identity) {
  list(package = package, fit = fit, families = families, prepare = prepare)
}

common <- c("gaussian", "binomial", "poisson")
counts <- c(common, "negbinomial")
peers <- list(
  mcmcsae = peer("mcmcsae", fit_mcmcsae, counts),
  mcmcsae_unblocked = peer(
    "mcmcsae",
    function(case) fit_mcmcsae(case, FALSE),
    counts
  ),
  # The first term alone, and the coefficients with all the other terms.
  mcmcsae_split = peer(
    "mcmcsae",
    function(case) {
      fit_mcmcsae(case, list(c("beta", paste0("v", seq_along(case$terms))[-1])))
    },
    counts
  ),
  MCMCglmm = peer("MCMCglmm", fit_mcmcglmm, c(common, "cumulative")),
  JAGS = peer("rjags", fit_jags, names(jags_families)),
  rstanarm = peer("rstanarm", fit_rstanarm, counts),
  # Where rstanarm fits the model, it is the same sampler.
  brms = peer(
    "brms",
    fit_brms,
    c("student", "cumulative", "zero_inflated_poisson"),
    prepare_brms
  )
)
