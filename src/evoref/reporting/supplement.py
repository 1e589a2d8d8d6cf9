"""`supplement.tex`: a document that holds the methods and every figure and table of a report."""

from collections.abc import Iterable

from evoref.reporting import latex
from evoref.reporting.pieces import Picture, Piece, Section

_OPENING = r"""% Compile with: pdflatex supplement; bibtex supplement; then pdflatex twice more
\documentclass{article}
\usepackage[a4paper,margin=15mm]{geometry}
\usepackage{booktabs,graphicx,longtable}
\newcommand{\fit}[1]{\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}}
\begin{document}\raggedright\parskip=5pt
\section*{Methods}\input{methods}"""
_CLOSING = r"""\bibliographystyle{plain}\bibliography{references}
\end{document}
"""


def supplement(sections: Iterable[tuple[str, Section]]) -> str:
    """Each section comes with the name of its group."""
    lines = [_OPENING]
    for group, section in sections:
        if section.note:
            lines.append(_heading(group, section.title, section.note))
        lines += [_piece(group, piece) for piece in section.pieces]
    return "\n".join([*lines, _CLOSING])


def _heading(group: str, title: str, words: str) -> str:
    title = latex.escape(f"{group}: {title}" if group else title)
    return f"\\subsection*{{{title}}}\n{latex.escape(words)}\\par\\medskip"


def _piece(group: str, piece: Piece) -> str:
    heading = _heading(group, piece.title, piece.caption)
    if isinstance(piece, Picture):
        size = r"width=\linewidth,height=.88\textheight,keepaspectratio"
        body = f"\\includegraphics[{size}]{{{piece.path}}}"
    elif len(piece.rows) <= latex.PAGE_ROWS:
        body = f"\\fit{{\\small\\input{{{piece.path}}}}}"
    else:  # a longtable can be neither scaled nor boxed
        return f"{heading}\n{{\\tiny\\tabcolsep=2pt\\input{{{piece.path}}}}}"
    return f"\\par\\bigskip\\begin{{minipage}}{{\\linewidth}}{heading}\n{body}\\end{{minipage}}"
