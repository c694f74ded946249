# The benchmark's models. Each is a function, so that data load only if needed.

package_data <- function(name, package) {
  env <- new.env()
  utils::data(list = name, package = package, envir = env)
  env[[name]]
}

# `terms` gives the columns that vary over each grouping factor. `draws` is the
# length of a peer's one chain, and `skip` names peers that would take hours.
case <- function(
  data,
  fixed,
  terms,
  family = "gaussian",
  draws = 4000,
  trials = NULL,
  link = NULL,
  skip = character()
) {
  list(
    data = data,
    fixed = fixed,
    terms = terms,
    family = family,
    draws = draws,
    trials = trials,
    link = link,
    skip = skip
  )
}

right_side <- function(formula) deparse1(formula[[length(formula)]])

response_text <- function(case) {
  y <- deparse1(case$fixed[[2]])
  if (is.null(case$trials)) {
    y
  } else {
    sprintf("cbind(%s, %s - %1$s)", y, case$trials)
  }
}

lme4_formula <- function(case) {
  bars <- paste0(
    "(",
    sapply(case$terms, right_side),
    "|",
    names(case$terms),
    ")"
  )
  stats::reformulate(
    c(right_side(case$fixed), bars),
    str2lang(response_text(case))
  )
}

# A 2 x 2 experiment, 48 subjects by 32 items, every effect varying over both.
maximal_design <- function() {
  set.seed(7)
  d <- expand.grid(subj = factor(1:48), item = factor(1:32))
  cell <- (as.integer(d$subj) + as.integer(d$item)) %% 4
  d$cue <- cell %% 2 - 0.5
  d$load <- cell %/% 2 - 0.5
  x <- stats::model.matrix(~ cue * load, d)
  vary <- function(g, sds) {
    effects <- matrix(stats::rnorm(4 * nlevels(g)), ncol = 4) %*% diag(sds)
    rowSums(x * effects[g, ])
  }
  d$y <- drop(x %*% c(6, 0.06, 0.03, 0.02)) +
    vary(d$subj, c(0.25, 0.06, 0.04, 0.03)) +
    vary(d$item, c(0.08, 0.04, 0.02, 0.02)) +
    stats::rnorm(nrow(d), 0, 0.3)
  d
}

gaussian_cases <- list(
  sleepstudy = function() {
    case(lme4::sleepstudy, Reaction ~ Days, list(Subject = ~Days))
  },
  penicillin = function() {
    case(lme4::Penicillin, diameter ~ 1, list(plate = ~1, sample = ~1))
  },
  exam = function() {
    case(
      package_data("Exam", "mlmRev"),
      normexam ~ standLRT + sex,
      list(school = ~standLRT)
    )
  },
  scotssec = function() {
    case(
      package_data("ScotsSec", "mlmRev"),
      attain ~ verbal + sex,
      list(primary = ~1, second = ~1)
    )
  },
  maximal = function() {
    case(
      maximal_design(),
      y ~ cue * load,
      list(subj = ~ cue * load, item = ~ cue * load),
      skip = "rstanarm"
    )
  },
  chem97 = function() {
    case(
      package_data("Chem97", "mlmRev"),
      score ~ gcsecnt + gender,
      list(lea = ~1, school = ~1),
      draws = 8000,
      skip = c("JAGS", "rstanarm")
    )
  },
  insteval = function() {
    case(
      lme4::InstEval,
      y ~ service,
      list(s = ~1, d = ~1, dept = ~1),
      draws = 8000,
      skip = c("JAGS", "rstanarm", "MCMCglmm", "mcmcsae")
    )
  }
)

# The peers want a binary response as zeros and ones.
with_binary <- function(data, column, success) {
  data$y <- as.integer(data[[column]] == success)
  data
}

