"""What only native kernels have: the disk cache, threads, and other processors."""

import multiprocessing
import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import rasterlab as rl
from rasterlab import fuser
from rasterlab.fuser import cache, each, fused, kernel, native, parallel, put, thread_count, to_llvm

RENDER = """
import sys, zlib, rasterlab as rl
frame = rl.render(rl.shapes.cube(), None, 32, 32)
print(zlib.crc32(frame.tobytes()), len(frame.fallbacks), "llvmlite" in sys.modules)"""


def start(cache_home, program=RENDER, **variables):
    environment = {**os.environ, "XDG_CACHE_HOME": str(cache_home), **variables}
    return subprocess.Popen([sys.executable, "-c", program], env=environment, stdout=-1, text=True)


def finish(process):
    words = process.communicate()[0].split()
    assert process.returncode == 0
    return words


@pytest.mark.skipif(not native._x86_linux_processor(), reason="elsewhere LLVM loads the code")
def test_the_cache_survives_races_damage_and_edits(tmp_path):
    shutil.copytree(Path(rl.__file__).parent, tmp_path / "site/rasterlab")
    site = {"PYTHONPATH": str(tmp_path / "site")}
    (picture, *_), other = map(finish, [start(tmp_path, **site) for _ in range(2)])
    assert other[:2] == [picture, "0"]
    assert finish(start(tmp_path, **site)) == [picture, "0", "False"]

    folder = tmp_path / "rasterlab/kernels-1"
    assert folder.stat().st_mode & 0o077 == 0
    for file in folder.iterdir():
        file.write_bytes(file.read_bytes()[:-100])
    assert finish(start(tmp_path, **site)) == [picture, "0", "True"]

    source = tmp_path / "site/rasterlab/fuser/operations.py"
    source.write_text(source.read_text() + "OPERATIONS[np.divide] = OPERATIONS[np.multiply]\n")
    assert finish(start(tmp_path, **site))[0] != picture


@pytest.fixture
def places(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    cache._folder.cache_clear()
    yield tmp_path / "home/rasterlab", tmp_path / f"rasterlab-{os.getuid()}"
    cache._folder.cache_clear()


def test_without_a_home_the_cache_is_temporary(places):
    places[0].parent.write_text("a file, so that no folder can be made here")
    cache.write("key", b"code")
    assert cache.read("key") == b"code"
    assert len(list(places[1].glob("*/*"))) == 1


def test_a_folder_that_others_can_write_is_not_used(places):
    for place in places:
        place.mkdir(parents=True)
        place.chmod(0o777)
    cache.write("key", b"code")
    assert cache.read("key") is None


def test_the_cache_is_bounded(places, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 5000)
    for n in range(20):
        cache.write(str(n), bytes(1000))
    assert cache.read("19")
    assert sum(file.stat().st_size for file in places[0].glob("*/*")) < 5100


def test_a_compiler_that_does_not_load_leaves_the_work_to_numpy(tmp_path):
    broken = 'import sys; sys.modules["llvmlite.binding"] = None' + RENDER
    picture, fallbacks, _ = finish(start(tmp_path, broken))
    assert int(fallbacks) > 0
    assert picture == finish(start(tmp_path))[0]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_it_fuses_in_four_gigabytes_of_addresses(tmp_path):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_AS, (4_096_000_000,) * 2)"
    assert finish(start(tmp_path, limit + RENDER))[1] == "0"


def shading_kernels(monkeypatch):
    calls, run = [], kernel._Variants.run

    def spy(self, given):
        calls.append((self._function, given))
        return run(self, given)

    monkeypatch.setattr(kernel._Variants, "run", spy)
    rl.render(rl.shapes.cube(), None, 8, 8, shading=lambda f: f.lit * (f.x.astype(np.int32) % 3))
    return calls


def test_code_for_arm_needs_no_library(monkeypatch):
    llvm = native._llvm()
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    machine = llvm.Target.from_triple("aarch64-linux-gnu").create_target_machine()
    for call in shading_kernels(monkeypatch):
        text = machine.emit_assembly(
            llvm.parse_assembly(to_llvm.module_of(*kernel.trace(*call), 4))
        )
        assert ".4s" in text
        assert "\tbl\t" not in text
        assert "fmla" not in text


def ones_kernel():
    @fused
    def ones(out):
        for i in each(out):
            put(out, i, 1.5)

    return ones


def test_llvm_can_load_the_code_too(places, monkeypatch):
    monkeypatch.setattr(native, "_x86_linux_processor", lambda: None)
    with fuser.fallbacks() as fallbacks:
        ones_kernel()(out := np.zeros(21))
    assert (out.sum(), fallbacks) == (31.5, [])


def test_threads_that_need_one_kernel_compile_it_once(monkeypatch):
    traces, trace, ones = [], kernel.trace, ones_kernel()
    monkeypatch.setattr(kernel, "trace", lambda *given: traces.append(1) or trace(*given))
    rows = np.zeros((8, 21))
    parallel(ones, rows, 8)
    assert (rows.sum(), len(traces)) == (8 * 31.5, 1)


def meeting(threads):
    """Returns only if that many threads work at once."""
    barrier = threading.Barrier(threads, timeout=60)
    return sorted(parallel(lambda _: barrier.wait(), range(threads), threads))


def test_parallel_keeps_order_and_context():
    def work(n):
        barrier.wait()
        return n, fuser.is_active(), np.geterr()["divide"], thread_count()

    barrier = threading.Barrier(3, timeout=60)
    with fuser.enabled(False), np.errstate(divide="raise"):
        results = parallel(work, range(6), 3)
    assert [result[:3] for result in results] == [(n, False, "raise") for n in range(6)]
    assert [result[3] for result in results].count(1) >= 4


@pytest.mark.parametrize("error", [ValueError, KeyboardInterrupt])
def test_parallel_passes_on_errors_and_works_afterwards(error):
    def work(n):
        if n == 5:
            raise error

    with pytest.raises(error):
        parallel(work, range(50), 3)
    assert meeting(3) == [0, 1, 2]


def test_many_callers_share_the_pool():
    with ThreadPoolExecutor(6) as pool:
        sums = pool.map(lambda n: sum(parallel(abs, range(n), 4)), range(200))
        assert list(sums) == [sum(range(n)) for n in range(200)]


def in_a_child():
    ones_kernel()(out := np.zeros(2))
    return thread_count(), meeting(2), out.sum()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_has_threads_of_its_own():
    meeting(2)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply(in_a_child) == (1, [0, 1], 3)


@pytest.mark.skipif(sys.platform != "linux", reason="affinity is Linux's")
def test_the_default_count_heeds_its_limits(monkeypatch):
    monkeypatch.setattr("rasterlab.fuser.threads._quota", lambda: None)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(6))
    for setting, wanted in [("", 6), ("4,2", 4), ("99", 6), ("0", 6), ("many", 6)]:
        monkeypatch.setenv("OMP_NUM_THREADS", setting)
        assert thread_count() == wanted
    with ThreadPoolExecutor(1) as pool:
        assert list(pool.map(thread_count, [None, 3])) == [1, 3]
