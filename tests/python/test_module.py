"""Usage: test_module.py SATURA_OPT GLSLANG, with the package importable."""

from __future__ import annotations

import copy
import struct
import subprocess
import sys
import tempfile
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import satura

SATURA_OPT, GLSLANG = sys.argv[1:3]
TESTS = Path(__file__).parents[1]


def compile_glsl(source: Path) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "out.spv")
        subprocess.run([GLSLANG, "-V", "--quiet", source, "-o", output], check=True)
        return output.read_bytes()


def run_tool(module: bytes, *flags: str) -> bytes:
    return subprocess.check_output([SATURA_OPT, *flags, "-o", "-"], input=module)


LIGHTING = compile_glsl(TESTS.parent / "examples/lighting.frag")
VARIANTS = compile_glsl(TESTS / "api/variants.comp")
# OpCapability Kernel, after the header.
KERNEL = VARIANTS[:20] + struct.pack("=II", 2 << 16 | 17, 6) + VARIANTS[20:]


class Optimize(unittest.TestCase):
    def test_gives_the_bytes_of_the_tool(self) -> None:
        self.assertEqual(satura.optimize(LIGHTING), run_tool(LIGHTING, "-O"))
        flags = ["-Os", "--strip-debug"]
        self.assertEqual(satura.optimize(LIGHTING, flags), run_tool(LIGHTING, *flags))
        self.assertIn(satura.__version__, subprocess.check_output([SATURA_OPT, "--version"], text=True))

    def test_takes_any_buffer(self) -> None:
        for buffer in bytearray(LIGHTING), memoryview(b"x" + LIGHTING)[1:], memoryview(LIGHTING).cast("I"):
            self.assertEqual(satura.optimize(buffer), satura.optimize(LIGHTING))

    def test_raises_for_bad_input(self) -> None:
        for module in b"", b"void main() {}\r\n", LIGHTING[:-1], LIGHTING[:-4]:
            with self.assertRaises(satura.InvalidInputError):
                satura.optimize(module)
        for not_bytes in "shader.spv", 8:
            with self.assertRaises(TypeError):
                satura.optimize(not_bytes)

    def test_raises_for_bad_flags(self) -> None:
        with self.assertRaisesRegex(satura.InvalidOptionsError, "did you mean --strip-debug"):
            satura.optimize(LIGHTING, ["--strip-debu"])
        with self.assertRaisesRegex(satura.InvalidOptionsError, "null character"):
            satura.optimize(LIGHTING, ["-O\0s"])
        with self.assertRaisesRegex(TypeError, "list of strings"):
            satura.optimize(LIGHTING, "-O")

    def test_warns_at_the_call(self) -> None:
        with self.assertWarnsRegex(satura.UnchangedWarning, "Kernel") as caught:
            self.assertEqual(satura.optimize(KERNEL), KERNEL)
        self.assertEqual(caught.filename, __file__)
        with self.assertWarnsRegex(satura.OptimizerWarning, "no specialization constant 99"):
            satura.optimize(VARIANTS, ["--specialize=99=1"])

    def test_releases_the_gil(self) -> None:
        # With this interval, the other thread runs only when this one gives the GIL up.
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1000)
        gate = threading.Event()
        other = threading.Thread(target=gate.wait)
        other.start()
        gate.set()
        for _ in range(1000):
            satura.optimize(LIGHTING)
            if not other.is_alive():
                return
        self.fail("the other thread never ran")


class Prepared(unittest.TestCase):
    def test_freezes_the_given_constants(self) -> None:
        prepared = satura.PreparedModule(VARIANTS)
        self.assertEqual(prepared.module, run_tool(VARIANTS, "-O"))
        variant = prepared.specialize({0: True, 1: 3, 2: -0.25})
        self.assertIn(struct.pack("=f", -0.25), variant)
        with self.assertWarnsRegex(satura.OptimizerWarning, "no specialization constant 1"):
            satura.optimize(variant, ["--specialize=1=3", "--specialize=7=8"])
        self.assertLess(len(prepared.specialize({0: False, 1: 3, 2: -0.25})), len(variant))

    def test_reads_a_value_by_the_type_of_its_constant(self) -> None:
        prepared = satura.PreparedModule(VARIANTS)
        self.assertEqual(prepared.specialize({2: 3}), prepared.specialize({2: 3.0}))
        for values in {1: 1.5}, {1: 1 << 31}, {-1: 0}, {1 << 32: 0}:
            with self.assertRaises(satura.InvalidOptionsError):
                prepared.specialize(values)
        with self.assertWarnsRegex(satura.OptimizerWarning, "no specialization constant 99"):
            prepared.specialize({99: 1})

    def test_fails_at_once(self) -> None:
        with self.assertRaises(satura.InvalidInputError):
            satura.PreparedModule(b"1234")
        with self.assertRaises(satura.InvalidOptionsError):
            satura.PreparedModule(VARIANTS, ["-O9"])
        with self.assertWarns(satura.UnchangedWarning) as caught:
            kernel = satura.PreparedModule(KERNEL)
        self.assertEqual(caught.filename, __file__)
        with self.assertRaises(satura.InvalidOptionsError):
            kernel.specialize({0: True})

    def test_cannot_share_its_handle(self) -> None:
        with self.assertRaises(TypeError):
            copy.copy(satura.PreparedModule(VARIANTS))

    def test_serves_many_threads(self) -> None:
        prepared = satura.PreparedModule(VARIANTS)
        values = [{0: True, 1: taps} for taps in range(16)]
        with ThreadPoolExecutor(4) as pool:
            in_parallel = list(pool.map(prepared.specialize, values))
        self.assertEqual(in_parallel, [prepared.specialize(each) for each in values])


class Link(unittest.TestCase):
    STAGES = tuple(compile_glsl(TESTS / "link/pipelines" / name) for name in ("packs.frag", "packs.vert"))

    def test_keeps_the_order_of_the_arguments(self) -> None:
        linked = satura.link(self.STAGES)
        self.assertEqual(linked.modules[::-1], satura.link(self.STAGES[::-1]).modules)
        self.assertLess(len(linked.modules[1]), len(satura.optimize(self.STAGES[1])))
        unused = satura.VaryingChange("unused", 1, 0, 1, 0, 4, 0, 0, satura.Fate.UNUSED)
        self.assertIn(unused, linked.varyings)

    def test_raises(self) -> None:
        with self.assertRaisesRegex(satura.InvalidOptionsError, "#2 cannot follow the fragment stage #1"):
            satura.link([self.STAGES[0], LIGHTING])
        with self.assertRaisesRegex(satura.InvalidInputError, "do not match at location"):
            satura.link([self.STAGES[1], compile_glsl(TESTS / "link/pipelines/aggregates.frag")])

    def test_warns_if_it_cannot_link(self) -> None:
        with self.assertWarnsRegex(satura.UnchangedWarning, "optimized alone") as caught:
            self.assertEqual(satura.link([self.STAGES[1], KERNEL]).modules[1], KERNEL)
        self.assertEqual(caught.filename, __file__)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1], warnings="error")
