"""The two files that all handouts in a folder share. Each stands alone, and serves any version.

A handout of format 1 has its checks in `selfcheck/`, and a later one in `selfcheck_<name>/`. These
go out as packages inside `selfcheck/`, since a package is found before format 1's module of the
same name, whichever was unzipped last.
"""
