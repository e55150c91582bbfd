"""A viewer in a real window on Xvfb, worked through xdotool as a user would."""

import os
import re
import struct
import subprocess
import time
from pathlib import Path

import numpy as np

# Only so that a failure ends: no test is meant to come near it.
PATIENCE_S = 120


class Desktop:
    """An X server with no window manager, whose screen is a file."""

    def __init__(self, folder, size="640x480"):
        self.screen = Path(folder) / "Xvfb_screen0"
        command = f"Xvfb -displayfd 1 -noreset -nocursor -nolisten tcp -screen 0 {size}x24 -fbdir"
        self.server = subprocess.Popen([*command.split(), folder], stdout=subprocess.PIPE)
        self.env = {"DISPLAY": f":{int(self.server.stdout.readline())}"}

    def close(self):
        self.server.terminate()
        self.server.communicate()

    def xdotool(self, *words, check=True):
        command = ["xdotool", *map(str, words)]
        env = {**os.environ, **self.env}
        return subprocess.run(command, env=env, capture_output=True, text=True, check=check).stdout

    def pixels(self):
        """The screen, from its file in the format of xwd."""
        data = self.screen.read_bytes()
        header = struct.unpack(">25I", data[:100])
        header_bytes, width, height, colors = header[0], header[4], header[5], header[19]
        bgrx = np.frombuffer(data, np.uint8, 4 * width * height, header_bytes + 12 * colors)
        return bgrx.reshape(height, width, 4)[..., 2::-1].astype(int)


class Window:
    """`baize view`, started in the current folder."""

    def __init__(self, desktop, command, env):
        self.desktop = desktop
        self.xdotool = desktop.xdotool
        # With no window manager, keys go to the window under the pointer.
        self.xdotool("mouseup", 1, "mouseup", 2, "mouseup", 3, "mousemove", 2, 2)
        with open("view.out", "w") as out, open("view.err", "w") as err:
            env = {**os.environ, **desktop.env, **env}
            self.process = subprocess.Popen(command, env=env, stdout=out, stderr=err)

    def find(self):
        search = ("search", "--all", "--pid", self.process.pid, "--name", " - baize$")
        self.id = self.wait(lambda: self.xdotool(*search, check=False)).strip()
        self.measure()

    def measure(self):
        geometry = self.xdotool("getwindowgeometry", "--shell", self.id)
        self.x, self.y, self.width, self.height = map(int, re.findall(r"=(\d+)", geometry)[1:5])

    def stdout(self):
        return Path("view.out").read_text()

    def stderr(self):
        return Path("view.err").read_text()

    def wait(self, condition):
        """Returns the first true result of `condition`."""
        deadline = time.monotonic() + PATIENCE_S
        while not (result := condition()):
            assert self.process.poll() is None, self.stderr()
            assert time.monotonic() < deadline, self.stderr()
            time.sleep(0.02)
        return result

    def title(self):
        return self.xdotool("getwindowname", self.id).strip()

    def wait_for_title(self, pattern):
        return self.wait(lambda: re.search(pattern, self.title()))

    def wait_for_frame(self, frame):
        self.wait_for_title(rf"\(paused at frame {frame}\)")

    def picture(self):
        return self.desktop.pixels()[self.y : self.y + self.height, self.x : self.x + self.width]

    def wait_to_see(self, condition):
        """Returns the first picture of which `condition` is true."""
        return self.wait(lambda: condition(seen := self.picture()) and [seen])[0]

    def wait_for_picture(self, expected):
        self.wait_to_see(lambda seen: np.array_equal(seen, expected))

    def press(self, *keys):
        self.xdotool("key", *keys)

    def point(self, place):
        self.xdotool("mousemove", self.x + place[0], self.y + place[1])

    def click(self, place, button=1):
        self.point(place)
        self.xdotool("click", button)

    def hold(self, start, end, button=1):
        self.point(start)
        self.xdotool("mousedown", button)
        self.point(end)

    def drag(self, start, end, button=1):
        self.hold(start, end, button)
        self.xdotool("mouseup", button)

    def line_after(self, action):
        """The line that an action makes the viewer print."""
        before = len(self.stdout())
        action()
        return self.wait(lambda: re.match(r".*\n", self.stdout()[before:]))[0]

    def probe(self, place):
        """Clicks a particle, and returns its figures by name."""
        line = self.line_after(lambda: self.click(place))
        fields = re.findall(r"([a-z]+)((?: -?\d[-+.\de]*)+)", line)
        return {name: np.squeeze(np.array(numbers.split(), float)) for name, numbers in fields}

    def camera(self):
        """(position, target)"""
        line = self.line_after(lambda: self.press("k"))
        return [np.array(text.split(","), float) for text in re.findall(r"\[(.*?)\]", line)]

    def quit(self):
        """Returns the exit status."""
        self.press("q")
        return self.process.wait(PATIENCE_S)
