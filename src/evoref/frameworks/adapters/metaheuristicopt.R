# /// adapter
# title = "metaheuristicOpt"
# copy = "the unpacked source package of metaheuristicOpt"
# landmarks = [
#     "R/metaheuristic.FunctionCollection.R",
#     "R/ABC.Algorithm.R",
#     "R/DE.Algorithm.R",
#     "R/GWO.Algorithm.R",
#     "R/PSO.Algorithm.R",
# ]
# version_in = '../DESCRIPTION: Version: (\S+)'
# generator = "R's Mersenne Twister, from set.seed"
#
# [abc]
# entry = "ABC"
# ranges = { dim = [2, inf], limit = [0, 2e9] }
# worst = 1e300
# notes = [
#     "It is called directly, because metaOpt drops the limit.",
#     "It keeps a food source for each member, evaluates them again, and leaves the box.",
# ]
#
# [de]
# entry = 'DE, strategy "clasical",'
# ranges = { dim = [2, inf], f = [0, 1] }
# notes = [
#     "It is called directly, because metaOpt drops F, CR and the strategy.",
#     "Its classical strategy takes the target as the base vector, so it is not rand/1.",
#     "It evaluates the parents again in each generation, and leaves the box.",
# ]
#
# [gwo]
# entry = "GWO"
# ranges = { dim = [2, inf] }
#
# [pso]
# entry = "PSO"
# ranges = { dim = [2, inf] }
# notes = ["It evaluates after each coordinate's move. Its speed limit is 2, whatever the box."]
# ///
for (file in landmarks) sys.source(file, environment())

# Its parameters are arguments, which are read from its own frame when it first evaluates.
solve <- function(run, search, size, iterations, variables = c(), ...) {
  variables <- c(variables, population = "numPopulation")
  objective <- function(x) {
    for (name in names(variables)) run$read_back(name, dynGet(variables[[name]]))
    variables <<- c()
    run$evaluate(x)
  }
  c(search(objective, "MIN", run$dim, size, iterations, run$box, ...), NaN)
}

abc <- function(run, population, limit) {
  cycles <- run$generations(0, 3 * population) # the least that a cycle spends
  solve(run, ABC, population, cycles, c(limit = "cycleLimit"), cycleLimit = as.integer(limit))
}

de <- function(run, population, f, cr) {
  generations <- run$generations(0, 2 * population)
  solve(run, DE, population, generations, c(f = "scalingVector", cr = "crossOverRate"),
    scalingVector = f, crossOverRate = cr, strategy = "clasical"
  )
}

gwo <- function(run, population) {
  solve(run, GWO, population, run$generations(population, population))
}

pso <- function(run, population, w, c1, c2) {
  generations <- run$generations(2 * population + 1, population * run$dim)
  solve(run, PSO, population, generations, c(w = "w", c1 = "ci", c2 = "cg"), w = w, ci = c1, cg = c2)
}
