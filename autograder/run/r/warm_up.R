# What is done once, before any process is forked for a student's file.

USUAL_PACKAGES <- c("splines", "ggplot2", "dplyr", "tidyr", "broom", "tidyverse", "survival", "MASS", "nlme",
                    "sandwich", "lmtest")

warm_up <- function(unused) {
  # R only warns if one of its own packages fails to load, and every file would lose marks.
  stopifnot(paste0("package:", c("methods", "utils", "grDevices", "graphics", "stats")) %in% search())
  compiler::enableJIT(0)  # Compiling takes longer than running code this short. Packages come compiled.
  # Collecting often keeps the heap small, and a small heap is quicker to fork.
  gctorture2(step = 5e5)
  for (package in USUAL_PACKAGES) suppressMessages(suppressWarnings(requireNamespace(package, quietly = TRUE)))
  # Notes on attaching a package are never shown, and take long to work out.
  options(conflicts.policy = list(warn = FALSE), tidyverse.quiet = TRUE)
  grDevices::grSoftVersion()  # Loads the library that draws.
  tolerate_habits()
  rehearse()
  gctorture2(step = 0)
  gc()
  fill_gaps()
  unlink(tempdir(), recursive = TRUE)  # Each file gets a new one, in the folder that it may write in.
  ""
}

# A fork that reused the gaps among old objects would have to copy every page that it wrote to.
fill_gaps <- function() {
  as.list(numeric(2e5))
  as.list(complex(1e5))
  for (bytes in c(32, 64, 128, 1000, 4000)) lapply(rep(bytes, min(5e4, 8e6 / bytes)), raw)
}

# R loads a package's functions when they are first used.
rehearse <- function() {
  rows <- data.frame(x = 1:20, y = rep(c(0, 1, 1, 0), 5), group = c("a", "b"))
  for (fit in list(stats::lm(y ~ x, rows), stats::glm(y ~ x, stats::binomial, rows))) {
    utils::capture.output(summary(fit), suppressMessages(stats::confint(fit)), stats::predict(fit, rows), rows)
    as_json(describe_fit(fit))
  }
  if (isNamespaceLoaded("broom")) {
    means <- dplyr::summarise(dplyr::group_by(dplyr::mutate(rows, z = x), group), z = mean(z))
    row <- dplyr::filter(broom::tidy(fit, conf.int = TRUE), term == "x")
    utils::capture.output(means, dplyr::pull(dplyr::select(row, estimate), estimate))
  }
  if (!isNamespaceLoaded("ggplot2")) return()
  # Not on a PNG device: the library that finds its fonts starts a thread, which a fork would lose.
  grDevices::pdf(NULL)
  plot <- ggplot2::ggplot(rows, ggplot2::aes(x, y, colour = group, ymin = y - 1, ymax = y + 1)) +
    ggplot2::geom_point() + ggplot2::geom_line() + ggplot2::geom_pointrange() + ggplot2::geom_vline(xintercept = 1) +
    ggplot2::geom_smooth(method = "lm", formula = y ~ x) + ggplot2::labs(x = "x")
  bars <- ggplot2::ggplot(rows, ggplot2::aes(x)) + ggplot2::geom_histogram(bins = 3) +
    ggplot2::geom_step(ggplot2::aes(y = y)) + ggplot2::scale_x_log10() + ggplot2::theme_minimal()
  for (each in list(plot, bars + ggplot2::facet_wrap(~group))) {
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
