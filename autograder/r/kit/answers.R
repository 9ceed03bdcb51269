# Turns what a student stored under an answer's name into the plain values of autograder/answers.py.

MOST_ITEMS <- 20
LONGEST_TEXT <- 200

holds <- function(what) list(holds = substr(what, 1, LONGEST_TEXT))

# NULL when unanswered; else a number, a text, a list of those, or a description of what it holds.
encode <- function(value, kind) {
  if (identical(value, NA)) return(NULL)
  if (is.null(value)) return(holds("NULL (is the name after a $ spelled rightly?)"))
  if (is.function(value)) return(holds("a function that was never called (are the brackets missing?)"))
  if (inherits(value, "htest")) return(holds("a whole test result (pick one part, such as $p.value)"))
  if (is.list(value) && is.object(value) && !is.data.frame(value)) {
    return(holds(paste("a whole", class(value)[1], "object")))
  }
  if (!is.atomic(value) && !is.list(value)) return(holds(paste("a", class(value)[1])))
  if (is.data.frame(value) && nrow(value) > MOST_ITEMS) return(holds("a whole column or table"))
  values <- flattened(value, kind)
  if (kind == "interval") values <- ends_among(values)
  if (length(values) == 0) return(holds("nothing: no row or value was picked"))
  if (length(values) > MOST_ITEMS) return(holds("a whole column or table"))
  if (anyNA(values)) return(holds("NA (is a name misspelled, or is a value that it needs missing?)"))
  if (is.logical(values)) return(holds("TRUE or FALSE"))
  if (!is.numeric(values) && !is.character(values)) return(holds(paste("a", typeof(values))))
  if (is.numeric(values) && !all(is.finite(values))) return(holds("NaN or infinity"))
  if (is.character(values) && any(nchar(values) > LONGEST_TEXT)) return(holds("a long text"))
  values <- as.vector(values)
  if (length(values) == 1) values else as.list(values)
}

flattened <- function(value, kind) {
  if (is.data.frame(value)) {
    columns <- lapply(as.list(value), function(column) if (is.factor(column)) as.character(column) else column)
    # dplyr's select() keeps the columns that a table is grouped by.
    chosen <- !names(columns) %in% names(attr(value, "groups"))
    if (any(chosen)) columns <- columns[chosen]
    numbers <- Filter(is.numeric, columns)
    # A row of a tidy table also has the term's name.
    value <- if (kind != "choice" && length(numbers)) numbers else columns
  }
  if (is.list(value)) value <- unlist(value)
  if (is.factor(value)) return(as.character(value))
  labels <- if (is.matrix(value) && nrow(value) == 1) colnames(value) else names(value)
  stats::setNames(as.vector(unclass(value)), labels)
}

# predict() and broom give an interval in a row with its estimate, under names that say which is which.
ends_among <- function(values) {
  lower <- grep("lwr|low|^2[.]5|lcl", names(values), ignore.case = TRUE)
  upper <- grep("upr|upp|high|^97[.]5|ucl", names(values), ignore.case = TRUE)
  if (length(lower) == 1 && length(upper) == 1) values[c(lower, upper)] else values
}

students_value <- function(name) get0(name, envir = student, inherits = FALSE, ifnotfound = NA)

answer_named <- function(name) {
  tryCatch(encode(students_value(name), settings$questions[[name]]$kind),
           error = function(error) holds("something that cannot be read"))
}

current_answers <- function() sapply(names(settings$questions), answer_named, simplify = FALSE)
