"""Every copy of a solution with one operator, constant, axis, comparison or function changed."""

import ast
from copy import deepcopy

OPERATORS = {
    ast.Add: (ast.Sub, ast.Mult),
    ast.Sub: (ast.Add, ast.Mult),
    ast.Mult: (ast.Div, ast.Add),
    ast.Div: (ast.Mult, ast.FloorDiv),
    ast.Pow: (ast.Mult,),
    ast.MatMult: (ast.Mult,),
}
COMPARISONS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq)
SIMILAR_NAMES = {
    "maximum": "minimum",
    "minimum": "maximum",
    "max": "min",
    "sum": "mean",
    "mean": "sum",
    "all": "any",
    "any": "all",
    "exp": "exp2",
    "log": "log2",
    "log1p": "log",
    "abs": "positive",
    "sqrt": "positive",
    "outer": "dot",
    "zeros": "ones",
    "ones_like": "zeros_like",
    "T": "real",
}


def _copy_node(node, **fields):
    changed = deepcopy(node)
    vars(changed).update(fields)
    return changed


def _generate_variants(node):
    match node:
        case ast.BinOp():
            yield from (_copy_node(node, op=operator()) for operator in OPERATORS.get(type(node.op), ()))
            if not isinstance(node.op, ast.Add | ast.Mult):
                yield _copy_node(node, left=node.right, right=node.left)
        case ast.UnaryOp(op=ast.USub()):
            yield node.operand
        case ast.Compare(ops=[operator]):
            yield from (
                _copy_node(node, ops=[other()]) for other in COMPARISONS if not isinstance(operator, other)
            )
        case ast.Constant(value=bool()):
            yield ast.Constant(not node.value)
        case ast.Constant(value=int() | float()):
            yield from (ast.Constant(node.value + step) for step in (1, -1, 1e-6))
        case ast.Attribute() if node.attr in SIMILAR_NAMES:
            yield _copy_node(node, attr=SIMILAR_NAMES[node.attr])
        case ast.Call():
            for dropped in node.keywords:
                yield _copy_node(node, keywords=[kept for kept in node.keywords if kept is not dropped])


class _NodeReplacer(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = old, new

    def visit(self, node):
        return self.new if node is self.old else self.generic_visit(node)


def generate_mutants(source):
    """Yield (changed line, changed source) for each mutant of `source`."""
    tree = ast.parse(source)
    lines = ast.unparse(tree).splitlines()
    for index, node in enumerate(ast.walk(tree)):
        for variant in _generate_variants(node):
            copy = deepcopy(tree)
            _NodeReplacer(list(ast.walk(copy))[index], variant).visit(copy)
            changed = ast.unparse(copy)
            yield " ".join(line.strip() for line in changed.splitlines() if line not in lines), changed
