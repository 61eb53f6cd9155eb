"""English to a token sequence, by a pointer seq2seq model."""
