def shout(word):
    """Says it louder."""
    return word.upper() + "!"

scalar(shout, takes = ["STRING"], returns = "STRING")
