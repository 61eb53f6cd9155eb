"""Training the mapper. Only `fitting`, `network` and `export` import torch."""
