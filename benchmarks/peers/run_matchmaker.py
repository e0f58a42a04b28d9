"""run_matchmaker.py SCORE --take TAKE: its default follower's places, as `earscore follow` prints them."""

import math
import sys
from contextlib import redirect_stdout

from matchmaker import Matchmaker
from partitura_places import place_of

LONGEST_STRIDE = 8  # beats, all of which count as reported when the follower passes over them

score, _, take = sys.argv[1:]
with redirect_stdout(sys.stderr):
    follower = Matchmaker(score, take, input_type="midi" if take.endswith(".mid") else "audio")
    for _ in follower.run(verbose=False):
        pass
part, before = follower.score_part, -1.0
print("time\tbar\tbeat")
for position, time in follower.score_follower.alignment_path.T:
    passed = range(math.floor(before) + 1, math.ceil(position)) if position < before + LONGEST_STRIDE else []
    for place in [*passed, position] if position != before else []:
        bar, beat = place_of(part, round(float(part.inv_beat_map(place))))
        print(f"{time:.3f}\t{bar}\t{beat:.4g}")
    before = position
