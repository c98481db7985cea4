"""The base game said again for the test kit, in coordinates and plain loops.

Nothing here calls the definitions or the engine's own reckoning, and the figures are written out again on
purpose. Where another plugin has changed a definition, an invariant leaves just that part to it.
"""

from . import dealt, left, listed, owed, placed, turns

INVARIANTS = (
    *placed.INVARIANTS,
    *owed.INVARIANTS,
    *turns.INVARIANTS,
    *listed.INVARIANTS,
    *left.INVARIANTS,
    *dealt.INVARIANTS,
)
