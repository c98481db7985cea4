"""Layer 1: frozen values and errors. It imports nothing else of ours."""
