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
  evoref_unread = struct('population', 'NP', 'limit', 'limit');
  f = ABC(@evoref_objective, task.dim, task.upper, task.lower, p.population, p.limit, task.budget);
  answer = [nan(1, task.dim), f];
end
