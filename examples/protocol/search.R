# A (1+10) evolution strategy that speaks evoref's protocol.
#
#     evoref run -o "exec:Rscript search.R" -p ravber2025/f9 --runs 5 --budget 2000

input <- file("stdin", "r")

send <- function(word, numbers = numeric()) {
  digits <- paste(writeBin(as.double(numbers), raw(), endian = "big"), collapse = "")
  cat("\n", Sys.getenv("EVOREF_MARKER"), " ", word, " ", digits, "\n", sep = "")
  flush(stdout())
}

receive <- function() {
  line <- readLines(input, 1)
  if (!length(line) || line == "stop") quit(save = "no")
  starts <- seq(1, nchar(line), by = 2)
  bytes <- as.raw(strtoi(substring(line, starts, starts + 1), 16))
  readBin(bytes, "double", length(bytes) / 8, endian = "big")
}

send("task")
header <- receive()
box <- matrix(receive(), ncol = 2)
lower <- box[, 1]
upper <- box[, 2]
n_ineq <- header[2]
n_eq <- header[3]
tolerance <- header[6]
set.seed(header[5])

children <- 10
best <- (lower + upper) / 2
best_f <- best_violation <- Inf
step <- 0.5
repeat {
  # R stores a matrix column by column, so here a column is a point.
  moves <- matrix(runif(length(best) * children, -1, 1), ncol = children)
  x <- pmin(pmax(best + step * (upper - lower) * moves, lower), upper)
  send("points", x)
  values <- matrix(receive(), ncol = children)

  g <- values[1 + seq_len(n_ineq), , drop = FALSE]
  h <- values[1 + n_ineq + seq_len(n_eq), , drop = FALSE]
  violation <- colSums(pmax(rbind(0, g, abs(h) - tolerance), 0))
  i <- order(violation, values[1, ])[1]
  improved <- violation[i] < best_violation || (violation[i] == best_violation && values[1, i] < best_f)
  if (improved) {
    best <- x[, i]
    best_f <- values[1, i]
    best_violation <- violation[i]
  }
  step <- min(step * if (improved) 1.2 else 0.8, 0.5)
}
