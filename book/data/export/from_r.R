# Writes the files that come from R packages. Needs epitools, MASS, boot and survival.
# Run from book/data:  Rscript export/from_r.R

save_csv <- function(table, name) {
  write.csv(table, paste0(name, ".csv"), row.names = FALSE, quote = FALSE, na = "")
}

data(wcgs, package = "epitools")
save_csv(with(wcgs, data.frame(
  id = id,
  age = age0,
  height_in = height0,
  weight_lb = weight0,
  bmi = round(703 * weight0 / height0^2, 4),
  sbp = sbp0,
  dbp = dbp0,
  cholesterol = chol0,
  cigarettes = ncigs0,
  smoker = as.integer(ncigs0 > 0),
  behaviour = c("A1", "A2", "B3", "B4")[behpat0],
  type_a = dibpat0,
  arcus = arcus0,
  chd = chd69,
  followup_days = time169
)), "wcgs")

arms <- c(Cont = "control", CBT = "cbt", FT = "family")
save_csv(with(MASS::anorexia, data.frame(
  arm = unname(arms[as.character(Treat)]),
  weight_before = Prewt,
  weight_after = Postwt
)), "anorexia")

# MASS 7.3-65 corrected this count, which earlier versions give as 21.
epil <- MASS::epil
epil$y[epil$subject == 8 & epil$period == 3] <- 23
save_csv(with(epil, data.frame(
  patient = subject,
  arm = trt,
  age = age,
  baseline_seizures = base,
  visit = period,
  seizures = y
)), "epilepsy")

save_csv(with(boot::breslow, data.frame(
  age_band = c("35-44", "45-54", "55-64", "65-74", "75-84")[age],
  smoker = smoke,
  deaths = y,
  person_years = n
)), "doctors")

# The source has a row of counts for each kind of man. We give each man a row.
men <- esoph[rep(seq_len(nrow(esoph)), esoph$ncases + esoph$ncontrols), ]
save_csv(with(men, data.frame(
  case = unlist(Map(function(cases, controls) rep(1:0, c(cases, controls)), esoph$ncases, esoph$ncontrols)),
  age_band = agegp,
  alcohol = sub("g/day", "", alcgp),
  tobacco = sub("g/day", "", tobgp)
)), "oesophagus")

save_csv(with(infert[order(infert$stratum, -infert$case), ], data.frame(
  matched_set = stratum,
  case = case,
  age = age,
  parity = parity,
  education = sub(" ?yrs", "", education),
  spontaneous = spontaneous,
  induced = induced
)), "infertility")

save_csv(with(subset(survival::pbc, !is.na(trt)), data.frame(
  id = id,
  penicillamine = as.integer(trt == 1),
  age = round(age, 4),
  male = as.integer(sex == "m"),
  bilirubin = bili,
  albumin = albumin,
  prothrombin = protime,
  large_liver = hepato,
  stage = stage,
  followup_days = time,
  outcome = c("alive", "transplant", "died")[status + 1],
  died = as.integer(status == 2)
)), "pbc")

save_csv(with(survival::jasa, data.frame(
  id = seq_along(age),
  age = round(age, 4),
  surgery = surgery,
  transplant = transplant,
  wait_days = wait.time,
  followup_days = futime,
  died = fustat
)), "transplant")

save_csv(with(survival::mgus2, data.frame(
  id = id,
  age = age,
  male = as.integer(sex == "M"),
  m_protein = mspike,
  months = ptime,
  event = ifelse(pstat == 1, 1, 2 * death)
)), "mgus")

save_csv(with(subset(survival::colon, etype == 2 & rx != "Lev"), data.frame(
  id = id,
  treated = as.integer(rx == "Lev+5FU"),
  age = age,
  male = sex,
  many_nodes = node4,
  years = round(time / 365.25, 4),
  died = status
)), "colon")

# Some deaths came after the last check for recurrence. Follow-up for those women ends at that check.
save_csv(with(survival::rotterdam, data.frame(
  id = pid,
  age = age,
  size = c("up to 20", "21 to 50", "over 50")[size],
  grade_3 = as.integer(grade == 3),
  nodes = nodes,
  pgr = pgr,
  hormone = hormon,
  followup_days = rtime,
  event = as.integer(recur == 1 | (death == 1 & dtime == rtime))
)), "rotterdam")

save_csv(with(survival::gbsg, data.frame(
  id = pid,
  age = age,
  size = cut(size, c(0, 20, 50, Inf), c("up to 20", "21 to 50", "over 50")),
  grade_3 = as.integer(grade == 3),
  nodes = nodes,
  pgr = pgr,
  hormone = hormon,
  followup_days = rfstime,
  event = status
)), "gbsg")

# A case-control study drawn from a cohort. Each death from circulatory disease gets two controls of the
# same sex and age at entry, chosen from the people who were still being followed after that day.
cohort <- subset(survival::flchain, !is.na(creatinine))
cohort$id <- as.integer(rownames(cohort))
set.seed(11)
sets <- lapply(which(cohort$chapter == "Circulatory"), function(case) {
  alike <- cohort$sex == cohort$sex[case] & cohort$age == cohort$age[case]
  at_risk <- which(alike & cohort$futime > cohort$futime[case])
  if (length(at_risk) >= 2) c(case, sample(at_risk, 2))
})
rows <- unlist(sets)
save_csv(with(cohort[rows, ], data.frame(
  matched_set = rep(seq_len(length(rows) / 3), each = 3),
  case = c(1, 0, 0),
  id = id,
  age = age,
  male = as.integer(sex == "M"),
  high_flc = as.integer(flc.grp == 10),
  creatinine = creatinine
)), "light_chains")
