"""What words mean: their forms, synonyms, taxonomy and implications. Start at `scenelogic.knowledge.lexicon`."""
