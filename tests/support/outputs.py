"""Reading what the command wrote."""

import csv
import json
from pathlib import Path


def files(folder="."):
    """The bytes of every file under a folder, by its path from there."""
    paths = [path for path in Path(folder).rglob("*") if path.is_file()]
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def read_csv(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def read_json(path):
    return json.loads(Path(path).read_text())
