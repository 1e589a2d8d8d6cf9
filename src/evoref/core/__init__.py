"""The problem, the referee and the random stream."""
