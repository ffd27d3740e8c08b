"""Chapter 12: PyTorch's conventions, and a language model's pre-activations."""
