function [f, g] = evoref_evaluate(rows, inequalities = 0)
  % A column of f for these points, and their constraints, satisfied where g <= 0.
  evoref_send('points', rows);
  table = reshape(evoref_receive(size(rows, 1) * (1 + inequalities)), 1 + inequalities, []).';
  f = table(:, 1);
  g = table(:, 2:end);
end