binomial_and_poisson_cases <- list(
  cbpp = function() {
    case(
      lme4::cbpp,
      incidence ~ period,
      list(herd = ~1),
      "binomial",
      trials = "size"
    )
  },
  contraception = function() {
    case(
      with_binary(package_data("Contraception", "mlmRev"), "use", "Y"),
      y ~ age + livch + urban,
      list(district = ~urban),
      "binomial"
    )
  },
  verbagg = function() {
    case(
      with_binary(lme4::VerbAgg, "r2", "Y"),
      y ~ Anger + Gender + btype + situ,
      list(id = ~1, item = ~1),
      "binomial",
      draws = 2000,
      skip = c("JAGS", "rstanarm")
    )
  },
  guimmun = function() {
    case(
      with_binary(package_data("guImmun", "mlmRev"), "immun", "Y"),
      y ~ kid2p + rural + pcInd81,
      list(comm = ~1, mom = ~1),
      "binomial"
    )
  },
  grouseticks = function() {
    case(
      lme4::grouseticks,
      TICKS ~ YEAR + cHEIGHT,
      list(LOCATION = ~1, BROOD = ~1, INDEX = ~1),
      "poisson"
    )
  },
  epil = function() {
    data <- MASS::epil
    data$subject <- factor(data$subject)
    data$obs <- factor(seq_len(nrow(data)))
    case(
      data,
      y ~ lbase * trt + lage + V4,
      list(subject = ~1, obs = ~1),
      "poisson"
    )
  }
)

# A survey of 5,000, with the terms of a poststratification model.
poll_design <- function(rows = 5000) {
  set.seed(8)
  pick <- function(levels, skew) {
    factor(sample(levels, rows, TRUE, seq_len(levels)^-skew))
  }
  d <- data.frame(
    state = pick(50, 0.7),
    age = pick(6, 0),
    educ = pick(5, 0.3),
    eth = pick(4, 1.5),
    income = pick(5, 0),
    male = stats::rbinom(rows, 1, 0.5)
  )
  d$region <- factor(as.integer(d$state) %% 5)
  d$age_educ <- interaction(d$age, d$educ, drop = TRUE)
  d$educ_eth <- interaction(d$educ, d$eth, drop = TRUE)
  d$state_eth <- interaction(d$state, d$eth, drop = TRUE)
  sds <- c(
    state = 0.3,
    age = 0.3,
    educ = 0.4,
    eth = 0.7,
    income = 0.1,
    region = 0.2,
    age_educ = 0.1,
    educ_eth = 0.15,
    state_eth = 0.1
  )
  effects <- Map(
    function(g, sd) stats::rnorm(nlevels(g), 0, sd)[g],
    d[names(sds)],
    sds
  )
  d$y <- stats::rbinom(
    rows,
    1,
    stats::plogis(0.3 * d$male + Reduce(`+`, effects))
  )
  case(
    d,
    y ~ male,
    lapply(sds, function(x) ~1),
    "binomial",
    draws = 2000,
    skip = c("JAGS", "rstanarm")
  )
}

other_cases <- list(
  owls = function() {
    data <- package_data("Owls", "glmmTMB")
    case(
      data,
      SiblingNegotiation ~ FoodTreatment * SexParent + logBroodSize,
      list(Nest = ~1),
      "negbinomial"
    )
  },
  soup = function() {
    data <- package_data("soup", "ordinal")
    data$y <- as.integer(data$SURENESS)
    case(data, y ~ PROD + DAY, list(RESP = ~1), "cumulative", link = "probit")
  },
  oxboys = function() {
    data <- as.data.frame(nlme::Oxboys)
    data$Subject <- factor(data$Subject, ordered = FALSE)
    case(data, height ~ age, list(Subject = ~age), "student")
  },
  salamanders = function() {
    data <- package_data("Salamanders", "glmmTMB")
    case(data, count ~ spp + mined, list(site = ~1), "zero_inflated_poisson")
  },
  poll = poll_design
)

cases <- c(gaussian_cases, binomial_and_poisson_cases, other_cases)
