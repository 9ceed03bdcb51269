# While a file is knitted, notes what each chunk did. A graded page carries that, with the file's own
# text and the record, so that the grader needs neither R nor the page's layout.

MOST_PRINTED <- 20000

watch_knitting <- function() {
  usual <- knitr::knit_hooks$get(c("evaluate", "evaluate.inline", "plot", "document"))
  knitr::knit_hooks$set(
    evaluate = function(code, ...) {
      results <- usual$evaluate(code, ...)
      note_chunk(knitr::opts_current$get("label"), code, results)
      results
    },
    evaluate.inline = function(code, ...) {
      value <- usual$evaluate.inline(code, ...)
      state$inline <- c(state$inline, list(inline_result(code, value)))
      value
    },
    plot = function(x, options) {
      note_picture(x, options$label)
      usual$plot(x, options)
    },
    document = function(x) c(usual$document(x), if (settings$for_credit) knitted_elements())
  )
}

note_chunk <- function(label, code, results) {
  printed <- paste(unlist(Filter(is.character, results)), collapse = "")
  errors <- vapply(Filter(function(result) inherits(result, "error"), results), describe_error, "")
  note_code(code)
  changes <- note_changes(label)
  state$chunks[[label]] <- list(
    code = paste(code, collapse = "\n"), printed = substr(printed, 1, MOST_PRINTED),
    errors = I(utils::head(errors, 10)), pictures = list(), answers = changes$answers, plots = I(changes$plots)
  )
  drawn <- Filter(function(result) inherits(result, "recordedplot"), results)
  options <- knitr::opts_current$get()
  if (any(grepl("png", options$dev, ignore.case = TRUE)) && options$fig.show != "hide" && length(drawn)) return()
  # The page will hold no PNG picture for the marker.
  for (plot in if (length(drawn)) utils::tail(drawn, 1) else state$figures[changes$plots]) {
    draw_unshown(plot, path <- tempfile(fileext = ".png"))
    note_picture(path, label)
  }
}

# The code, and its value as a page shows it.
inline_result <- function(code, value) {
  if (is.numeric(value)) value <- vapply(unclass(value), format, "", digits = 7)
  text <- tryCatch(paste(as.character(value), collapse = ", "), error = function(error) "")
  list(code, substr(text, 1, MOST_PRINTED))
}

describe_error <- function(error) substr(paste(conditionMessage(error), collapse = " "), 1, 2000)

note_picture <- function(path, label) {
  if (grepl("[.]png$", path) && file.exists(path) && !is.null(state$chunks[[label]])) {
    picture <- jsonlite::base64_enc(readBin(path, "raw", file.size(path)))
    state$chunks[[label]]$pictures <- c(state$chunks[[label]]$pictures, picture)
  }
}

knitted_elements <- function() {
  note_changes()
  lines <- readLines(state$input, warn = FALSE, encoding = "UTF-8")
  text <- paste(lines[!grepl("^#[0-9a-f]{8} [^ ]+$", lines, useBytes = TRUE)], collapse = "\n")
  knitted <- list(text = text, chunks = unname(state$chunks), inline = as.list(state$inline))
  c("", "```{=html}", hidden_element("record", record_fields()), hidden_element("knitted", knitted), "```")
}
