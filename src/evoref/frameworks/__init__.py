"""Real frameworks and other languages, in child processes under the referee."""
