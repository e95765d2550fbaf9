"""Solvers and kernels. Arrays only: nothing here knows any biology."""
