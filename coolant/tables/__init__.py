"""From a file or a DataFrame to rows that are split and ready to train on.

`read_table`, in `reading`, acts only on what is certain. Its steps are:

1. `sources` and `workbooks` get the file's text.
2. `layout` finds the separator and the header.
3. `parsing` lets pandas cut the rows into cells, and read the plain numbers.
4. `converting` turns the other numbers and the `dates` into values.
5. `extra_lines` finds the comments and the exact `totals`.

`split`, in `splitting`, asks about what is in doubt (`row_questions`, `column_questions`). It
deals the rows into the three sets of `data`, and fits the `encoding` that a model keeps.

`writing` and `export` save tables as CSV, and `summary` describes them.
"""
