"""The library leaves its host as it found it."""

import multiprocessing
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import flint
import mpmath
import pytest

import exactinduct as ei
from exactinduct.numeric.arithmetic.precision import Precision


def settings():
    return flint.ctx.prec, mpmath.mp.prec, sys.get_int_max_str_digits(), sys.getrecursionlimit()


def work(digits):
    posterior = ei.reference.posterior(94, 100, 10**12)
    return (
        ei.reference_law.law(digits, 10**30).decimal(digits),
        posterior.cdf(9 * 10**11).decimal(digits, arithmetic="mpmath"),
        posterior.quantile("0.3").exact(),
        posterior.pmf(9 * 10**11).mpf(digits),
    )


@pytest.mark.parametrize("host_bits", [2, 777])
def test_precisions_and_limits_are_kept_and_do_not_matter(host_bits):
    expected = work(40)
    with flint.ctx.workprec(host_bits), mpmath.workprec(host_bits):
        before = settings()
        assert work(40) == expected
        assert len(str(ei.reference_law.law(5, 20_000).exact())) > 20_000
        assert ei.prove("Sum(k, (k, 0, n)) == n*(n + 1)/2", "n >= 0").verdict == "proved"
        with pytest.raises(ei.DomainError):
            ei.evaluate("factorial(10**9)/(sqrt(2)**2 - 2)").decimal()
        assert settings() == before


def test_threads_get_the_same_digits():
    counts = [3, 200, 17, 60] * 10
    expected = [work(digits) for digits in counts]
    before, interval = settings(), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(8) as pool:
            assert list(pool.map(work, counts)) == expected
    finally:
        sys.setswitchinterval(interval)
    assert settings() == before


def test_every_public_name_loads():
    assert len(ei.__all__) > 30
    for name in ei.__all__:
        assert not isinstance(getattr(ei, name), type(sys)), name


@contextmanager
def another_thread_computing():
    inside, done = threading.Event(), threading.Event()

    def hold():
        with Precision(20):
            inside.set()
            done.wait()

    thread = threading.Thread(target=hold)
    thread.start()
    inside.wait()
    try:
        yield
    finally:
        done.set()
        thread.join()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="processes are not forked here")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_process_forked_while_a_thread_computes():
    with another_thread_computing(), multiprocessing.get_context("fork").Pool(1) as pool:
        found = pool.apply_async(work, (20,)).get(timeout=60)
    assert found == work(20)


def test_a_host_thread_keeps_its_precision_while_we_compute():
    with flint.ctx.workprec(500):
        with another_thread_computing():
            assert flint.ctx.prec == 500
            flint.ctx.prec = 700
        assert flint.ctx.prec == 700
