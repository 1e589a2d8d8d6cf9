function names = fields(value)
  % Matlab's old name for fieldnames.
  names = fieldnames(value);
end
