classdef ALGORITHM < handle
  % Stands in for PlatEMO's base class, whose constructor loses its arguments in Octave.
  properties
    parameter = {};
    unread = struct();  % for each of evoref's parameters, the variable of main that holds it
    pro;
    result;
  end
  methods
    function varargout = ParameterSet(self, varargin)
      varargout = self.parameter;
    end

    function going = NotTerminated(self, population)
      for name = fieldnames(self.unread).'
        evoref_read_back(name{1}, evalin('caller', self.unread.(name{1})));
      end
      self.unread = struct();
      self.result = population;
      going = self.pro.FE < self.pro.maxFE;
    end
  end
end
