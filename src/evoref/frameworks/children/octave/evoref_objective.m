function f = evoref_objective(rows)
  % For a program that is one function. Its parameters are read back from its own variables, which
  % the fields of the global evoref_unread name, when it first evaluates.
  global evoref_unread
  for name = fieldnames(evoref_unread).'
    evoref_read_back(name{1}, evalin('caller', evoref_unread.(name{1})));
  end
  evoref_unread = struct();
  f = evoref_evaluate(rows);
end
