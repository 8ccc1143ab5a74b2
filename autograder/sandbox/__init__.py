"""Confining workers, on Linux, with Landlock and seccomp. It needs neither root nor a container."""
