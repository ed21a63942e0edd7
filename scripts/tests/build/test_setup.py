# SPDX-License-Identifier: GPL-2.0
"""Installing packages, and the wrappers of QEMU, ccache and kbuild."""

import shutil

from fixture import Checkout, write


class Setup(Checkout):
    def setUp(self):
        super().setUp()
        write(self.root, {"scripts/packages": "here\tsh\ttree\n"
                                              "wanted\t/absent\ttree test\n"
                                              "unwanted\tabsent\ttest\n"})

    def setup(self, expected, **programs):
        """Run the set-up with only these stand-ins, sh and env on PATH."""
        for name, script in programs.items():
            self.on_path(name.replace("_", "-"), script)
        for name in ("sh", "env"):
            (self.tmp / "bin" / name).symlink_to(shutil.which(name))
        status, _, err = self.finish(self.start(
            "sh", "scripts/setup.sh", "tree", PATH=str(self.tmp / "bin")))
        self.assertEqual(status, expected, err)
        return err

    def test_installs_what_the_command_lacks(self):
        err = self.setup(0, id="echo 0", dpkg="", apt_get='echo "$@"')
        self.assertIn("Installing Debian packages: wanted\n", err)
        self.assertRegex(err, "install -y .* wanted\n")

    def test_without_root(self):
        self.assertRegex(self.setup(1, id="echo 1000", apt_get=""),
                         "needs root:\n  apt-get install wanted\n")

    def test_without_apt(self):
        self.assertRegex(self.setup(1, id="echo 0"),
                         "no apt-get.*\n  apt-get install wanted\n")

    def test_make_alone_lists_the_commands(self):
        listing = self.make()
        for word in ("kunit", "test", "tree", "refresh", "prove", "KERNEL=",
                     "FILTER="):
            self.assertIn(word, listing)

    def test_qemu_tries_tcg_first(self):
        path = self.on_path("qemu-system-i386", 'printf "[%s]" "$@"')
        _, out, _ = self.finish(self.start(
            "env", "qemu-system-i386", "-append", "a b", "-accel", "kvm",
            PATH=f"{self.root}/scripts/tcg:{path}"))
        self.assertEqual(out, "[-accel][tcg][-append][a b][-accel][kvm]")

    def test_ccache_never_serves_an_earlier_kernel(self):
        write(self.root, {"piggy.S": '.incbin "payload"\n'})
        for kernel in ("first kernel", "other kernel"):
            write(self.root, {"payload": kernel})
            self.printed(
                "os.utime('piggy.S', (0, 0))\n"
                "proc.run('sh', '-c', 'ccache gcc -nostdinc -Wp,-MMD,piggy.d "
                "-c -o piggy.o piggy.S', env=source.build_environment())")
            self.assertIn(kernel.encode(),
                          (self.root / "piggy.o").read_bytes())

    def test_ccache_keeps_the_objects_of_perf(self):
        write(self.root, {"a.c": "int a;\n"})
        stats = self.printed(
            "from perfseries.build.perf_binary import NATIVE\n"
            "os.utime('a.c', (0, 0))\n"
            "cc = NATIVE.compiler + ' -Wp,-MD,a.d -Wp,-MT,a.o -g -c a.c; '\n"
            "print(proc.run('sh', '-c', cc * 2 + 'ccache --print-stats', "
            "env=source.build_environment()).text)")
        self.assertRegex(stats, r"direct_cache_hit\t1\n")
        self.assertNotIn(b".debug_info", (self.root / "a.o").read_bytes())

    def test_a_probe_that_worked_is_not_run_again(self):
        write(self.root, {"kbuild/Makefile": (
            "try-run = replaced\n"
            "cc = $(call try-run,echo $1 >>tried; cp $1 $$TMP,$1,no $1)\n"
            "all:; @echo $(call cc,ab), $(call cc,a)\n"), "kbuild/ab": ""})
        make = ("from perfseries.build.config import Config\n"
                "print(Config('probes', 'x86_64').make('kbuild'))")
        for _ in range(2):
            self.assertEqual(self.printed(make).strip(), "ab, no a")
        write(self.root, {"kbuild/a": ""})
        self.assertEqual(self.printed(make).strip(), "ab, a")
        self.assertEqual((self.root / "kbuild/tried").read_text().split(),
                         ["ab", "a", "a", "a"])
