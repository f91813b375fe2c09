"""How tightly Java's operators bind, and so where code needs parentheses."""

from tree_sitter import Node

ANY, TERNARY, OR, AND, BIT_OR, XOR, BIT_AND, EQUALITY, RELATION, SHIFT, SUM, PRODUCT, UNARY, PRIMARY = range(
    14
)

OF_OPERATOR = {
    operator: level
    for level, operators in {
        OR: "||",
        AND: "&&",
        BIT_OR: "|",
        XOR: "^",
        BIT_AND: "&",
        EQUALITY: "== !=",
        RELATION: "< <= > >=",
        SHIFT: "<< >> >>>",
        SUM: "+ -",
        PRODUCT: "* / %",
    }.items()
    for operator in operators.split()
}
_OF_KIND = {
    "assignment_expression": ANY,
    "lambda_expression": ANY,
    "ternary_expression": TERNARY,
    "instanceof_expression": RELATION,
    "unary_expression": UNARY,
    "update_expression": UNARY,
    "cast_expression": UNARY,
    "switch_expression": UNARY,
    "array_creation_expression": UNARY,
}
_PRIMARY_FIELDS = {"method_invocation": "object", "field_access": "object", "array_access": "array"}


def operator_of(node: Node) -> str:
    operator = node.child_by_field_name("operator")
    return operator.type if operator else ""


def precedence_of(expression: Node) -> int:
    if expression.type == "binary_expression":
        return OF_OPERATOR[operator_of(expression)]
    return _OF_KIND.get(expression.type, PRIMARY)


def right_of(operator: str) -> int:
    """What a right operand needs. Only `&&` and `||` may regroup freely."""
    level = OF_OPERATOR[operator]
    return level if level in (OR, AND) else level + 1


def required_at(expression: Node) -> int:
    """What code needs to stand in this expression's place without parentheses."""
    parent = expression.parent
    match parent and parent.type:
        case _ if parent is None:
            return ANY
        case "binary_expression":
            is_left = parent.child_by_field_name("left") == expression
            return precedence_of(parent) if is_left else right_of(operator_of(parent))
        case "ternary_expression":
            return OR if parent.child_by_field_name("condition") == expression else TERNARY
        case "unary_expression" if operator_of(parent) == "-":  # `- -1` would become `--1`
            return PRIMARY
        case "unary_expression" | "update_expression" | "cast_expression" | "instanceof_expression":
            return precedence_of(parent)
        case "method_reference":
            return PRIMARY
        case str(kind) if kind in _PRIMARY_FIELDS:
            return PRIMARY if parent.child_by_field_name(_PRIMARY_FIELDS[kind]) == expression else ANY
    return ANY


def grouped(code: str, precedence: int, required: int) -> str:
    return f"({code})" if precedence < required else code
