function evoref_read_back(varargin)
  % Report names and values as the framework holds them. evoref compares them with its own.
  for k = 1:2:nargin
    evoref_send(['set ', varargin{k}], varargin{k + 1});
  end
end
