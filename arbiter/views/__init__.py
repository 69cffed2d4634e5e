"""The one door through which a run reaches a reader.

A `Projection` is made for an `Audience`. For anyone but the host, it builds each value anew from
the fields that it names, so a field that is added later stays private until it is named there.
Every page, table, JSON, CSV and proof is made from the results: a `RunView`, a `GameView` or a
`RunCopy`. import-linter keeps the code that makes them away from the run itself.
"""

__all__: list[str] = []
