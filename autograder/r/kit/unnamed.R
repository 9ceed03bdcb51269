# A fit that is never given a name, as in coef(lm(...)) or lm(...) %>% tidy(), is gone when its chunk ends.
# It is found in the chunk's code and fitted again, so that a slip in it can be named and charged once.

MOST_UNNAMED <- 8
FITTERS <- c("lm", "glm", "glm.nb", "polr", "coxph", "clogit", "lme", "update")
# Code inside these may run many times, or never.
NOT_ENTERED <- c("function", "for", "while", "repeat", "if", "replicate", "quote", "~")

# `code` is text, or a list of statements. It is about to run, or has just run.
note_code <- function(code) {
  statements <- if (is.character(code)) tryCatch(str2expression(code), error = function(error) NULL) else code
  calls <- tryCatch(do.call(c, lapply(as.list(statements), fitting_calls)), error = function(error) NULL)
  state$unnamed <- utils::tail(c(state$unnamed, calls), MOST_UNNAMED)
}

function_name <- function(call) {
  if (is.call(call) && !is.call(call[[1]])) return(as.character(call[[1]])[1])
  if (is.call(call) && identical(call[[1]][[1]], quote(`::`))) as.character(call[[1]][[3]]) else ""
}

is_fitting <- function(call) {
  name <- function_name(call)
  name %in% FITTERS || (name %in% c("%>%", "%$%", "with") && length(call) == 3 && is_fitting(call[[3]]))
}

fitting_calls <- function(call) {
  if (!is.call(call) || !any(all.names(call) %in% FITTERS)) return(NULL)
  if (is_fitting(call)) return(list(call))
  name <- function_name(call)
  if (name %in% NOT_ENTERED || (name %in% c("<-", "=") && is_fitting(call[[3]]))) return(NULL)
  do.call(c, lapply(unname(Filter(is.call, as.list(call))), fitting_calls))
}

# The student's variables, output and random numbers stay as they were.
unnamed_fits <- function() {
  calls <- state$unnamed
  state$unnamed <- NULL
  if (!is.null(seed <- globalenv()$.Random.seed)) on.exit(assign(".Random.seed", seed, globalenv()))
  lapply(calls, function(call) {
    fit <- NULL
    utils::capture.output(fit <- tryCatch(suppressMessages(suppressWarnings(eval(call, new.env(parent = student)))),
                                          error = function(error) NULL))
    fit
  })
}
