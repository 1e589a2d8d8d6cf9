# The R side of the protocol: runner.R ADAPTER LANDMARK...
#
# An adapter sees `landmarks`, and defines a function for each algorithm. That takes the run and the
# parameters, and returns c(x, f), with NaN for what the framework does not report.

marker <- paste0("\n", Sys.getenv("EVOREF_MARKER"), " ")
input <- file("stdin", "r")
digits <- matrix(charToRaw(paste(sprintf("%02x", 0:255), collapse = "")), nrow = 2)
nibbles <- integer(255)
nibbles[utf8ToInt("0123456789abcdef")] <- 0:15

send <- function(word, numbers = numeric()) {
  bytes <- writeBin(as.double(numbers), raw(), endian = "big")
  cat(marker, word, " ", rawToChar(as.vector(digits[, as.integer(bytes) + 1L])), "\n", sep = "")
  flush(stdout())
}

read_line <- function() {
  line <- readLines(input, 1L)
  if (!length(line)) quit(save = "no")
  if (line == "stop") invokeRestart("stopped") # no handler of the framework's can catch a restart
  line
}

decode <- function(line) {
  halves <- nibbles[utf8ToInt(line)]
  bytes <- as.raw(16L * halves[c(TRUE, FALSE)] + halves[c(FALSE, TRUE)])
  readBin(bytes, "double", length(bytes) / 8, endian = "big")
}

serve <- function(adapter) {
  send("task")
  header <- decode(read_line())
  run <- list(
    dim = header[1],
    budget = header[4],
    box = matrix(decode(read_line()), nrow = 2, byrow = TRUE),
    evaluate = function(x) {
      send("points", x)
      decode(read_line())
    },
    read_back = function(name, value) send(paste("set", name), value)
  )
  run$generations <- function(first, each) max(ceiling((run$budget - first) / each), 1)
  send("settings")
  read_line() # the next line's length
  words <- strsplit(read_line(), " ")[[1]]
  parameters <- lapply(sub(".*=", "", words[-1]), decode)
  names(parameters) <- sub("=.*", "", words[-1])
  set.seed(header[5])
  answer <- withRestarts(
    do.call(adapter[[words[1]]], c(list(run), parameters)),
    stopped = function() numeric()
  )
  send("done", answer)
}

arguments <- commandArgs(trailingOnly = TRUE)
adapter <- new.env()
adapter$landmarks <- arguments[-1]
sys.source(arguments[1], adapter)
repeat serve(adapter)
