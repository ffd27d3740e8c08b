"""From call results to a verdict, a diagnosis, a counterexample and their rendering."""
