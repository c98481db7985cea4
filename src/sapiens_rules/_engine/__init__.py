"""Pickles of 0.1.0 name the modules of this package, so they stay. Nothing else imports them."""
