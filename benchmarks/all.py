"""Run every benchmark, one after another. Keep the machine otherwise quiet.

In full it takes over an hour; --quick runs a short form of each. Names, or their beginnings,
choose some: `python -m benchmarks.all physics window_frames`.
"""

import argparse
import subprocess
import sys

BENCHMARKS = (
    "physics_accuracy",
    "physics_impacts",
    "physics_terrain",
    "physics_thresholds",
    "physics_speed",
    "physics_shots",
    "physics_steps",
    "physics_soak",
    "mouse_docking",
    "drops",
    "swipes",
    "calibration",
    "films",
    "scanning",
    "moves_speed",
    "moves_json",
    "moves_agreement",
    "moves_soak",
    "flip_cycles",
    "flip_speed",
    "playouts",
    "bots_speed",
    "house_speed",
    "bots_proofs",
    "bots_ladder",
    "bots_review",
    "bots_fouls",
    "bots_flicks",
    "bots_solver",
    "bots_master",
    "lab_tokens",
    "lab_verdicts",
    "lab_speed",
    "lab_scale",
    "lab_kills",
    "rl_speed",
    "faults_limits",
    "faults_saves",
    "art",
    "window_frames",
    "window_events",
    "workshop_reading",
    "first_minute",
    "wheels",
    "server_lag",
    "server_load",
    "server_kills",
    "server_messages",
    "everything",
)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--quick", action="store_true")
    options = parser.parse_args()
    chosen = [name for name in BENCHMARKS if name.startswith(tuple(options.names or [""]))]
    if not chosen:
        parser.error(f"the benchmarks are {', '.join(BENCHMARKS)}")
    missed = []
    for name in chosen:
        print(f"\n== {name}", flush=True)
        flags = ["--quick"] if options.quick else []
        if subprocess.call([sys.executable, "-m", f"benchmarks.{name}", *flags]):
            missed.append(name)
    print(f"\nMissed a target: {', '.join(missed)}" if missed else "\nEvery target was met.")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
