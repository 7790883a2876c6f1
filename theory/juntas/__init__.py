"""Statements of Heidari and Szpankowski, "Agnostic PAC Learning of k-juntas Using L2-Polynomial Regression".

Features and labels are -1 or +1, the sign of 0 is +1, L is the 0-1 risk, and OPT its least value over
k-juntas. Here d is the number of features, and m the number of examples (the paper's n).
"""


def cite(label: str) -> str:
    title = "Agnostic PAC Learning of k-juntas Using L2-Polynomial Regression"
    return f"Heidari and Szpankowski, {title} (PMLR 206), {label}"
