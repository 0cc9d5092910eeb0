"""Feed the engine's real scheduler and step loop synthetic pages, on a card that computes nothing.

    python -m benchmarks.card [--pages 600] [--without attend_paged]

It counts the decode tokens that run in graphs, the copies of the KV cache, and the waits for the device.
It says nothing of a real card's speed: `scripts/test-gpu` measures that.
"""

import argparse

from .simulation import simulate


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    arguments.add_argument("--pages", type=int, default=600)
    arguments.add_argument("--without", nargs="*", default=[], help="operators that failed their check")
    options = arguments.parse_args()
    counts = simulate(options.pages, frozenset(options.without))
    print(f"{options.pages} pages: {counts.decode_tokens} decode tokens in {counts.steps} steps")
    print(f"decode tokens in graph steps: {counts.graph_tokens / counts.decode_tokens:.1%}")
    print(f"copies of the KV cache, for each layer and step: {counts.cache_copies / counts.steps:.2f}")
    print(f"waits for the device in a step: {counts.waits / counts.steps:.2f}, at most {counts.most_waits}")
    print(f"steps before a request's first token: at most {counts.longest_delay}")


if __name__ == "__main__":
    main()
