% The Octave side of the protocol: runner.m ADAPTER LANDMARK...
%
% An adapter is a function that takes the landmarks, loads its framework and returns a handle.
% That takes the run and the parameters, and returns [x, f], with NaN for what is not reported.

crash_dumps_octave_core(false);
arguments = argv();
[folder, name] = fileparts(arguments{1});
addpath(fileparts(mfilename('fullpath')), folder);
solve = feval(name, arguments(2:end));

while true
  evoref_send('task', []);
  header = evoref_receive(6);
  box = evoref_receive(2 * header(1));
  task = struct('dim', header(1), 'inequalities', header(2), 'budget', header(4));
  task.lower = box(1:task.dim);
  task.upper = box(task.dim + 1:end);
  evoref_send('settings', []);
  words = strsplit(strtrim(fread(stdin, [1, evoref_receive(1) + 1], '*char')), ' ');
  task.algorithm = words{1};
  parameters = struct();
  for word = words(2:end)
    [key, digits] = strtok(word{1}, '=');
    parameters.(key) = hex2num(digits(2:end));
  end
  rng(header(5));
  try
    answer = solve(task, parameters);
  catch failure
    if ~strcmp(failure.identifier, 'evoref:stop')
      rethrow(failure);
    end
    answer = [];
  end
  evoref_send('done', answer);
end
