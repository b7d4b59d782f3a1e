"""How the file was read, and the choices that change it."""
