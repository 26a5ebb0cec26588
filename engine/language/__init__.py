"""All that knows English: sentences, names, pronouns, numbers and dates."""
