import sys, time
from pathlib import Path
from .errors import UserError


def main() -> None:
    from .kit import open_kit
    from .verify import verify

    try:
        kit = open_kit(Path.cwd())
        for a in kit.assignments(sys.argv[2] if len(sys.argv) > 2 else None):
            t = time.time()
            v = verify(kit, a, 10)
            print(
                a,
                v.exercises,
                "exercises",
                v.mistakes,
                "mistakes",
                v.right_answers,
                "right answers",
                f"{time.time() - t:.1f}s",
                *v.problems or ["ok"],
                sep="\n" if v.problems else " ",
            )
    except UserError as e:
        sys.exit(str(e))
