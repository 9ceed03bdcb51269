# Describes a ggplot as a drawing, whose form and limits are in plots/drawing.py.

MOST_PANELS <- 12
MOST_LAYERS <- 60
MOST_MARKS <- 100
MOST_TICKS <- 40

last_shown <- NULL  # The grader keeps here what it built in order to print a plot.

# NULL for anything that is not a ggplot with something drawn.
describe_plot <- function(plot) {
  if (!inherits(plot, "ggplot")) return(NULL)
  parts <- c(if (inherits(plot, "patchwork")) plot$patches$plots, list(plot))
  panels <- tryCatch(suppressMessages(suppressWarnings(do.call(c, lapply(parts, panels_of)))),
                     error = function(error) NULL)
  panels <- Filter(function(panel) length(panel$layers) > 0, panels)
  if (length(panels)) list(panels = utils::head(panels, MOST_PANELS))
}

panels_of <- function(plot) {
  built <- if (identical(plot, last_shown$plot)) last_shown$built else ggplot2::ggplot_build(plot)
  grid <- built$layout$layout
  is_flipped <- inherits(built$layout$coord, "CoordFlip")
  facets <- setdiff(names(grid), c("PANEL", "ROW", "COL", "SCALE_X", "SCALE_Y", "COORD"))
  lapply(seq_len(min(nrow(grid), MOST_PANELS)), function(at) {
    scales <- built$layout$get_scales(grid$PANEL[at])
    ranges <- built$layout$coord$backtransform_range(built$layout$panel_params[[at]])
    marks <- do.call(c, lapply(seq_along(built$data), function(index) {
      rows <- built$data[[index]]
      rows <- rows[rows$PANEL == grid$PANEL[at], , drop = FALSE]
      do.call(c, lapply(unname(split(rows, rows$group)), function(group) {
        name <- legend_entry(built, built$plot$layers[[index]], group)
        lapply(marks_of(built$plot$layers[[index]]$geom, group, ranges), c, name = name)
      }))
    }))
    layers <- lapply(utils::head(marks, MOST_LAYERS), as_layer, scales, is_flipped)
    axes <- lapply(c("x", "y"), function(side) describe_axis(built, scales[[side]], side, ranges[[side]]))
    if (is_flipped) axes <- rev(axes)
    title <- c(built$plot$labels$title, vapply(grid[at, facets, drop = FALSE], as.character, ""))
    list(title = words(title), x = axes[[1]], y = axes[[2]], layers = Filter(Negate(is.null), layers))
  })
}

# One group of one layer, still in the units of the scales.
marks_of <- function(geom, rows, ranges) {
  is <- function(...) inherits(geom, paste0("Geom", c(...)))
  column <- function(name) as.numeric(rows[[name]])
  x <- column("x")
  y <- column("y")
  marks <- function(kind, x, y) list(list(kind = kind, x = x, y = y))
  segments <- function(x, xend, y, yend) {
    Map(function(...) list(kind = "line", x = c(..1, ..2), y = c(..3, ..4)), x, xend, y, yend)
  }
  is_across <- isTRUE(rows$flipped_aes[1]) || is("Errorbarh")
  band <- function() {
    if (is_across) return(marks("band", c(column("xmin"), rev(column("xmax"))), c(y, rev(y))))
    marks("band", c(x, rev(x)), c(column("ymin"), rev(column("ymax"))))
  }
  if (is("Point")) {
    marks("points", x, y)
  } else if (is("Step")) {
    sorted <- order(x)
    marks("steps", rep(x[sorted], each = 2)[-1], utils::head(rep(y[sorted], each = 2), -1))
  } else if (is("Smooth")) {
    c(marks("line", x, y), if ("ymin" %in% names(rows)) band())
  } else if (is("Path", "Density")) {
    marks("line", x, y)
  } else if (is("Ribbon")) {
    band()
  } else if (is("Bar", "Col")) {
    marks("bars", x, y)
  } else if (is("Pointrange", "Linerange", "Errorbar", "Errorbarh", "Crossbar")) {
    c(if (is("Pointrange")) marks("points", x, y),
      if (is_across) segments(column("xmin"), column("xmax"), y, y) else segments(x, x, column("ymin"), column("ymax")))
  } else if (is("Segment")) {
    segments(x, column("xend"), y, column("yend"))
  } else if (is("Hline")) {
    heights <- unique(column("yintercept"))
    segments(ranges$x[1], ranges$x[2], heights, heights)
  } else if (is("Vline")) {
    places <- unique(column("xintercept"))
    segments(places, places, ranges$y[1], ranges$y[2])
  } else if (is("Abline")) {
    rows <- unique(rows[c("intercept", "slope")])
    height <- function(x) column("intercept") + column("slope") * x
    segments(ranges$x[1], ranges$x[2], height(ranges$x[1]), height(ranges$x[2]))
  }
}

