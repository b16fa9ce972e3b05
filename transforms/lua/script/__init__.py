"""A whole script as a tree, which is the form that the whole-program passes study and rewrite."""
