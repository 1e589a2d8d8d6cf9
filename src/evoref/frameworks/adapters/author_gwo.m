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
  evoref_unread = true;
  generations = ceil(task.budget / p.population);
  [f, x] = GWO(p.population, generations, task.lower, task.upper, task.dim, @objective);
  answer = [x, f];
end

function f = objective(x)
  global evoref_unread
  if evoref_unread
    evoref_read_back('population', evalin('caller', 'SearchAgents_no'));
    evoref_unread = false;
  end
  f = evoref_evaluate(x);
end
