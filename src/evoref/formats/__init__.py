"""Other tools' files, to and from results."""
