% /// adapter
% title = "PlatEMO"
% copy = "the source folder of PlatEMO"
% landmarks = [
%     "Problems/PROBLEM.m",
%     "Utility functions/FitnessSingle.m",
%     "Single-objective optimization/ABC/ABC.m",
%     "Single-objective optimization/DE/DE.m",
%     "Single-objective optimization/GA/GA.m",
%     "Single-objective optimization/GWO/GWO.m",
%     "Single-objective optimization/PSO/PSO.m",
% ]
% version_in = '../../README.md: Highlights of PlatEMO v?([0-9.]+)'
% generator = "Octave's Mersenne Twister, from rng"
%
% [abc]
% entry = "ABC"
% constraints = "CalCon, whose violation it compares first"
% worst = 1e300
% notes = ["It keeps a food source for each member of the population, not for half of them."]
%
% [de]
% entry = "DE"
% constraints = "CalCon, whose violation it compares first"
% worst = 1e300
% notes = ["Its base vector is the target, so it is not rand/1."]
%
% [ga]
% entry = "GA"
% constraints = "CalCon, whose violation it compares first"
% worst = 1e300
% fixed = { tournament_size = 2 }
% notes = ["Its proM counts mutated variables, so it gets pm times the dimension."]
%
% [gwo]
% entry = "GWO"
% constraints = "CalCon, whose violation it compares first"
% worst = 1e300
%
% [pso]
% entry = "PSO"
% constraints = "CalCon, whose violation it compares first"
% worst = 1e300
% fixed = { c1 = 1.0, c2 = 1.0 }
% ///
function solve = platemo(landmarks)
  % The algorithms and operators run as they are. The folder beside this file stands in for what
  % Octave lacks, and for the two classes of PlatEMO that it cannot load.
  addpath(mfilename('fullpath'), cellfun(@fileparts, landmarks, 'UniformOutput', false){:});
  DE();
  solve = @search;
end

function answer = search(task, p)
  algorithm = feval(upper(task.algorithm));
  switch task.algorithm
    case 'abc'
      algorithm.parameter = {p.limit};
      algorithm.unread = struct('limit', 'limit');
    case 'de'
      algorithm.parameter = {p.cr, p.f};
      algorithm.unread = struct('cr', 'CR', 'f', 'F');
    case 'ga'
      algorithm.parameter = {p.pc, p.eta_c, p.pm * task.dim, p.eta_m};
      algorithm.unread = struct('pc', 'proC', 'eta_c', 'disC', 'pm', 'proM / Problem.D', 'eta_m', 'disM');
    case 'pso'
      algorithm.parameter = {p.w};
      algorithm.unread = struct('w', 'W');
  end
  algorithm.pro = Refereed(task, p.population);
  evoref_read_back('population', algorithm.pro.N);
  algorithm.main(algorithm.pro);
  last = algorithm.result;
  [~, best] = min(FitnessSingle(last));
  answer = [last(best).dec, last(best).obj];
end
