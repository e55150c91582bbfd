"""`baize devices`."""

import os
import re

from outputs import read_json


def test_without_opencl_the_cpu_is_listed_with_a_hint(baize, no_opencl):
    def on_one_core():
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])

    stdout = baize("devices", env=no_opencl, preexec_fn=on_one_core).stdout
    cpu, rest = stdout.split("\n\n", 1)
    assert re.match(r"cpu: \S.*\n  cores +1\n  SIMD +(\w+, )*portable\n  exact +yes", cpu)
    assert rest.startswith("opencl: ")
    assert "nvidia.icd" in rest
    assert rest.endswith("auto picks cpu, as there is no OpenCL GPU\n")


def test_every_listed_simd_set_runs(baize, scene, no_opencl):
    listed = re.search("SIMD +(.*)", baize("devices", env=no_opencl).stdout)[1]
    for simd in listed.split(", "):
        assert f"cpu ({simd}, " in baize("run", scene, "--backend", f"cpu,simd={simd}").stderr


def test_opencl_devices_are_numbered_and_tested(opencl):
    for index, text in enumerate(opencl):
        assert text.startswith(f"opencl:{index}: ")
        keys = re.findall(r"(?m)^  (\w+)", text)
        assert keys == ["type", "platform", "driver", "memory", "limits", "exact", "arithmetic"]
    assert re.search("exact +yes", opencl[0])


def test_auto_picks_what_the_listing_says(baize, scene, opencl):
    stdout = baize("devices").stdout
    picked = re.search("auto picks (.*?),", stdout)[1]
    large = ["--set=cloths.0.grid.particles=[400, 400]", "--set=cloths.0.self_collision=false"]
    baize("run", scene, *large, "--frames", 0, "--report", "a.json")
    report = read_json("a.json")
    assert picked.startswith(report["backend"])
    assert f"{picked}: {report['device']}\n" in stdout