transformation <- function(scale) {
  if (is.null(scale) || scale$is_discrete()) return(NULL)
  if (is.function(scale$get_transformation)) scale$get_transformation() else scale$trans
}

in_data_units <- function(values, scale) {
  transform <- transformation(scale)
  signif(as.numeric(if (is.null(transform)) values else transform$inverse(values)), 5)
}

as_layer <- function(marks, scales, is_flipped) {
  xy <- cbind(in_data_units(marks$x, scales$x), in_data_units(marks$y, scales$y))
  xy <- xy[which(rowSums(abs(xy)) < 1e100), if (is_flipped) 2:1 else 1:2, drop = FALSE]
  if (nrow(xy) == 0) return(NULL)
  kept <- round(seq(1, nrow(xy), length.out = min(nrow(xy), MOST_MARKS)))
  list(kind = marks$kind, x = I(xy[kept, 1]), y = I(xy[kept, 2]), count = nrow(xy), name = marks$name)
}

describe_axis <- function(built, scale, side, range) {
  ticks <- list()
  if (!is.null(scale)) {
    breaks <- scale$get_breaks()
    places <- if (scale$is_discrete()) as.numeric(scale$map(breaks)) else in_data_units(breaks, scale)
    labels <- as.character(scale$get_labels(breaks))
    named <- utils::head(which(grepl("[[:alpha:]]{2}", labels) & is.finite(places)), MOST_TICKS)
    ticks <- lapply(named, function(at) list(places[at], words(labels[at])))
  }
  transforms <- c(transformation(scale)$name, built$layout$coord$trans[[side]]$name)
  list(label = title_of(built, scale, side), log = any(startsWith(c(transforms, ""), "log-")),
       limits = I(sort(in_data_units(range, scale))), ticks = ticks)
}

title_of <- function(built, scale, aesthetic) {
  is_named <- !is.null(scale) && !inherits(scale$name, "waiver")
  words(if (is_named) scale$name else built$plot$labels[[aesthetic]])
}

# What the legend calls this group; "" if it has no entry of its own.
legend_entry <- function(built, layer, rows) {
  if (identical(built$plot$theme$legend.position, "none") || isFALSE(layer$show.legend)) return("")
  mapped <- c(names(layer$mapping), if (isTRUE(layer$inherit.aes)) names(built$plot$mapping))
  for (aesthetic in setdiff(intersect(c("colour", "linetype", "shape", "fill"), mapped), names(layer$aes_params))) {
    scale <- built$plot$scales$get_scales(aesthetic)
    if (is.null(scale) || !scale$is_discrete() || identical(scale$guide, "none")) next
    breaks <- scale$get_breaks()
    entry <- which(scale$map(breaks) == rows[[aesthetic]][1])
    title <- title_of(built, scale, aesthetic)
    if (length(entry) == 1) return(words(c(if (title != "") paste0(title, ":"), scale$get_labels(breaks)[[entry]])))
  }
  ""
}

words <- function(text) {
  text <- if (is.language(text)) deparse(text) else unlist(lapply(text, as.character))
  substr(trimws(gsub("[[:space:]]+", " ", paste(text, collapse = " "))), 1, LONGEST_TEXT)
}
