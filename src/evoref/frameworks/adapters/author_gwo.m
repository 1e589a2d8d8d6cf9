% /// adapter
% title = "Mirjalili's GWO"
% copy = "the folder with the authors' Matlab GWO.m"
% landmarks = ['GWO.m: function .*= *GWO\(SearchAgents_no']
% generator = "Octave's Mersenne Twister, from rng"
%
% [gwo]
% entry = "GWO.m"
% notes = ["It runs in Octave."]
% ///
function solve = author_gwo(landmarks)
  addpath(fileparts(landmarks{1}));
  solve = @pack;
end

function answer = pack(task, p)
  global evoref_unread
  evoref_unread = struct('population', 'SearchAgents_no');
  generations = ceil(task.budget / p.population);
  [f, x] = GWO(p.population, generations, task.lower, task.upper, task.dim, @evoref_objective);
  answer = [x, f];
end
