"""Calling a function and recording the result. The sandbox worker loads this package too."""
