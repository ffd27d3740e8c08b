"""Chapter 8: a layer's two passes, the costs and the gradient check."""
