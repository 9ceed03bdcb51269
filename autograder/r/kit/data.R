# Picks a student's data from the pool in the file. exercise/r_pool.py makes the same picks for the judge.

MODULUS <- 2^31 - 1
MULTIPLIER <- 48271

# The id without letter case or spaces, and with full-width characters made ordinary.
normalise_id <- function(typed) {
  if (is.numeric(typed) && length(typed) == 1 && isTRUE(typed == round(typed))) typed <- sprintf("%.0f", typed)
  if (!is.character(typed) || length(typed) != 1 || is.na(typed)) return("")
  codes <- utf8ToInt(enc2utf8(typed))
  codes <- codes - 0xFEE0 * (codes >= 0xFF01 & codes <= 0xFF5E)
  tolower(intToUtf8(codes[!codes %in% c(9:13, 32, 0xA0, 0x2000:0x200A, 0x202F, 0x3000)]))
}

random_numbers <- function(id, count) {
  number <- settings$pool$start
  for (code in utf8ToInt(id)) number <- (number * MULTIPLIER + code) %% MODULUS
  number <- max(number, 1)
  numbers <- numeric(count + 9)
  for (at in seq_along(numbers)) numbers[at] <- number <- (number * MULTIPLIER) %% MODULUS
  numbers[-(1:9)]
}

read_table <- function(table) {
  utils::read.csv(text = table$csv, colClasses = unlist(table$classes), na.strings = "",
                  check.names = FALSE, blank.lines.skip = FALSE, encoding = "UTF-8")
}

picked_data <- function(id) {
  pool <- settings$pool
  numbers <- random_numbers(id, length(settings$given) + pool$units)
  for_units <- numbers[length(settings$given) + seq_len(pool$units)]
  picked <- (for_units * pool$draws) %/% MODULUS
  if (pool$sample > 0) picked[order(for_units)[-seq_len(pool$sample)]] <- -1
  tables <- lapply(settings$tables, function(table) {
    stock <- read_table(table)
    rows <- stock[stock$.draw == picked[cumsum(stock$.next) + 1], -(1:2), drop = FALSE]
    rownames(rows) <- NULL
    rows
  })
  pick <- function(values, number) values[[(number * length(values)) %/% MODULUS + 1]]
  c(tables, Map(pick, settings$given, numbers[seq_along(settings$given)]))
}

my_data <- function(student_id = "") {
  if (is.null(settings$pool)) {
    mine <- c(lapply(settings$tables, read_table), settings$given)
  } else {
    id <- c(settings$set_id, normalise_id(student_id))[1]  # The instructor can set it for a run.
    if (id == "") {
      say("bad", "These are not your data yet", NO_ID)
    } else if (!is.null(state$id) && state$id != id && !all(vapply(current_answers(), is.null, NA))) {
      say("bad", "Your id has changed, and so have your data",
          "Run every chunk again. Any number that you typed belongs to the old data, so type the new one.")
    }
    state$id <- id
    mine <- picked_data(id)
  }
  total <- function(table) sum(vapply(Filter(is.numeric, table), function(x) sum(x + 0, na.rm = TRUE), 0))
  state$data <- unlist(lapply(mine[names(settings$tables)], function(t) c(nrow(t), total(t))), use.names = FALSE)
  mine
}
