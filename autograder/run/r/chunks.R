# The R side of cells.py. It shares an environment with the kit that students' files carry.

run <- new.env()

begin_work <- function(settings_json) {
  tempdir(check = TRUE)
  options(clinreg.grading = TRUE, warn = 1, device = function(...) open_picture(next_picture()))
  set.seed(0)  # A file that forgot its seed still gets the same marks every time.
  run$count <- 0
  run$told <- list()
  start(settings_json)
  assign(".print_inline", print_inline, pos = "clinreg")
  ""
}

# See r/inline.py.
print_inline <- function(pieces_json) {
  results <- lapply(jsonlite::parse_json(pieces_json), function(code) {
    tryCatch(inline_result(code, eval(str2expression(code), globalenv())), error = function(error) NULL)
  })
  cat("\n", as_json(Filter(length, results)), sep = "")
}

next_picture <- function() {
  run$count <- run$count + 1
  file.path(tempdir(), sprintf("picture-%04d-%%04d.png", run$count))
}

begin_chunk <- function(code) {
  unlink(dir(tempdir(), "^picture-", full.names = TRUE))
  kit$last_shown <- NULL
  run$statements <- statements_in(code)
  run$done <- 0
  as.character(length(run$statements))
}

parsed <- function(lines) tryCatch(as.list(parse(text = lines, keep.source = FALSE)), error = identity)

# As at R's console, a line that cannot be read is an error, and the lines round it still run.
statements_in <- function(code) {
  if (!inherits(whole <- parsed(code), "error")) return(whole)
  lines <- strsplit(code, "\n", fixed = TRUE)[[1]]
  statements <- list()
  first <- last <- 1
  while (first <= length(lines)) {
    piece <- parsed(lines[first:last])
    if (inherits(piece, "error")) {
      if (grepl("end of input|INCOMPLETE_STRING", conditionMessage(piece)) && last < length(lines)) {
        last <- last + 1
        next
      }
      piece <- list(call("stop", sub("^<text>:[0-9]+:[0-9]+: ", "", conditionMessage(piece)), call. = FALSE))
      last <- first
    }
    statements <- c(statements, piece)
    first <- last <- last + 1
  }
  statements
}

# Gives "", or the error with a name that says whether this computer may be its cause.
run_statement <- function(unused) {
  run$done <- run$done + 1
  said <- ""
  tryCatch(
    withCallingHandlers(
      {
        result <- withVisible(eval(run$statements[[run$done]], globalenv()))
        if (result$visible) show_value(result$value)
      },
      warning = function(warning) {
        if (error_name(conditionMessage(warning)) != "Error") said <<- describe_error(warning)
        cat("Warning: ", conditionMessage(warning), "\n", sep = "", file = stderr())
        tryInvokeRestart("muffleWarning")
      },
      packageStartupMessage = function(message) tryInvokeRestart("muffleMessage")
    ),
    error = function(error) if (said == "") said <<- describe_error(error)
  )
  if (said == "") "" else paste0(error_name(said), ": ", said)
}

show_value <- function(value) {
  if (!identical(class(value), c("gg", "ggplot"))) return(eval(quote(base::print(x)), list(x = value), globalenv()))
  ggplot2::set_last_plot(value)
  kit$last_shown <- list(plot = value, built = ggplot2::ggplot_build(value))
  grid::grid.newpage()
  grid::grid.draw(without_blanks(ggplot2::ggplot_gtable(last_shown$built)))
}

# Most cells of a plot's layout are blank, and grid takes as long to visit a blank cell as a full one.
without_blanks <- function(table) {
  if (!inherits(table, "gtable")) return(table)
  is_drawn <- !vapply(table$grobs, inherits, NA, "zeroGrob")
  if (!any(is_drawn)) return(table)
  table$grobs <- lapply(table$grobs[is_drawn], without_blanks)
  table$layout <- table$layout[is_drawn, ]
  table
}

error_name <- function(message) {
  causes <- c(MemoryError = "cannot allocate|memory exhausted", PackageNotFound = "there is no package called",
              FileNotFound = paste0("cannot open|does not exist in current|' does not exist|Permission denied|",
                                    "file choice|Cannot find the file"))
  c(names(causes)[vapply(causes, grepl, NA, message, useBytes = TRUE)], "Error")[1]
}

end_chunk <- function(label) {
  grDevices::graphics.off()
  drawn <- function() dir(tempdir(), "^picture-", full.names = TRUE)
  earlier <- names(state$models)
  note_code(run$statements[seq_len(run$done)])
  changes <- note_changes(label)
  if (!length(drawn())) for (plot in state$figures[changes$plots]) draw_unshown(plot, next_picture())
  own <- list(student_id = state$id, data = as.list(state$data))
  news <- if (!identical(own, run$told) && length(own$data)) own
  run$told <- own
  as_json(list(
    answers = as_object(c(changes$answers, news)),
    models = unname(state$models[setdiff(names(state$models), earlier)]),
    plots = as_object(state$plots[changes$plots]),
    pictures = I(drawn())
  ))
}
