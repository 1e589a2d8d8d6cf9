% A (1+10) evolution strategy that speaks evoref's protocol.
%
%     evoref run -o "exec:octave-cli -qfH search.m" -p ravber2025/f9 --runs 5 --budget 2000
1;

function send(word, numbers)
  digits = reshape(num2hex(numbers(:)).', 1, []);
  fwrite(stdout, ["\n", getenv('EVOREF_MARKER'), ' ', word, ' ', digits, "\n"]);
  fflush(stdout);
end

function numbers = receive(count)
  % Count the bytes: fgetl(stdin) waits for the line after the one that it returns.
  start = fread(stdin, 5, '*char');
  if numel(start) < 5 || start(1) == 's'  % the end of input, or "stop"
    exit(0);
  end
  line = [start; fread(stdin, 16 * count - 4, '*char')];
  numbers = hex2num(reshape(line(1:end - 1), 16, []).');
end

send('task', []);
header = num2cell(receive(6));
[dim, n_ineq, n_eq, budget, seed, tolerance] = header{:};
box = reshape(receive(2 * dim), dim, 2);
low = box(:, 1);
high = box(:, 2);
rng(seed);

children = 10;
best = (low + high) / 2;
best_score = [Inf, Inf];  % the violation, then f
step = 0.5;
while true
  % Octave stores a matrix column by column, so here a column is a point.
  x = min(max(best + step * (high - low) .* (2 * rand(dim, children) - 1), low), high);
  send('points', x);
  values = reshape(receive(children * (1 + n_ineq + n_eq)), [], children);

  excess = [values(2:1 + n_ineq, :); abs(values(2 + n_ineq:end, :)) - tolerance];
  [scores, order] = sortrows([best_score; sum(max(excess, 0), 1).', values(1, :).']);
  improved = order(1) > 1;
  if improved
    best = x(:, order(1) - 1);
    best_score = scores(1, :);
  end
  step = min(step * merge(improved, 1.2, 0.8), 0.5);
end
