# /// script
# requires-python = "==3.14.*"  # ONNX Runtime has no build for 3.15 yet
# dependencies = ["ddddocr"]
# ///
"""ddddocr as a solver: gestalt audit --kind text --solver 'uv run examples/ddddocr_solver.py'"""

import json
import os
import sys
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import ddddocr

reader = ddddocr.DdddOcr(show_ad=False)
for line in sys.stdin:
    picture = Path(json.loads(line)["file"]).read_bytes()
    print(json.dumps({"answer": reader.classification(picture)}), flush=True)
