"""Puts a checked formula to use, as numbers to plot and as code. All is made from the checker's own terms.

`sheet` finds what each display gives in closed form. `plot_lines`, `plots` and `curves` turn a `plot` line into
points, which `drawing` draws. `python_names`, `expressions`, `functions` and `cells` write Python.
"""
