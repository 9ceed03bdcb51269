# What is done once, before any process is forked for a student's file.

USUAL_PACKAGES <- c("splines", "ggplot2", "dplyr", "tidyr", "broom", "tidyverse", "survival", "MASS", "nlme",
                    "sandwich", "lmtest")

warm_up <- function(unused) {
  compiler::enableJIT(0)  # Compiling takes longer than running code this short. Packages come compiled.
  for (package in USUAL_PACKAGES) suppressMessages(suppressWarnings(requireNamespace(package, quietly = TRUE)))
  tolerate_habits()
  rehearse()
  gc()
  unlink(tempdir(), recursive = TRUE)  # Each file gets a new one, in the folder that it may write in.
  ""
}

# R loads a package's functions when they are first used.
rehearse <- function() {
  rows <- data.frame(x = 1:20, y = rep(c(0, 1, 1, 0), 5), group = c("a", "b"))
  for (fit in list(stats::lm(y ~ x, rows), stats::glm(y ~ x, stats::binomial, rows))) {
    utils::capture.output(summary(fit), suppressMessages(stats::confint(fit)), stats::predict(fit, rows), rows)
    as_json(describe_fit(fit))
  }
  if (!isNamespaceLoaded("ggplot2")) return()
  # Not on a PNG device: the library that finds its fonts starts a thread, which a fork would lose.
  grDevices::pdf(NULL)
  plot <- ggplot2::ggplot(rows, ggplot2::aes(x, y, colour = group, ymin = y - 1, ymax = y + 1)) +
    ggplot2::geom_point() + ggplot2::geom_line() + ggplot2::geom_pointrange() + ggplot2::geom_vline(xintercept = 1) +
    ggplot2::geom_smooth(method = "lm", formula = y ~ x) + ggplot2::labs(x = "x")
  for (each in list(plot, plot + ggplot2::facet_wrap(~group) + ggplot2::theme_minimal(), plot)) {
    show_value(each)
    as_json(describe_plot(each))
  }
  grDevices::dev.off()
  ggplot2::set_last_plot(NULL)
}

# Lines that suit a student's own computer, but would fail or end the run here.
tolerate_habits <- function() {
  nothing <- function(...) invisible()
  installing <- function(...) cat("Nothing is installed during grading.\n")
  habits <- list(
    setwd = function(dir) invisible(if (dir.exists(dir)) base::setwd(dir) else getwd()),
    install.packages = installing, update.packages = installing,
    View = nothing, q = nothing, quit = nothing, browser = nothing, help = nothing, `?` = nothing,
    windows = nothing, quartz = nothing, X11 = nothing, x11 = nothing
  )
  attach(habits, name = "habits", warn.conflicts = FALSE)
}
