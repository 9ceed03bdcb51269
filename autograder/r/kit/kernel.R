# In a notebook with an R kernel, notes which code has run, and saves the record with the output of each check.

MOST_STEPS <- 500

is_in_kernel <- function() isTRUE(getOption("jupyter.in_kernel"))

# The kernel has no hook for the start of a cell, but it gives each cell's code to evaluate().
watch_kernel <- function() {
  note <- function(code) {
    state$steps <- utils::tail(union(state$steps, code_digest(code)), MOST_STEPS)
    note_code(code)
  }
  tracer <- bquote(if (is.character(input)) .(note)(input))
  try(suppressMessages(trace("evaluate", tracer, print = FALSE, where = asNamespace("IRkernel"))), silent = TRUE)
}

# As in record/writing.py.
code_digest <- function(code) {
  lines <- sub("\\s+$", "", unlist(strsplit(enc2utf8(code), "\r\n|\r|\n")))
  kept <- sub("^\\s+", "", paste(lines[!grepl("^\\s*(#|$)", lines)], collapse = "\n"))
  writeBin(charToRaw(kept), path <- tempfile())
  on.exit(unlink(path))
  substr(unname(tools::md5sum(path)), 1, 12)
}

record_in_notebook <- function() {
  if (is_in_kernel() && settings$for_credit) {
    steps <- lapply(state$steps, function(code) list(code = code))
    IRdisplay::publish_mimebundle(list("text/html" = hidden_element("record", c(record_fields(), list(steps = steps)))))
  }
}
