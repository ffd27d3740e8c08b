"""Download and grade sheet formats of learning management systems. Independent of any course."""
