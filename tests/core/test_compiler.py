"""numba's cache is used again, but never after an edit to something that a kernel calls."""

import os
import shutil
import subprocess
import sys

from tests.samples import ROOT

PRIMITIVE = """
from cfcore.fast.compiler import helper

@helper
def scaled(x):
    return {factor} * x
"""
METHOD = """
from cfcore.fast.compiler import Kernel
from cfcore.fast.toy import scaled

@Kernel
def plus_one(x):
    return scaled(x) + 1
"""
RUN = """
from cfcore.methods.toy import plus_one

compiled = plus_one.for_size(10**6)
print(compiled(10), "cached" if compiled.stats.cache_hits else "compiled")
"""


def test_an_edit_to_a_primitive_in_another_file_is_compiled_anew(tmp_path):
    shutil.copytree(ROOT / "cfcore", tmp_path / "cfcore", ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "cfcore/methods/toy.py").write_text(METHOD)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}

    def run(factor):
        (tmp_path / "cfcore/fast/toy.py").write_text(PRIMITIVE.format(factor=factor))
        command = [sys.executable, "-B", "-c", RUN]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).strip()

    assert [run(2), run(2), run(3)] == ["21 compiled", "21 cached", "31 compiled"]
