collect_ignore = ["files"]  # They work only once they are laid over a checkout.
