# SPDX-License-Identifier: GPL-2.0
"""Jobs that run side by side."""

import multiprocessing
import os
import time
import unittest
from functools import partial

from perfseries.host.proc import Failure
from perfseries.host.workers import side_by_side


class SideBySide(unittest.TestCase):
    def test_jobs_meet_and_their_results_are_in_order(self):
        barrier = multiprocessing.Barrier(3)

        def job(number):
            barrier.wait(30)
            return number

        self.assertEqual(side_by_side([partial(job, n) for n in range(3)]),
                         [0, 1, 2])

    def test_a_process_that_dies_is_a_failure_and_ends_the_others(self):
        start = time.monotonic()
        with self.assertRaisesRegex(Failure, "ended before"):
            side_by_side([partial(os._exit, 0), partial(time.sleep, 60)])
        self.assertLess(time.monotonic() - start, 30)
