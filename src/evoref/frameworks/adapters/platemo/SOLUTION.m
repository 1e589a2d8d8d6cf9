classdef SOLUTION
  % Stands in for PlatEMO's array of solutions, which Octave cannot build. A row is a solution.
  properties
    parts;  % points, objective values, constraints, and what an operator adds, such as velocities
  end
  methods
    function self = SOLUTION(dec, obj, con, add = zeros(rows(dec), 0))
      self.parts = {dec, obj, con, add};
    end

    function value = subsref(self, index)
      if strcmp(index(1).type, '()')
        chosen = index(1).subs{1};
        value = self;
        value.parts = cellfun(@(part) part(chosen, :), self.parts, 'UniformOutput', false);
        if numel(index) > 1
          value = subsref(value, index(2:end));
        end
        return
      end
      value = self.parts{strncmp(index(1).subs, {'dec', 'obj', 'con', 'add'}, 3)};
      if strcmp(index(1).subs, 'adds') && isempty(value)
        value = index(2).subs{1};
      end
    end

    function self = subsasgn(self, index, other)
      for k = 1:4
        self.parts{k}(index.subs{1}, 1:columns(other.parts{k})) = other.parts{k};
      end
    end

    function self = horzcat(self, other)
      self.parts = cellfun(@vertcat, self.parts, other.parts, 'UniformOutput', false);
    end

    function n = length(self)
      n = rows(self.parts{1});
    end
  end
end
