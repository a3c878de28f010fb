"""`correct.py TABLE COLUMN` prints an exported table with that column changed in 1,000 rows."""

import csv
import sys
from pathlib import Path

with Path(sys.argv[1]).open(encoding="utf-8-sig", newline="") as table:
    rows = list(csv.reader(table))
column = rows[0].index(sys.argv[2])
for row in [row for row in rows[1:] if row[column]][:1000]:
    row[column] += " corrected"
csv.writer(sys.stdout).writerows(rows)
