# One run twice: `whole`, and `thinned` with effects in every fourth draw.
thinned_pair <- function() {
  whole <- short_fit(weight ~ Time + (1 | Chick), chicks)
  withr::local_options(hgibbs.effects_budget = 0.005)
  thinned <- suppressMessages(without_convergence(update(whole)))
  list(whole = whole, thinned = thinned, stored = seq(1, 40, by = 4))
}
