"""Rewrites LaTeX that KaTeX lacks, or would show wrongly, as LaTeX that it knows."""

import re

_GROUP = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+)\}"
_MULTICOLUMN = re.compile(rf"\\multicolumn\s*\{{?(\d{{1,2}})\}}?\s*{_GROUP}\s*{_GROUP}")
_TABLE_START = re.compile(rf"\\begin ?\{{(?:array|tabular)\}}\s*+(?:\[[tbc]\])?\s*+{_GROUP}")
_TABULAR = re.compile(rf"\s*\\begin ?\{{tabular\}}\s*+(?:\[[tbc]\])?\s*+{_GROUP}(.*)\\end ?\{{tabular\}}\s*", re.DOTALL)
_RULE = re.compile(r"\\(?:hline|toprule|midrule|bottomrule|cline\{[\d-]*\})")
_ESCAPE_OR_SIGN = re.compile(r"\\.|[%#$]", re.DOTALL)
_TEXT = re.compile(r"\\text(?:bf|it|rm)?\{[^{}$]*\}")
_NEEDS_DISPLAY = re.compile(r"\\begin\{(?:align|alignat|gather|equation|split|CD)\*?\}|\\tag\b")

_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\\begin ?\{eqnarray\*?\}", r"\\begin{darray}{rcl}"),
        (r"\\end ?\{eqnarray\*?\}", r"\\end{darray}"),
        (r"\\end ?\{tabular\}", r"\\end{array}"),
        (r"\\(begin|end) ?\{(?:multline\*?|displaymath|math)\}", r"\\\1{gather*}"),
        (r"\\(begin|end) ?\{flalign\*?\}", r"\\\1{align*}"),
        # KaTeX would number equations through the whole page, which the writer never saw.
        (r"\\(begin|end) ?\{(align|alignat|gather|equation)\}", r"\\\1{\2*}"),
        (r"\\(?:label|vspace\*?)\{[^{}]*\}|\\(?:hfill|centering|noindent)(?![A-Za-z])", " "),
        (r"\\cline\{[\d-]*\}", r"\\hline "),
        (r"\\[mh]box(?![A-Za-z])", r"\\text"),
        (r"\\textsc(?![A-Za-z])", r"\\text"),
        (r"\\textdollar(?![A-Za-z])", r"\\$"),
        (r"\\euro(?![A-Za-z])", r"\\text{€}"),
        (r"\\(?:overarc|wideparen)(?![A-Za-z])", r"\\overgroup"),
        (r"\\root(?![A-Za-z])([^\\]{1,40})\\of(?![A-Za-z])", r"\\sqrt[\1]"),
        (r"\\root\{(\w{1,9})\}(?=\{)", r"\\sqrt[\1]"),
        (r"\\renewcommand\{?\\arraystretch\}?", r"\\def\\arraystretch"),
        (rf"\\cancelto\s*(\w|{_GROUP})\s*{_GROUP}", r"{\\cancel{\3}}^{\\to \1}"),
    ]
]


def for_katex(tex: str) -> str:
    tex = _escape_signs(tex)
    if "\\" not in tex and "&" not in tex:
        return tex
    if "\\begin" not in tex and re.search(r"(?<!\\)&", _TEXT.sub("", tex)):
        tex = rf"\begin{{aligned}}{tex}\end{{aligned}}"
    tex = _TABLE_START.sub(lambda match: rf"\begin{{array}}{{{_plain_columns(match[1])}}}", tex)
    tex = _MULTICOLUMN.sub(lambda match: f"{{{match[3]}}}" + "&" * (int(match[1]) - 1), tex)
    for pattern, replacement in _REWRITES:
        tex = pattern.sub(replacement, tex)
    return _TEXT.sub(lambda match: re.sub(r"(?<!\\)([_&])", r"\\\1", match[0]), tex)


def needs_display(tex: str) -> bool:
    return bool(_NEEDS_DISPLAY.search(tex))


def tabular_rows(tex: str) -> list[list[tuple[str, int]]] | None:
    """The cells of a formula that is one flat `tabular`, each with the number of columns that it spans."""
    match = _TABULAR.fullmatch(tex)
    if not match or "\\begin" in match[2]:
        return None
    lines = _RULE.sub("", match[2]).split("\\\\")
    rows = [[_cell(cell.strip()) for cell in re.split(r"(?<!\\)&", line)] for line in lines]
    return [row for row in rows if any(text for text, _ in row)]


def _cell(tex: str) -> tuple[str, int]:
    match = _MULTICOLUMN.fullmatch(tex)
    return (match[3], int(match[1])) if match else (tex, 1)


def _escape_signs(tex: str) -> str:
    """A bare % would hide the rest of its line, and in a model's formula it means per cent. A lone $ is money."""
    signs = _ESCAPE_OR_SIGN.findall(tex)
    dollars_nest = signs.count("$") % 2 == 0 and ("\\text" in tex or "box" in tex)
    bare = {"%", "#"} if dollars_nest else {"%", "#", "$"}
    return _ESCAPE_OR_SIGN.sub(lambda match: "\\" + match[0] if match[0] in bare else match[0], tex)


def _plain_columns(columns: str) -> str:
    columns = re.sub(rf"[pmb]{_GROUP}", "l", re.sub(rf"[@!<>]{_GROUP}", "", columns))
    return re.sub(r"\*\{(\d{1,2})\}\{([lcr|]{1,9})\}", lambda match: match[2] * int(match[1]), columns)
