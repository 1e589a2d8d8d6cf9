% /// adapter
% title = "Karaboga's ABC"
% copy = "the folder with the Matlab ABC.m in the repository of Ravber et al."
% landmarks = ['ABC.m: function .*= *ABC\(objfun']
% generator = "Octave's Mersenne Twister, from rng"
%
% [abc]
% entry = "ABC.m"
% worst = 1e300
% ranges = { population = [4, inf] }
% notes = ["Ravber et al. made a function of the authors' script. It runs in Octave."]
% ///
function solve = author_abc(landmarks)
  addpath(fileparts(landmarks{1}));
  solve = @colony;
end

function answer = colony(task, p)
  global evoref_unread
  evoref_unread = true;
  f = ABC(@objective, task.dim, task.upper, task.lower, p.population, p.limit, task.budget);
  answer = [nan(1, task.dim), f];
end

function f = objective(x)
  global evoref_unread
  if evoref_unread
    evoref_read_back('population', evalin('caller', 'NP'), 'limit', evalin('caller', 'limit'));
    evoref_unread = false;
  end
  f = evoref_evaluate(x);
end
