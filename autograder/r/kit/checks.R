# What students call: check(), hint(), and ready() or progress(). Nothing is judged here. A practice file looks
# its answers up in a table that the judge worked out, and a graded file knows only the form of each answer.

NO_ID <- "Type your student id between the quotes near the top, then run all the chunks again."
SIGNS <- c(good = "\u2713", bad = "\u2717", waiting = "\u2026")
WANTED <- c(number = "one number", interval = "two numbers, as in c(lower, upper)", row = "one whole number")

say <- function(tone, title, lines = character()) {
  cat(paste(SIGNS[[tone]], title), strwrap(lines[lines != ""], 88, prefix = "  "), sep = "\n")
}

finding <- function(tone, name, title, ...) list(tone = tone, title = paste0(name, ": ", title), lines = c(...))

# The option chosen, or the numbers in rising order; NULL if the answer is not in that form.
in_form <- function(answer, question) {
  if (!is.null(names(answer))) return(NULL)
  if (question$kind == "choice") {
    text <- sub("^[(]?(\\w)[).:](\\s.*)?$", "\\1", tolower(trimws(answer)))
    return(if (length(text) == 1) Find(function(option) tolower(option) == text, question$options))
  }
  values <- suppressWarnings(as.numeric(unlist(answer)))
  is_whole <- question$kind != "row" || isTRUE(all(values == round(values)))
  if (length(values) == 1 + (question$kind == "interval") && !anyNA(values) && is_whole) sort(values)
}

shown <- function(answer) {
  if (!is.null(names(answer))) return(answer$holds)
  items <- vapply(answer, function(item) if (is.numeric(item)) sprintf("%.6g", item) else dQuote(item, FALSE), "")
  if (length(items) == 1) items else paste0("(", toString(items), ")")
}

examine <- function(name) {
  if (name %in% settings$plots) return(examine_plot(name))
  question <- settings$questions[[name]]
  answer <- answer_named(name)
  if (is.null(answer)) return(finding("waiting", name, "not answered yet", why_unanswered(name)))
  value <- in_form(answer, question)
  if (is.null(value)) {
    options <- paste0("one of ", toString(dQuote(question$options, FALSE)), ", in quotes")
    wanted <- if (question$kind == "choice") options else WANTED[[question$kind]]
    return(finding("bad", name, "not in the form asked for",
                   sprintf("This should be %s, but it holds %s.", wanted, shown(answer))))
  }
  if (!settings$for_credit) return(look_up(name, value))
  is_short <- question$kind %in% c("number", "interval") && any(signif(value, 2) == value)
  finding("good", name, paste("recorded as", shown(as.list(value))),
          "It is in the right form. Whether it is right is judged after you hand in.",
          if (is_short) "If you rounded it, keep at least three significant figures.")
}

why_unanswered <- function(name) {
  others <- setdiff(ls(student), unlist(settings$order))
  alike <- others[utils::adist(name, others, ignore.case = TRUE) <= nchar(name) %/% 5]
  if (length(alike)) {
    sprintf("You have a value called %s. The name that is marked is %s.", alike[1], name)
  } else if (exists(name, envir = student, inherits = FALSE)) {
    sprintf("Replace NA in %s <- NA above, and run that chunk. If it shows an error, correct that first.", name)
  } else {
    sprintf("Nothing is called %s yet. Run the chunk that sets it. If it shows an error, correct that first.", name)
  }
}

# The first row of the judge's table that the answer fits.
row_for <- function(name, value) {
  inside <- function(end, ranges) any(vapply(ranges, function(range) range[[1]] <= end && end <= range[[2]], NA))
  fits <- function(row) if (is.character(value)) identical(row$option, value) else all(mapply(inside, value, row$ranges))
  if (!is.null(value)) Find(fits, settings$questions[[name]]$rows)
}

