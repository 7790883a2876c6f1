"""Hypothesis strategies for learning problems, for use in guarantees and in ordinary `@given` tests.

`__init__.pyi` lists the public names. Each is imported when it is first used, since some load sympy.
"""

import lazy_loader

from properties.search.branches import with_extremes

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__all__ += ["with_extremes"]
