# The other files of this folder share one environment, `kit`. Students see only the functions offered here.

kit <- environment()

is_knitting <- function() isTRUE(getOption("knitr.in.progress"))

start <- function(settings_json) {
  kit$settings <- jsonlite::parse_json(settings_json)
  kit$student <- if (is_knitting()) knitr::knit_global() else globalenv()
  kit$state <- list2env(list(chunks = list(), models = list(), figures = list(), plots = list(), hinted = list()))
  setHook("plot.new", function() state$used_base <- TRUE)
  # On the search path they survive rm(list = ls()).
  if ("clinreg" %in% search()) detach("clinreg")
  checks <- mget(c("check", "hint", "ready", "progress"), envir = kit)
  if (isTRUE(getOption("clinreg.grading"))) checks[] <- list(function(...) invisible())
  attach(c(checks, my_data = my_data), name = "clinreg", warn.conflicts = FALSE)
  if (is_knitting()) {
    state$input <- knitr::current_input(dir = TRUE)
    # One error must not stop the knitting, or no answer could be handed in.
    knitr::opts_chunk$set(error = TRUE, message = FALSE, comment = "")
    # render() at the console sees the session's objects, and an old plot is not this file's.
    state$figures <- sapply(unlist(settings$plots), students_value, simplify = FALSE)
    state$newest_plot <- if (isNamespaceLoaded("ggplot2")) ggplot2::last_plot()
    watch_knitting()
  } else if (is_in_kernel() && settings$for_credit) {
    watch_kernel()
  }
  invisible()
}
