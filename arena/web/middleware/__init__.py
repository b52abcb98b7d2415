"""What every form of the site gets, without its view or template asking."""
