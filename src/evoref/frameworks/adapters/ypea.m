% /// adapter
% title = "YPEA"
% copy = "the source folder of YPEA"
% landmarks = ["ypea_algorithm.m"]
% version_in = "ypea_version.m: version = '(.+?)'"
% generator = "Octave's Mersenne Twister, from rng"
%
% [abc]
% entry = "ypea_abc"
% worst = 1e300
% fixed = { limit = "0.6dN" }
% edited = { limit = 'ypea_abc.m: params\.L = ([0-9]+);' }
% notes = ["It keeps a food source for each member of the population, and has 100 onlookers."]
%
% [de]
% entry = "ypea_de"
% ranges = { f = [1e-6, 2], cr = [1e-6, 1] }
% notes = ["f is both beta_min and beta_max."]
%
% [pso]
% entry = "ypea_pso"
% ranges = { w = [0, inf] }
% notes = ["wdamp is 1, so that w stays as it is set."]
% ///
function solve = ypea(landmarks)
  % Octave cannot parse abstract methods, and has no events. A copy of the base class in the
  % scratch folder, which comes first on the path, gets empty methods in their place.
  abstract = 'methods\(Abstract, Access = protected\)\s+initialize\(this\)\s+iterate\(this\)';
  empty = sprintf('function %s(this, varargin)\nend\n', 'initialize', 'iterate', 'notify');
  copy = fopen('ypea_algorithm.m', 'w');
  fputs(copy, regexprep(fileread(landmarks{1}), abstract, ["methods(Access = protected)\n", empty]));
  fclose(copy);
  addpath(mfilename('fullpath'), fileparts(landmarks{1}));
  ypea_de();
  solve = @search;
end

function answer = search(task, p)
  algorithm = feval(['ypea_', task.algorithm]);
  algorithm.display = false;
  algorithm.pop_size = p.population;
  algorithm.max_iter = ceil(task.budget / p.population);
  evoref_read_back('population', algorithm.pop_size);
  switch task.algorithm
    case 'de'
      algorithm.beta_min = p.f;
      algorithm.beta_max = p.f;
      algorithm.crossover_prob = p.cr;
      evoref_read_back('f', algorithm.beta_min, 'f', algorithm.beta_max);
      evoref_read_back('cr', algorithm.crossover_prob);
    case 'pso'
      algorithm.w = p.w;
      algorithm.wdamp = 1;
      algorithm.c1 = p.c1;
      algorithm.c2 = p.c2;
      evoref_read_back('w', algorithm.w * algorithm.wdamp, 'c1', algorithm.c1, 'c2', algorithm.c2);
  end
  problem = ypea_problem();
  problem.vars = ypea_var('x', 'real', 'size', task.dim, 'lb', task.lower, 'ub', task.upper);
  problem.obj_func = @(solution) evoref_evaluate(solution.x);
  problem.max_nfe = task.budget;
  best = algorithm.solve(problem);
  answer = [best.solution.x, best.obj_value];
end
