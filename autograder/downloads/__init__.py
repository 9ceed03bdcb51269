"""From whatever a platform hands over to the files that each sender handed in."""
