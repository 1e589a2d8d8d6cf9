classdef Refereed < PROBLEM
  % The task as a problem of PlatEMO.
  properties
    inequalities;
    latest;  % the constraints that came with the latest objective values
  end
  methods
    function self = Refereed(task, population)
      self@PROBLEM();
      self.N = population;
      self.maxFE = task.budget;
      self.D = task.dim;
      self.lower = task.lower;
      self.upper = task.upper;
      self.encoding = ones(1, task.dim);
      self.inequalities = task.inequalities;
    end

    function Setting(self)
      self.M = 1;
    end

    function f = CalObj(self, rows)
      [f, self.latest] = evoref_evaluate(rows, self.inequalities);
    end

    function g = CalCon(self, rows)
      g = self.latest;
    end
  end
end
