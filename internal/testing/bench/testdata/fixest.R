# Times a weighted two-way fit of one edit, with errors clustered by page, on the 84 days before its landing and the 14 after.
# Arguments: the traffic file, the landing day, and the edited pages joined by commas.
# Prints one fit's wall and CPU time in milliseconds. Starting R, reading the file and cutting the panel are not counted.
suppressMessages({
  library(data.table)
  library(fixest)
})
setFixest_nthreads(0) # every core
args <- commandArgs(trailingOnly = TRUE)
landed <- as.IDate(args[2])
panel <- fread(args[1])[date >= landed - 84 & date <= landed + 14 & date != landed]
panel[, `:=`(
  rate = bounces / visits,
  edited = as.numeric(page %in% strsplit(args[3], ",")[[1]] & date > landed),
  page = as.integer(factor(page)),
  date = as.integer(date)
)]
fit <- function() se(feols(rate ~ edited | page + date, panel, weights = ~visits, cluster = ~page))
stopifnot(fit() > 0)
fits <- 100
took <- system.time(for (i in seq_len(fits)) fit()) * 1000 / fits
cat(sprintf("[%f, %f]\n", took[["elapsed"]], took[["user.self"]] + took[["sys.self"]]))
