# What follows a fit, beside rstanarm. From the top folder, on Linux:
#
#   Rscript bench/predict.R speed|loo|memory [CASE,...]
#
#   speed   each function's seconds, on one core, with 4,000 draws
#   loo     the leave-one-out estimate beside rstanarm's, under the same priors
#   memory  poststratifying a million rows; it takes no cases
#
# CACHE may name a folder that keeps rstanarm's fits between runs.

source("bench/cases.R")
library(hgibbs)
options(mc.cores = 1)

# Priors are equal in the binomial and Poisson models, which have no intercept
# for rstanarm to centre. In a Gaussian model its prior is on sd / sigma, which
# ours can only resemble.
examples <- list(
  sleepstudy = list(
    formula = Reaction ~ Days + (1 | Subject),
    data = package_data("sleepstudy", "lme4"),
    family = "gaussian",
    spread = 300,
    sigma = 30
  ),
  cbpp = list(
    formula = cbind(incidence, size - incidence) ~ 0 + period + (1 | herd),
    data = package_data("cbpp", "lme4"),
    family = "binomial",
    spread = 3
  ),
  epil = list(
    formula = y ~ 0 + trt + lbase + V4 + (1 | subject),
    data = package_data("epil", "MASS"),
    family = "poisson",
    spread = 3
  ),
  # Only timed, so rstanarm's trees are cut short.
  exam = list(
    formula = normexam ~ standLRT + sex + (standLRT | school),
    data = package_data("Exam", "mlmRev"),
    family = "gaussian",
    spread = 3,
    sigma = 1,
    control = list(max_treedepth = 2)
  )
)

our_fit <- function(case, seed = 1) {
  unit <- if (is.null(case$sigma)) 1 else case$sigma
  prior <- list(
    b = prior_normal(0, case$spread),
    sd = prior_exponential(1 / unit)
  )
  prior$sigma <- if (!is.null(case$sigma)) prior_exponential(1 / unit)
  gibbs_glmm(case$formula, case$data, case$family, prior, seed = seed)
}

peer_fit <- function(name) {
  file <- file.path(Sys.getenv("CACHE", tempdir()), paste0(name, ".rds"))
  if (!file.exists(file)) {
    case <- examples[[name]]
    arguments <- list(
      case$formula,
      case$data,
      case$family,
      prior = rstanarm::normal(0, case$spread),
      prior_aux = rstanarm::exponential(1 / c(case$sigma, 1)[1]),
      iter = 1300,
      warmup = 300,
      seed = 1,
      refresh = 0
    )
    arguments$control <- case$control
    saveRDS(suppressWarnings(do.call(rstanarm::stan_glmer, arguments)), file)
  }
  readRDS(file)
}

# The median of up to 25 calls, within about a second.
seconds <- function(call) {
  gc()
  times <- numeric()
  while (length(times) < 25 && sum(times) < 0.7) {
    started <- Sys.time()
    suppressWarnings(call())
    times <- c(times, as.double(Sys.time() - started, units = "secs"))
  }
  stats::median(times)
}

compare <- function(name, task, ours, theirs) {
  times <- c(seconds(ours), seconds(theirs))
  cat(sprintf(
    "%-11s %-28s hgibbs %8.4f s  rstanarm %8.4f s  ratio %6.1f\n",
    name,
    task,
    times[1],
    times[2],
    times[2] / times[1]
  ))
}

speed_part <- function(name) {
  ours <- our_fit(examples[[name]])
  theirs <- peer_fit(name)
  data <- examples[[name]]$data
  new <- data[sample(nrow(data), 2000, replace = TRUE), ]
  both <- function(task, f, ...) {
    compare(name, task, function() f(ours, ...), function() f(theirs, ...))
  }
  for (task in c("posterior_epred", "posterior_predict", "log_lik")) {
    f <- getExportedValue("rstantools", task)
    both(task, f)
    both(paste(task, "2,000 new"), f, newdata = new)
  }
  compare(
    name,
    "intervals",
    function() predict(ours, type = "prediction"),
    function() rstanarm::predictive_interval(theirs, prob = 0.95)
  )
  both("summary, rstan's stored", summary)
  compare(name, "summary, computed", function() summary(ours), function() {
    rm("summary", envir = theirs$stanfit@.MISC)
    summary(theirs)
  })
}

# Our spread over seeds is the Monte Carlo error, which rstanarm's less
# efficient draws can only exceed.
loo_part <- function(name) {
  elpd <- function(fit) suppressWarnings(loo::loo(fit))$estimates[1, 1]
  ours <- vapply(1:10, function(seed) elpd(our_fit(examples[[name]], seed)), 1)
  theirs <- elpd(peer_fit(name))
  cat(sprintf(
    "%-11s elpd: hgibbs %.2f (sd %.2f over 10 seeds)  rstanarm %.2f  z %.1f\n",
    name,
    mean(ours),
    stats::sd(ours),
    theirs,
    (mean(ours) - theirs) / stats::sd(ours) / sqrt(1.1)
  ))
}

megabytes <- function(field) {
  line <- grep(field, readLines("/proc/self/status"), value = TRUE)
  as.double(gsub("\\D", "", line)) * 1024 / 1e6
}

memory_part <- function() {
  survey <- package_data("Contraception", "mlmRev")
  fit <- gibbs_glmm(
    use ~ age + I(age^2) + urban + livch + (urban | district),
    survey,
    "binomial",
    seed = 1
  )
  census <- list2DF(lapply(survey, sample, 1e6, replace = TRUE))
  census$n <- stats::runif(1e6)
  for (kind in c("repeated", "distinct")) {
    if (kind == "distinct") {
      census$age <- jitter(census$age)
    }
    gc()
    writeLines("5", "/proc/self/clear_refs")
    before <- megabytes("VmRSS")
    time <- system.time(poststratify(fit, census, "n", "district"))
    cat(sprintf(
      "1e6 %s rows x 4,000 draws: %.1f s, %.0f MB added\n",
      kind,
      time[["elapsed"]],
      megabytes("VmHWM") - before
    ))
  }
}

arguments <- commandArgs(TRUE)
chosen <- strsplit(c(arguments[-1], toString(names(examples)))[1], ", ?")[[1]]
set.seed(1)
invisible(switch(
  arguments[1],
  speed = lapply(chosen, speed_part),
  loo = lapply(setdiff(chosen, "exam"), loo_part),
  memory = memory_part(),
  stop("There is no part called ", arguments[1])
))
