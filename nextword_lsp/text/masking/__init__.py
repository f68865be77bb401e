"""Finds passwords, keys and private numbers in text, so that they are never learned or repeated.

docs/secrets.md gives the rules with examples. A secret is found by its shape or by its context.

By shape: `passwords.py` judges a single string, such as "Tr0ub4dor&3". The tokenizer calls it, and
`unlabelled.py` applies it to verbatim text.

By context: `secrets.py` is the entry point, which `prose.py` calls for each line. It combines these:

- `nouns.py` finds the keywords that mention a secret, such as "password" or "API_KEY".
- `labels.py` decides whether such a noun labels a value, as in "Password: sunshine".
- `scopes.py` tracks the titles that mask the lines below them, such as a heading "Passwords".
- `uncommon.py` finds the uncommon words and the numbers in text that mentions a secret.
"""
