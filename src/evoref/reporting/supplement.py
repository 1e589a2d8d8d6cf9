"""A LaTeX document that holds the methods and every figure and table of a report."""

from evoref.reporting import latex
from evoref.reporting.content import Piece


def supplement(pieces: list[tuple[str, Piece]]) -> str:
    """Each piece comes with the name of its group."""
    lines = [
        r"% Compile with: pdflatex supplement; bibtex supplement; then pdflatex twice more",
        r"\documentclass{article}",
        r"\usepackage[a4paper,margin=15mm]{geometry}",
        r"\usepackage{booktabs,graphicx,longtable}",
        r"\newcommand{\fit}[1]{\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}}",
        r"\begin{document}\raggedright\parskip=5pt",
        r"\section*{Methods}\input{methods}",
    ]
    for group, piece in pieces:
        title = latex.escape(f"{group}: {piece.title}" if group else piece.title)
        heading = f"\\subsection*{{{title}}}\n{latex.escape(piece.caption)}\\par\\medskip"
        if piece.content.startswith(rb"\begin{longtable}"):
            lines.append(f"{heading}\n{{\\tiny\\tabcolsep=3pt\\input{{{piece.path}}}}}")
            continue
        body = f"\\fit{{\\small\\input{{{piece.path}}}}}"
        if piece.kind == "picture":
            size = r"width=\linewidth,height=.88\textheight,keepaspectratio"
            body = f"\\includegraphics[{size}]{{{piece.path}}}"
        lines.append(
            f"\\par\\bigskip\\begin{{minipage}}{{\\linewidth}}{heading}\n{body}\\end{{minipage}}"
        )
    lines.append(r"\bibliographystyle{plain}\bibliography{references}")
    return "\n".join([*lines, r"\end{document}", ""])
