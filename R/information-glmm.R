glmm_target <- function(fit, most, effects) {
  refuse("This is not available for a fit from `gibbs_glmm()`.")
}
