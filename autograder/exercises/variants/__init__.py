"""Personal variants of exercises, generated from an assignment's key and a student's number.

A key and a number must give the same tasks in every release. A change to what is drawn needs a new
`GENERATOR_VERSION`, beside the present generator.
"""
