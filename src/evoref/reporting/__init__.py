"""Figures, LaTeX and the HTML pages."""
