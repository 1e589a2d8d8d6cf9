classdef Heterogeneous < handle
  % Octave lacks this base class, and nothing here needs what it does.
end
