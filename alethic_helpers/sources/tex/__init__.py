"""Reads LaTeX as TeX does, but only for its words, formulas and equation numbers.

`tokens` cuts a file into tokens, and `engine` gives each its meaning in turn: a macro is replaced by its
body, a command written in Python is run, and whatever is unknown is passed on as it stands. The other
modules each add one family of commands, and `packages/` adds those that are shorter to say in TeX.
Nothing is typeset, and no command can write a file or start a program. `document.convert` runs it all.
"""
