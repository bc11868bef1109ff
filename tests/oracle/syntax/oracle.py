"""Say what CPython makes of each source text.

Each line of the input is a source text in Base64. Each line of the output is a JSON object with why ast.parse or
compile refuses that text, or else with the nodes of its tree.
"""

import ast
import base64
import itertools
import json
import sys

# Before 3.12, the nodes inside an f-string have no true positions.
EXACT_FSTRINGS = sys.version_info >= (3, 12)

# fmt: off
OPERATORS = {
    "Add": "+", "Sub": "-", "Mult": "*", "MatMult": "@", "Div": "/", "Mod": "%", "Pow": "**", "LShift": "<<",
    "RShift": ">>", "BitOr": "|", "BitXor": "^", "BitAnd": "&", "FloorDiv": "//", "And": "and", "Or": "or",
    "Invert": "~", "Not": "not", "UAdd": "+", "USub": "-", "Eq": "==", "NotEq": "!=", "Lt": "<", "LtE": "<=",
    "Gt": ">", "GtE": ">=", "Is": "is", "IsNot": "is not", "In": "in", "NotIn": "not in",
}
# fmt: on


def constant(value):
    if isinstance(value, str):
        return "str " + "".join("\ufffd" if "\ud800" <= c <= "\udfff" else c for c in value)
    if isinstance(value, bytes):
        return "bytes " + value.hex()
    return repr(value) if value is None or value is ... or isinstance(value, bool) else "number"


def detail(node):
    """The name, operator or value that a node has apart from its children."""
    if isinstance(node, ast.Constant):
        return constant(node.value)
    if isinstance(node, ast.Compare):
        return ",".join(OPERATORS[type(op).__name__] for op in node.ops)
    if hasattr(node, "op"):
        return OPERATORS[type(node.op).__name__]
    if hasattr(node, "conversion"):
        return chr(node.conversion) if node.conversion > 0 else ""
    if isinstance(node, ast.ImportFrom):
        return "." * node.level + (node.module or "")
    if hasattr(node, "names") and not isinstance(node, ast.Import):
        return ",".join(node.names)
    names = (getattr(node, field, None) for field in ("id", "attr", "arg", "name", "asname", "rest"))
    return " ".join(name for name in names if isinstance(name, str))


def nodes(tree, source):
    line_starts = [0, *itertools.accumulate(map(len, source.splitlines(keepends=True)))]
    found, pending = [], [(tree, 0, True)]
    while pending:
        node, depth, placed = pending.pop()
        if isinstance(node, ast.arguments):
            # The parser under test keeps a default below its parameter.
            defaults = [value for value in node.defaults + node.kw_defaults if value]
            pending += [(child, depth + (child in defaults), placed) for child in ast.iter_child_nodes(node)]
            continue
        if hasattr(node, "lineno") or isinstance(node, ast.alias):
            start = end = 0
            if placed and hasattr(node, "lineno"):
                start = line_starts[node.lineno - 1] + node.col_offset
                end = line_starts[node.end_lineno - 1] + node.end_col_offset
            kind = type(node).__name__
            found.append({"Depth": depth, "Kind": kind, "Detail": detail(node), "Start": start, "End": end})
            depth += 1
        placed = placed and (EXACT_FSTRINGS or not isinstance(node, ast.JoinedStr))
        pending += [(child, depth, placed) for child in ast.iter_child_nodes(node)]
    return found


def judge(source):
    try:
        tree = ast.parse(source.decode())
    except (SyntaxError, ValueError) as error:
        return {"ParseError": str(error)}
    verdict = {"Nodes": nodes(tree, source)}
    try:
        compile(source.decode(), "source", "exec", dont_inherit=True)
    except SyntaxError as error:
        verdict["CompileError"] = str(error)
    return verdict


if __name__ == "__main__":
    print(json.dumps({"Minor": sys.version_info.minor}), flush=True)
    for line in sys.stdin:
        print(json.dumps(judge(base64.b64decode(line))), flush=True)
