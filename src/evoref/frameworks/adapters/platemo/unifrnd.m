function x = unifrnd(lower, upper)
  % From Matlab's statistics toolbox.
  x = lower + (upper - lower) .* rand(size(lower));
end
