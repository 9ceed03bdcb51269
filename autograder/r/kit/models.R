# Describes the models that a student has fitted, in the form of notebooks/kit/models.py.

MOST_MODELS <- 40
MOST_TERMS <- 60

# The first class that a fit has decides, so the more particular ones come first.
FAMILIES <- c(clogit = "conditional logistic", coxph = "cox", negbin = "negative binomial", polr = "ordinal",
              lme = "mixed", lmerMod = "mixed", lmerModLmerTest = "mixed", glm = "", lm = "linear")
GLM_FAMILIES <- c(gaussian = "linear", binomial = "logistic", quasibinomial = "logistic", quasipoisson = "poisson")

describe_fit <- function(fit) {
  kind <- intersect(names(FAMILIES), class(fit))[1]
  family <- FAMILIES[[kind]]
  link <- switch(kind, glm = , negbin = fit$family$link, polr = sub("logistic", "logit", fit$method),
                 lm = "identity", "")
  if (kind == "glm") family <- c(GLM_FAMILIES[names(GLM_FAMILIES) == fit$family$family], fit$family$family)[[1]]
  b <- if (family == "mixed") nlme::fixef(fit) else stats::coef(fit)
  b <- b[is.finite(b)]
  stopifnot(length(b) > 0, length(b) <= MOST_TERMS)
  is_cox <- inherits(fit, "coxph")
  list(
    family = family,
    link = link,
    outcome = column_name(deparse(stats::formula(fit)[[2]])[1]),
    terms = I(column_name(names(b))),
    coefficients = I(signif(unname(b), 8)),
    rows = if (is_cox) fit$n else stats::nobs(fit),
    offset = if (is.list(fit) && any(fit[["offset"]] != 0)) "offset" else "",
    weighted = !is.null(stats::getCall(fit)$weights),
    covariance = if (inherits(fit, "geeglm") || (is_cox && !is.null(fit$naive.var))) "robust" else "nonrobust",
    ties = if (kind == "coxph") fit$method else ""
  )
}

# Some students write data$age in a formula.
column_name <- function(terms) substr(gsub("[[:alnum:]._]+[$]", "", terms), 1, 120)

# Students reuse the name `model`, so each fit is kept from when it is first seen.
note_models <- function() {
  for (fit in unnamed_fits()) note_fit(fit, "")
  for (name in ls(student)) {
    value <- tryCatch(students_value(name), error = function(error) NULL)
    is_plain_list <- is.list(value) && !is.object(value)
    for (fit in if (is_plain_list) utils::head(value, MOST_MODELS) else list(value)) note_fit(fit, name)
  }
  state$models <- utils::tail(state$models, MOST_MODELS)
}

note_fit <- function(fit, name) {
  described <- if (any(class(fit) %in% names(FAMILIES))) tryCatch(describe_fit(fit), error = function(error) NULL)
  if (is.null(described)) return()
  seen <- paste(unlist(described), collapse = " ")
  if (is.null(state$models[[seen]])) state$models[[seen]] <- c(list(name = substr(name, 1, 120)), described)
}
