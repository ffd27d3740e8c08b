"""Chapter 7: softmax."""
