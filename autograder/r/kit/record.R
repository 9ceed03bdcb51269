# Keeps what the student's code did, and writes it as the record of docs/record.md.

as_json <- function(value) {
  as.character(jsonlite::toJSON(value, auto_unbox = TRUE, digits = NA, null = "null", na = "null"))
}

# jsonlite writes an empty list as {} only if it has names.
as_object <- function(entries) if (length(entries)) entries else stats::setNames(list(), character())

hidden_element <- function(attribute, value) {
  packed <- gsub("\n", "", jsonlite::base64_enc(charToRaw(enc2utf8(as_json(value)))), fixed = TRUE)
  sprintf('<span hidden data-clinreg-%s="%s"></span>', attribute, packed)
}

# After each chunk. Gives the answers that it changed, and the names of the plots.
note_changes <- function(label = "") {
  now <- current_answers()
  changed <- Filter(function(name) !identical(now[[name]], state$answers[[name]]), names(now))
  state$answers <- now
  note_models()
  list(answers = as_object(now[changed]), plots = note_plots(label))
}

# A ggplot reads its variables only when it is drawn, so it is described before later code changes them.
note_plots <- function(label) {
  newest <- if (isNamespaceLoaded("ggplot2")) ggplot2::last_plot()
  changed <- character()
  for (name in settings$plots) {
    plot <- students_value(name)
    if (!inherits(plot, "ggplot")) {
      if (label != name || isTRUE(state$used_base) || identical(newest, state$newest_plot)) next
      plot <- newest  # Drawn in the plot's chunk, but never given its name.
    }
    if (!identical(plot, state$figures[[name]])) {
      state$figures[name] <- list(plot)
      state$plots[[name]] <- describe_plot(plot)
      if (!is.null(state$plots[[name]])) changed <- c(changed, name)
    }
  }
  state$newest_plot <- newest
  state$used_base <- FALSE
  changed
}

open_picture <- function(path) grDevices::png(path, width = 672, height = 480, res = 96)

# A ggplot that is stored but never printed must still reach the marker.
draw_unshown <- function(plot, path) {
  open_picture(path)
  on.exit(grDevices::dev.off())
  try(suppressMessages(suppressWarnings(print(plot))), silent = TRUE)
}

record_fields <- function() {
  list(version = 1, exercise = settings$exercise, release = settings$release, language = "r",
       made = as.numeric(Sys.time()), id = state$id, data = I(as.numeric(state$data)),
       answers = as_object(state$answers), models = unname(state$models), plots = as_object(state$plots))
}
