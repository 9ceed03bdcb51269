# While a file is knitted, notes what each chunk did. A graded page carries that, with the file's own
# text and the record, so that the grader needs neither R nor the page's layout.

MOST_PRINTED <- 20000

watch_knitting <- function() {
  usual <- knitr::knit_hooks$get(c("evaluate", "plot", "document"))
  knitr::knit_hooks$set(
    evaluate = function(code, ...) {
      results <- usual$evaluate(code, ...)
      note_chunk(knitr::opts_current$get("label"), code, results)
      results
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
  changes <- note_changes(label)
  state$chunks[[label]] <- list(
    code = paste(code, collapse = "\n"), printed = substr(printed, 1, MOST_PRINTED),
    errors = I(utils::head(errors, 10)), pictures = list(), answers = changes$answers, plots = I(changes$plots)
  )
  for (name in if (!any(vapply(results, inherits, NA, "recordedplot"))) changes$plots) {
    draw_unshown(name, path <- tempfile(fileext = ".png"))
    note_picture(path, label)
  }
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
  knitted <- list(text = text, chunks = unname(state$chunks))
  c("", "```{=html}", hidden_element("record", record_fields()), hidden_element("knitted", knitted), "```")
}
