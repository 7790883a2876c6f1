"""Statements of Hopkins, Kane, Lovett and Mahajan, "Realizable Learning is All You Need"."""


def cite(label: str) -> str:
    return f"Hopkins, Kane, Lovett and Mahajan, Realizable Learning is All You Need, {label}"
