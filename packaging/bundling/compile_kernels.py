"""Run by a package's own Python: compiles every kernel into the cache, or names those it did not reach."""

import pkgutil
import sys
from importlib import import_module

from workbench_start import prepare

import workbench


def main() -> None:
    prepare()
    from numba.core.dispatcher import Dispatcher

    # This also shows that nothing which the program imports has been pruned.
    names = [module.name for module in pkgutil.walk_packages(workbench.__path__, "workbench.")]
    modules = [import_module(name) for name in names]
    for warm_up in dict.fromkeys(module.warm_up for module in modules if hasattr(module, "warm_up")):
        warm_up()
    kernels = {
        value for module in modules for value in vars(module).values() if isinstance(value, Dispatcher)
    }
    called_by_kernels = {name for kernel in kernels for name in kernel.py_func.__code__.co_names}
    missed = [
        f"{kernel.__module__}.{kernel.__name__}"
        for kernel in kernels
        if not kernel.signatures and kernel.__name__ not in called_by_kernels
    ]
    if missed:
        sys.exit(f"No warm_up() runs these kernels, so users would wait for them: {sorted(missed)}")


main()
