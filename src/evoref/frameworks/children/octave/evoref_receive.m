function numbers = evoref_receive(count)
  % A line of so many numbers. fgetl would wait for the line after it, so bytes are counted.
  start = fread(stdin, 5, '*char');
  if numel(start) < 5
    exit(0);
  elseif start(1) == 's'
    error('evoref:stop', 'The referee has ended the run.');
  end
  line = [start; fread(stdin, 16 * count - 4, '*char')];
  numbers = hex2num(reshape(line(1:end - 1), 16, []).').';
end
