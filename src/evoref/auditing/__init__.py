"""What an optimiser really does: conduct, fingerprints, equivalence and ablation."""
