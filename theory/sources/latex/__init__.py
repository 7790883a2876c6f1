"""A LaTeX manuscript. `document` is the way in, and each stage imports only those before it.

Text to links      files, stream, macros, expander; scanner; layout, asides, rows, chains; brackets, mentions
A link's question  letters, reading, terms, posing
Its context        phrases, prose, facts, reasons, manuscript, reach, background, steps
Its verdict        doubts, slips, narrowing, judging, reasoning; sweep, if it is not marked
"""