look_up <- function(name, value) {
  question <- settings$questions[[name]]
  row <- row_for(name, value)
  if (identical(row$status, "right")) return(finding("good", name, "right", sub("^Right[.] ?", "", row$message)))
  earlier <- names(settings$questions)[seq_len(match(name, names(settings$questions)) - 1)]
  has_same_slip <- function(other) {
    identical(row_for(other, in_form(answer_named(other), settings$questions[[other]]))$slip, row$slip)
  }
  first <- if (isTRUE(nzchar(row$slip))) Find(has_same_slip, earlier)
  if (!is.null(first)) {
    return(finding("bad", name, "not right yet", sprintf("This follows from the same slip as %s. Correct that first.", first)))
  }
  lesson <- settings$lessons[[c(row$lesson, question$lesson)[1]]]
  finding("bad", name, "not right yet", c(row$message, question$otherwise)[1],
          if (!is.null(lesson)) paste("Read:", lesson),
          if (name %in% names(settings$hints)) sprintf('For a hint, run hint("%s")', name))
}

examine_plot <- function(name) {
  panels <- state$plots[[name]]$panels
  if (is.null(panels)) {
    if (length(state$chunks[[name]]$pictures)) return(finding("good", name, "drawn", "A person will look at it."))
    return(finding("waiting", name, "no ggplot with this name yet",
                   "If you use plot() instead, draw in this plot's own chunk. This check sees that only when you knit."))
  }
  is_bare <- function(side) any(vapply(panels, function(p) p[[side]]$label == "" && !length(p[[side]]$ticks), NA))
  bare <- Filter(is_bare, c("x", "y"))
  if (length(bare)) {
    return(finding("bad", name, "not finished", sprintf('Label the %s axis, with its unit: labs(%s = "...")', bare, bare)))
  }
  finding("good", name, "drawn", "Only that was checked. See that it shows what the task asks for, with units.")
}

check <- function(...) {
  names <- c(...)
  if (!is.character(names) || !all(names %in% settings$order)) {
    say("waiting", "Give check the name of an answer, in quotes", toString(dQuote(settings$order, FALSE)))
    return(invisible())
  }
  look_again()
  for (name in names) do.call(say, examine(name))
  invisible()
}

# Each call shows one more.
hint <- function(name = "") {
  hints <- if (is.character(name)) settings$hints[[name[1]]]
  if (is.null(hints)) return(say("waiting", "There are hints for these names", toString(dQuote(names(settings$hints), FALSE))))
  count <- state$hinted[[name]] <- min(sum(state$hinted[[name]], 1), length(hints))
  say("waiting", sprintf("Hint %d of %d", count, length(hints)), unlist(hints[seq_len(count)]))
}

# While knitting, each chunk's changes are noted when it ends.
look_again <- function() {
  if (!is_knitting()) note_changes()
  record_in_notebook()
}

outstanding <- function() {
  look_again()
  findings <- Filter(function(found) found$tone != "good", lapply(settings$order, examine))
  vapply(findings, function(found) found$title, "")
}

progress <- function() {
  left <- outstanding()
  count <- length(settings$order)
  say(if (length(left)) "waiting" else "good", sprintf("%d of %d done", count - length(left), count),
      c(left, "Written answers are not checked. The exercise's page in the book has model answers."))
}

ready <- function() {
  left <- c(id_fault(), outstanding(), unwritten())
  if (length(left)) {
    say("bad", "Not ready to hand in", left)
  } else if (is_knitting()) {
    say("good", "Ready to hand in", "Hand in this .html file.")
  } else if (is_in_kernel()) {
    say("good", "Ready to hand in", "Check that your written answers are there, save, and hand in this .ipynb file.")
  } else {
    say("waiting", "Nearly ready", "Now knit this file, and read the end of the page that it makes.")
  }
}

id_fault <- function() {
  if (is.null(settings$pool)) return(NULL)
  typed <- normalise_id(students_value("student_id"))
  if (typed == "") return(NO_ID)
  if (!identical(typed, state$id)) "Your id has changed since your data were made. Run all the chunks again."
}

unwritten <- function() {
  if (!is_knitting()) return(NULL)
  text <- paste(readLines(state$input, warn = FALSE), collapse = "\n")
  stubs <- sprintf("[{]#%s [.]answer[}]\\s*YOUR ANSWER HERE\\s*:::", settings$written)
  sprintf("%s: still says YOUR ANSWER HERE", settings$written[vapply(stubs, grepl, NA, text, useBytes = TRUE)])
}
