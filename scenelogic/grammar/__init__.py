"""The token language: tokens to a question graph, back to tokens, and on to logic facts."""
