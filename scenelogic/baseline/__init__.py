"""CE-GAT (Nuthalapati et al. 2021), the neural baseline: graph attention over a scene, conditioned on the question."""
