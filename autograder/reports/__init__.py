"""Feedback pages, the class report, grades.csv and filled grade sheets."""
