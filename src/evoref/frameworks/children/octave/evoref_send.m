function evoref_send(word, rows)
  % One message, with the numbers row by row.
  persistent marker = ["\n", getenv('EVOREF_MARKER'), ' '];
  fwrite(stdout, [marker, word, ' ', reshape(num2hex(double(rows.'(:))).', 1, []), "\n"]);
  fflush(stdout);
end
