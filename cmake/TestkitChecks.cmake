# The targets that check the project itself.
