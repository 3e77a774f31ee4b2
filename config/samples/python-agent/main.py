"""A stand-in for a team's own agent. It is a script, not a model."""

import csv
import json
import os
import re
from pathlib import Path

instruction = Path(os.environ["EVAL_INSTRUCTION_FILE"]).read_text()
column, source, target = re.match(r"Sum the (\w+) column of (\S+) into (\S+),", instruction).groups()

with open(source, newline="") as rows:
    total = sum(int(row[column]) for row in csv.DictReader(rows))
Path(target).write_text(json.dumps({"total": total}))

Path(os.environ["EVAL_REPLY_FILE"]).write_text(f"The total is {total}.")
Path(os.environ["EVAL_USAGE_FILE"]).write_text(json.dumps({"steps": 2}))
