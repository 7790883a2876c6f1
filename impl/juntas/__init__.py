"""Heidari and Szpankowski, "Agnostic PAC Learning of k-juntas Using L2-Polynomial Regression".

`__init__.pyi` lists the public names. Each is imported when it is first used, since the search needs no algebra.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__all__.remove("JuntaClassifier")  # `import *` has to work without scikit-learn
