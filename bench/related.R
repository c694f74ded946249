# Related groups beside MCMCglmm, under the same priors: do the posteriors
# agree, and how many effective draws does each give in a second?
#
#   Rscript bench/related.R [case ...]
#
# The figure is the least bulk ESS over the coefficients and sds, divided by the
# time from the pedigree or tree to the draws, on one core. MCMCglmm runs one
# chain of `sweeps`, without DIC, with and without parameter expansion (which
# changes its prior a little); the faster counts.

library(hgibbs)

# Each generation's dams are any females of the last, and its sires a few males.
simulate_pedigree <- function(generations, size, sires) {
  id <- seq_len(generations * size)
  pedigree <- data.frame(id, dam = NA, sire = NA)
  for (before in size * seq(0, generations - 2)) {
    born <- before + size + seq_len(size)
    pedigree$dam[born] <- before + sample(size / 2, size, TRUE)
    pedigree$sire[born] <- before + size / 2 + sample(sires, size, TRUE)
  }
  pedigree
}

pedigree_case <- function(formula, fixed, random, data, pedigree, sweeps) {
  list(
    formula = formula,
    fixed = fixed,
    random = random,
    data = data,
    sweeps = sweeps,
    ours = function() {
      pedigree_precision(pedigree[[1]], pedigree[[2]], pedigree[[3]])
    },
    theirs = function() MCMCglmm::inverseA(pedigree)$Ainv
  )
}

cases <- list(
  btdata = function() {
    birds <- new.env()
    utils::data("BTdata", "BTped", package = "MCMCglmm", envir = birds)
    pedigree_case(
      tarsus ~ sex + (1 | animal) + (1 | fosternest),
      tarsus ~ sex,
      ~ animal + fosternest,
      birds$BTdata,
      birds$BTped,
      10000
    )
  },
  pedigree = function() {
    pedigree <- simulate_pedigree(10, 2000, 50)
    data <- data.frame(animal = factor(pedigree$id), x = rnorm(20000))
    genes <- MCMCglmm::rbv(pedigree, 0.4)[, 1]
    data$y <- data$x + genes + rnorm(20000, 0, sqrt(0.6))
    pedigree_case(y ~ x + (1 | animal), y ~ x, ~animal, data, pedigree, 2500)
  },
  phylogeny = function() {
    tree <- ape::rphylo(500, 1, 0.3)
    data <- data.frame(animal = tree$tip.label, x = rnorm(500))
    history <- drop(rnorm(500) %*% chol(ape::vcv(tree, corr = TRUE)))
    data$y <- data$x + history + rnorm(500, 0, 0.5)
    list(
      formula = y ~ x + (1 | animal),
      fixed = y ~ x,
      random = ~animal,
      data = data,
      sweeps = 10000,
      ours = function() tree,
      theirs = function() MCMCglmm::inverseA(tree)$Ainv
    )
  }
)

run_ours <- function(case) {
  variance <- prior_inv_gamma(0.5, 0.05)
  coefficient <- prior_normal(0, 100)
  fit <- gibbs_glmm(
    case$formula,
    case$data,
    cov = list(animal = case$ours()),
    cores = 1,
    prior = list(
      b = coefficient,
      b_Intercept = coefficient,
      sd = variance,
      sigma = variance
    )
  )
  posterior::as_draws_array(coda::as.mcmc.list(fit))
}

run_theirs <- function(case, expanded) {
  residual <- list(V = 0.1, nu = 1)
  variance <- c(residual, if (expanded) list(alpha.mu = 0, alpha.V = 100))
  width <- ncol(model.matrix(case$fixed, case$data))
  terms <- all.vars(case$random)
  fit <- MCMCglmm::MCMCglmm(
    case$fixed,
    case$random,
    data = case$data,
    ginverse = list(animal = case$theirs()),
    prior = list(
      B = list(mu = numeric(width), V = diag(1e4, width)),
      G = setNames(
        rep(list(variance), length(terms)),
        paste0("G", seq_along(terms))
      ),
      R = residual
    ),
    nitt = case$sweeps,
    burnin = case$sweeps / 10,
    thin = 1,
    DIC = FALSE,
    verbose = FALSE
  )
  posterior::as_draws_array(cbind(fit$Sol, sqrt(fit$VCV)))
}

measure <- function(run, ...) {
  seconds <- system.time(draws <- run(...))[["elapsed"]]
  over <- function(f) apply(draws, 3, f)
  ess <- min(over(posterior::ess_bulk))
  list(
    figures = c(seconds = seconds, ess = ess, per_second = ess / seconds),
    mean = over(mean),
    sd = over(sd),
    error = over(posterior::mcse_mean)
  )
}

compare <- function(name) {
  set.seed(1)
  case <- cases[[name]]()
  runs <- list(
    hgibbs = measure(run_ours, case),
    MCMCglmm = measure(run_theirs, case, FALSE),
    expanded = measure(run_theirs, case, TRUE)
  )
  figures <- t(vapply(runs, `[[`, numeric(3), "figures"))
  ratio <- figures[1, "per_second"] / max(figures[-1, "per_second"])
  cat("\n", name, ": ", signif(ratio, 3), " times as fast\n", sep = "")
  print(signif(figures, 3))
  ours <- runs$hgibbs
  theirs <- runs$MCMCglmm
  print(round(
    digits = 3,
    cbind(
      mean = ours$mean,
      their_mean = theirs$mean,
      sd = ours$sd,
      their_sd = theirs$sd,
      z = (ours$mean - theirs$mean) / sqrt(ours$error^2 + theirs$error^2)
    )
  ))
}

invisible(lapply(c("MCMCglmm", "posterior"), loadNamespace))
chosen <- commandArgs(TRUE)
for (name in if (length(chosen) > 0) chosen else names(cases)) {
  compare(name)
}
